:- table left/2, right/2, double/2, fib/2, even/1, odd/1, twins/1, general/1, outside/1, risky/1.
:- table shortest(_, _, min), longest(_, _, max), route(_, _, lattice(shorter/3)).
:- table earliest(_, first), latest(_, last), total(_, sum), smallest(_, po((>)/2)).
:- table sum//0, same_generation/2, cached/1.
:- dynamic source/1.
edge(a, b).
edge(b, c).
edge(c, a).
edge(c, d).
left(X, Y) :- left(X, Z), edge(Z, Y).
left(X, Y) :- edge(X, Y).
right(X, Y) :- edge(X, Y).
right(X, Y) :- edge(X, Z), right(Z, Y).
double(X, Y) :- double(X, Z), double(Z, Y).
double(X, Y) :- edge(X, Y).
fib(0, 0).
fib(1, 1).
fib(N, F) :- N > 1, A is N - 1, B is N - 2, fib(A, G), fib(B, H), F is G + H.
even(0).
even(N) :- odd(M), M < 6, N is M + 1.
odd(N) :- even(M), N is M + 1.
twins(1).
twins(1).
twins(1.0).
general(f(_)).
general(f(a)).
general(f(_)).
outside(X) :- member(X, [a,d,z]), \+ left(a, X).
risky(X) :- member(X, [1,2]), X > 1, throw(risk).
road(a, b, 4).
road(a, c, 1).
road(c, b, 2).
road(b, d, 1).
road(d, a, 9).
shortest(X, Y, D) :- road(X, Y, D).
shortest(X, Y, D) :- shortest(X, Z, A), road(Z, Y, B), D is A + B.
longest(X, Y, D) :- road(X, Y, D), X \== d.
longest(X, Y, D) :- longest(X, Z, A), Z \== d, road(Z, Y, B), D is A + B.
route(X, Y, [X,Y]) :- road(X, Y, _).
route(X, Y, P) :- route(X, Z, Q), road(Z, Y, _), append(Q, [Y], P).
shorter(P, Q, R) :- length(P, M), length(Q, N), ( M =< N -> R = P ; R = Q ).
earliest(k, X) :- member(X, [2,1,3]).
latest(k, X) :- member(X, [2,3,1]).
total(k, X) :- member(X, [1,2,4]).
smallest(k, X) :- member(X, [2,1,3]).
sum --> sum, [+], [n].
sum --> [n].
parent(c1, p1).
parent(c2, p2).
parent(p1, g).
parent(p2, g).
same_generation(X, X).
same_generation(X, Y) :- parent(X, P), same_generation(P, Q), parent(Y, Q).
cached(X) :- source(X).

?- setof(Y, left(a, Y), L).
%= L = [a,b,c,d].
?- setof(X, left(X, d), L).
%= L = [a,b,c].
?- left(d, Y).
%= false.
?- left(a, a).
%= true.
?- aggregate_all(count, left(_, _), N).
%= N = 12.
?- setof(Y, right(b, Y), L).
%= L = [a,b,c,d].
?- aggregate_all(count, right(_, _), N).
%= N = 12.
?- setof(X-Y, double(X, Y), L).
%= L = [a-a,a-b,a-c,a-d,b-a,b-b,b-c,b-d,c-a,c-b,c-c,c-d].
?- fib(20, F).
%= F = 6765.
?- fib(200, F).
%= F = 280571172992510140037611932413038677189525.
?- fib(10, 54).
%= false.
?- setof(N, even(N), L).
%= L = [0,2,4,6].
?- setof(N, odd(N), L).
%= L = [1,3,5,7].
?- findall(X, twins(X), _L), msort(_L, L).
%= L = [1.0,1].
?- aggregate_all(count, general(_), N).
%= N = 2.
?- outside(X).
%= X = z.
?- once(left(b, _)), setof(Y, left(b, Y), L).
%= L = [a,b,c,d].
?- risky(X).
%= throw(risk).
?- catch(risky(_), E, true).
%= E = risk.
?- shortest(a, b, D).
%= D = 3.
?- shortest(a, a, D).
%= D = 13.
?- setof(Y-D, shortest(a, Y, D), L).
%= L = [a-13,b-3,c-1,d-4].
?- longest(a, d, D).
%= D = 5.
?- route(a, d, P).
%= P = [a,b,d].
?- earliest(k, X).
%= X = 2.
?- latest(k, X).
%= X = 1.
?- total(k, X).
%= X = 7.
?- phrase(sum, [n,+,n,+,n]).
%= true.
?- phrase(sum, [n,+]).
%= false.
?- setof(Y, same_generation(c1, Y), L).
%= L = [c1,c2].
?- assertz(source(1)), findall(X, cached(X), A), assertz(source(2)), findall(X, cached(X), B).
%= A = [1], B = [1].
?- abolish_all_tables, setof(X, cached(X), L).
%= L = [1,2].
?- predicate_property(left(_, _), tabled).
%= true.
?- call_delays(member(X, [a]), C).
%= X = a, C = true.
?- call_delays(undefined, _C), _C \== true.
%= true.
