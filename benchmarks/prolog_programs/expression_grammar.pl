% A grammar that tokenises and parses arithmetic, and an evaluator for its trees.
top :-
    atom_codes('(12+x)*(345-y*2)+z*(7+8*(x-1))-99*(y+(z+(x+4)))', Codes),
    phrase(tokens(Tokens), Codes),
    phrase(sum(Tree), Tokens),
    value(Tree, [x-3, y-4, z-5], _), !.

tokens([T|Ts]) --> token(T), !, tokens(Ts).
tokens([]) --> [].
token(number(N)) --> digit(D), digits(D, N).
token(name(A)) --> [C], { C >= 0'a, C =< 0'z, char_code(A, C) }.
token(A) --> [C], { char_code(A, C) }.
digits(N0, N) --> digit(D), !, { N1 is 10 * N0 + D }, digits(N1, N).
digits(N, N) --> [].
digit(D) --> [C], { C >= 0'0, C =< 0'9, D is C - 0'0 }.

sum(T) --> product(P), sum(P, T).
sum(L, T) --> [+], product(R), sum(plus(L, R), T).
sum(L, T) --> [-], product(R), sum(minus(L, R), T).
sum(T, T) --> [].
product(T) --> factor(F), product(F, T).
product(L, T) --> [*], factor(R), product(times(L, R), T).
product(T, T) --> [].
factor(number(N)) --> [number(N)].
factor(name(A)) --> [name(A)].
factor(T) --> ['('], sum(T), [')'].

value(number(N), _, N).
value(name(A), Values, V) :- member(A-V, Values).
value(plus(A, B), Values, V) :- value(A, Values, X), value(B, Values, Y), V is X + Y.
value(minus(A, B), Values, V) :- value(A, Values, X), value(B, Values, Y), V is X - Y.
value(times(A, B), Values, V) :- value(A, Values, X), value(B, Values, Y), V is X * Y.
