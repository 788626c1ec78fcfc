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
%= X = world ; X = prolog.
?- phrase(greeting, [hello,world,again], Rest).
%= Rest = [again].
?- phrase(as(N), `aaa`).
%= N = 3 ; false.
?- phrase(first(X), [a,b], Rest).
%= X = a, Rest = [b].
?- phrase(peek(X), [a,b], Rest).
%= X = a, Rest = [a,b].
?- phrase(not_a, [b]), \+ phrase(not_a, [a]).
%= true.
?- phrase(choice(X), [a]).
%= X = a ; false.
?- phrase(choice(_), [c]).
%= true.
?- phrase(twice(who), L).
%= L = [world,world] ; L = [world,prolog] ; L = [prolog,world] ; L = [prolog,prolog].
?- phrase(([a],call(item,X),{true},"b"), [a,z,98]).
%= X = z.
?- phrase([], L).
%= L = [].
?- phrase(_, []).
%= error(instantiation_error).
?- phrase(1, []).
%= error(type_error(callable,1)).
?- phrase(who, foo).
%= error(type_error(list,foo)).
?- phrase([a|b], _).
%= error(type_error(list_or_partial_list,[a|b])).
?- call_dcg((count,count), 0, N).
%= N = 2.
?- dcg_translate_rule((a-->b,[c]), C).
%= C = (a(_G1,_G2):-b(_G1,_G3),_G3=[c|_G2]).
?- dcg_translate_rule((a-->b;c), C).
%= C = (a(_G1,_G2):-b(_G1,_G2);c(_G1,_G2)).
?- dcg_translate_rule((a,[p]-->b), C).
%= C = (a(_G1,_G2):-b(_G1,_G3),_G2=[p|_G3]).
?- dcg_translate_rule((a-->1), _).
%= error(type_error(callable,1)).
?- dcg_translate_rule((_-->a), _).
%= error(instantiation_error).
?- expand_term((a-->b), C).
%= C = [(:-non_terminal(user:a/2)),(a(_G1,_G2):-b(_G1,_G2))].
%~ C = (a(_G1,_G2):-b(_G1,_G2)).
?- expand_term(plain, C).
%= C = plain.
?- phrase(string(S), `ab`, R).
%= S = [], R = [97,98] ; S = [97], R = [98] ; S = [97,98], R = [] ; false.
?- phrase(string_without(",", S), `ab,c`, R).
%= S = [97,98], R = [44,99].
?- phrase(string_without(`,`, S), `ab`).
%= S = [97,98].
?- phrase(("a",remainder(R)), `abc`).
%= R = [98,99].
?- phrase(eos, []), phrase(eol, `\r\n`), phrase(eol, []).
%= true.
?- phrase((white,whites), ` \t\n`, R).
%= R = [10].
?- phrase((blank,blanks), ` \n a`, R).
%= R = [97].
?- phrase(blanks_to_nl, `  \n a`, R).
%= R = [32,97].
?- phrase((nonblank(C),nonblanks(Cs)), `abc d`, R).
%= C = 97, Cs = [98,99], R = [32,100].
?- phrase(alpha_to_lower(C), `Q`).
%= C = 113.
?- phrase(prolog_var_name(N), `Abc d`, R).
%= N = 'Abc', R = [32,100].
?- phrase((digit(D),digits(Ds)), `123a`, R).
%= D = 49, Ds = [50,51], R = [97].
?- phrase((xdigit(D),xdigits(Ds)), `a1Fg`, R).
%= D = 10, Ds = [1,15], R = [103].
?- phrase(integer(X), `-42x`, R).
%= X = -42, R = [120].
?- phrase(integer(X), `x`, _).
%= false.
?- phrase(integer(12), L).
%= L = [49,50].
?- phrase(xinteger(X), `ff`).
%= X = 255.
?- phrase(xinteger(255), L).
%= L = [102,102].
?- phrase(number(X), `3.5e2`).
%= X = 350.0.
?- phrase(number(X), `+3.x`, R).
%= X = 3, R = [46,120].
?- phrase(number(X), `1e3`).
%= X = 1000.0.
?- phrase(float(X), `3`).
%= false.
?- phrase(float(1.5), L).
%= L = [49,46,53].
?- phrase(atom(abc), L).
%= L = [97,98,99].
?- phrase(sequence(digit, L), `12`).
%= L = [49,50] ; false.
?- phrase(sequence(digit, L), `12`, R).
%= L = [49,50], R = [] ; L = [49], R = [50] ; L = [], R = [49,50].
?- phrase(sequence(integer, `,`, L), `1,22,3`).
%= L = [1,22,3].
?- phrase(sequence(integer, `,`, L), `1,2`, R).
%= L = [1,2], R = [].
?- phrase(sequence(integer, `,`, L), `1,`, R).
%= false.
?- phrase(sequence(integer, `,`, L), ``).
%= L = [].
?- phrase(sequence(`[`, integer, `,`, `]`, L), `[1,2]`).
%= L = [1,2].
?- phrase(sequence(atom, `-`, [a,b]), L).
%= L = [97,45,98].
?- phrase(optional(integer(X), {X = 0}), `a`, R).
%= X = 0, R = [97].
?- phrase(optional(integer(X), {X = 0}), `5`).
%= X = 5.
?- phrase(foreach(member(_X,[1,2]), integer(_X)), L).
%= L = [49,50].
?- phrase(foreach(member(_X,[1,2]), integer(_X), `, `), L).
%= L = [49,44,32,50].
