% Grammar rules and their libraries.
:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).
greeting --> [hello], who.
who --> [world].
who --> [prolog].
as(0) --> [].
as(N) --> "a", as(M), { N is M + 1 }.
first(X) --> [X], !.
first(none) --> [].
peek(X), [X] --> [X].
not_a --> \+ [a], [_].
choice(X) --> ( [a] -> { X = a } ; [b] | [c] ).
twice(G) --> G, G.
item(X) --> [X].
count(N0, N) :- N is N0 + 1.

?- phrase(greeting, [hello,X]).
?- phrase(greeting, [hello,world,again], Rest).
?- phrase(as(N), `aaa`).
?- phrase(first(X), [a,b], Rest).
?- phrase(peek(X), [a,b], Rest).
?- phrase(not_a, [b]), \+ phrase(not_a, [a]).
?- phrase(choice(X), [a]).
?- phrase(choice(_), [c]).
?- phrase(twice(who), L).
?- phrase(([a],call(item,X),{true},"b"), [a,z,98]).
?- phrase([], L).
?- phrase(_, []).
?- phrase(1, []).
?- phrase(who, foo).
?- phrase([a|b], _).
?- call_dcg((count,count), 0, N).
?- dcg_translate_rule((a-->b,[c]), C).
?- dcg_translate_rule((a-->b;c), C).
?- dcg_translate_rule((a,[p]-->b), C).
?- dcg_translate_rule((a-->1), _).
?- dcg_translate_rule((_-->a), _).
?- expand_term((a-->b), C).
?- expand_term(plain, C).
?- phrase(string(S), `ab`, R).
?- phrase(string_without(",", S), `ab,c`, R).
?- phrase(string_without(`,`, S), `ab`).
?- phrase(("a",remainder(R)), `abc`).
?- phrase(eos, []), phrase(eol, `\r\n`), phrase(eol, []).
?- phrase((white,whites), ` \t\n`, R).
?- phrase((blank,blanks), ` \n a`, R).
?- phrase(blanks_to_nl, `  \n a`, R).
?- phrase((nonblank(C),nonblanks(Cs)), `abc d`, R).
?- phrase(alpha_to_lower(C), `Q`).
?- phrase(csym(C), `_`).
?- phrase(prolog_var_name(N), `Abc d`, R).
?- phrase((digit(D),digits(Ds)), `123a`, R).
?- phrase((xdigit(D),xdigits(Ds)), `a1Fg`, R).
?- phrase(integer(X), `-42x`, R).
?- phrase(integer(X), `x`, _).
?- phrase(integer(12), L).
?- phrase(xinteger(X), `ff`).
?- phrase(xinteger(255), L).
?- phrase(number(X), `3.5e2`).
?- phrase(number(X), `+3.x`, R).
?- phrase(number(X), `1e3`).
?- phrase(float(X), `3`).
?- phrase(float(1.5), L).
?- phrase(atom(abc), L).
?- phrase(sequence(digit, L), `12`).
?- phrase(sequence(digit, L), `12`, R).
?- phrase(sequence(integer, `,`, L), `1,22,3`).
?- phrase(sequence(integer, `,`, L), `1,2`, R).
?- phrase(sequence(integer, `,`, L), `1,`, R).
?- phrase(sequence(integer, `,`, L), ``).
?- phrase(sequence(`[`, integer, `,`, `]`, L), `[1,2]`).
?- phrase(sequence(atom, `-`, [a,b]), L).
?- phrase(optional(integer(X), {X = 0}), `a`, R).
?- phrase(optional(integer(X), {X = 0}), `5`).
?- phrase(foreach(member(_X,[1,2]), integer(_X)), L).
?- phrase(foreach(member(_X,[1,2]), integer(_X), `, `), L).
