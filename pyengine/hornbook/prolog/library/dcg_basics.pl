:- module(dcg_basics,
          [ string//1, string_without//2, remainder//1, eos//0, eol//0,
            white//0, whites//0, blank//0, blanks//0, blanks_to_nl//0, nonblank//1, nonblanks//1,
            alpha_to_lower//1, prolog_var_name//1,
            digit//1, digits//1, xdigit//1, xdigits//1,
            integer//1, xinteger//1, float//1, number//1, atom//1
          ]).

%!  string(-Codes)//
%   Any codes: as few as will do, and one more on each retry.
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%!  string_without(+Stops, -Codes)//
%   All the codes before the first one in Stops, a string or a list of codes.
string_without(Stops, Codes) -->
    { string(Stops) -> string_codes(Stops, List) ; List = Stops },
    up_to(List, Codes).

up_to(Stops, [Code|Codes]) --> [Code], { \+ memberchk(Code, Stops) }, !, up_to(Stops, Codes).
up_to(_, []) --> [].

%!  remainder(-Codes)//
%   All that is left.
remainder(Codes, Codes, []).

%!  eos//
%   The end of the text.
eos([], []).

%!  eol//
%   The end of a line, or of the text.
eol --> ( "\n" -> [] ; "\r\n" -> [] ; eos ).

one(Type, Code) --> [Code], { nonvar(Code), code_type(Code, Type) }.

longest_run(Type, [Code|Codes]) --> one(Type, Code), !, longest_run(Type, Codes).
longest_run(_, []) --> [].

%!  white//
%   A space or a tab.
white --> one(white, _).

%!  whites//
%   Any spaces and tabs.
whites --> longest_run(white, _).

%!  blank//
%   A white-space character, which may be a line end.
blank --> one(space, _).

%!  blanks//
%   Any white space.
blanks --> longest_run(space, _).

%!  blanks_to_nl//
%   White space up to and including the end of the line.
blanks_to_nl --> ( "\n" -> [] ; blank -> blanks_to_nl ; eos ).

%!  nonblank(-Code)//
%   A visible character.
nonblank(Code) --> [Code], { code_type(Code, graph) }.

%!  nonblanks(-Codes)//
%   All the visible characters that come next.
nonblanks(Codes) --> longest_run(graph, Codes).

%!  alpha_to_lower(?Code)//
%   A letter in either case, whose lower-case form is Code.
alpha_to_lower(Lower) -->
    [Code],
    {   var(Code)
    ->  Code = Lower
    ;   code_type(Code, alpha),
        code_type(Code, to_upper(Folded)),
        Lower = Folded
    }.

%!  prolog_var_name(-Name)//
%   The name of a Prolog variable, as an atom.
prolog_var_name(Name) -->
    one(prolog_var_start, First),
    longest_run(prolog_identifier_continue, Rest),
    { atom_codes(Name, [First|Rest]) }.

%!  digit(?Code)//
%   A decimal digit.
digit(Code) --> [Code], { code_type(Code, digit) }.

%!  digits(?Codes)//
%   All the decimal digits that come next.
digits([Code|Codes]) --> digit(Code), !, digits(Codes).
digits([]) --> [].

%!  xdigit(-Weight)//
%   A hexadecimal digit with this value.
xdigit(Weight) --> [Code], { code_type(Code, xdigit(Weight)) }.

%!  xdigits(-Weights)//
%   The values of all the hexadecimal digits that come next.
xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

%!  integer(?Integer)//
%   An integer with an optional sign. If Integer is given, its digits.
integer(Integer) --> { nonvar(Integer) }, !, formatted('~d', Integer).
integer(Integer) --> signed_digits(Codes, []), { number_codes(Integer, Codes) }.

%!  xinteger(?Integer)//
%   An integer in hexadecimal. If Integer is given, its digits.
xinteger(Integer) --> { nonvar(Integer) }, !, formatted('~16r', Integer).
xinteger(Integer) -->
    xdigit(First), xdigits(Rest),
    { hexadecimal(Rest, First, Integer) }.

hexadecimal([], Value, Value).
hexadecimal([Weight|Weights], Value0, Value) :-
    Value1 is 16 * Value0 + Weight,
    hexadecimal(Weights, Value1, Value).

%!  float(?Float)//
%   A number with a fraction or an exponent. If Float is given, its digits.
float(Float) --> { nonvar(Float) }, !, formatted('~w', Float).
float(Float) --> number(Number), { float(Number), Float = Number }.

%!  number(?Number)//
%   A number with an optional sign, fraction and exponent. If Number is given, its digits.
number(Number) --> { nonvar(Number) }, !, formatted('~w', Number).
number(Number) -->
    signed_digits(Codes, Fraction),
    (   ".", some_digits(Decimals, Exponent)
    ->  { Fraction = [0'.|Decimals] }
    ;   { Fraction = Exponent }
    ),
    (   ( "e" ; "E" ), signed_digits(Power, [])
    ->  { Exponent = [0'e|Power] }
    ;   { Exponent = [] }
    ),
    { number_codes(Number, Codes) }.

%!  atom(+Atom)//
%   The codes of Atom, for writing text.
atom(Atom) --> { nonvar(Atom) }, formatted('~w', Atom).

formatted(Format, Value, Codes, Rest) :- format(codes(Codes, Rest), Format, [Value]).

signed_digits(Codes, Tail) -->
    ( "-" -> { Codes = [0'-|Digits] } ; "+" -> { Codes = Digits } ; { Codes = Digits } ),
    some_digits(Digits, Tail).

some_digits([Code|Codes], Tail) -->
    digit(Code),
    ( some_digits(Codes, Tail) -> [] ; { Codes = Tail } ).
