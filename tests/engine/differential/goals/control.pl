n(1).
n(2).
n(3).
first(X) :- n(X), !.
first(none).
neck(X) :- !, n(X).
neck(none).
middle(X, Y) :- n(X), !, n(Y).
twice(X, Y) :- n(X), X > 1, !, n(Y), !.
in_left(X) :- ( n(X), ! ; X = right ).
in_left(later).
in_right(X) :- ( X = left ; n(X), ! ).
in_right(later).
in_then(X, Y) :- n(X), ( X > 1 -> !, n(Y) ; Y = small ).
in_then(later, later).
in_else(X) :- n(X), ( X < 2 -> true ; ! ).
in_else(later).
in_condition(X, Y) :- n(X), ( n(Y), !, Y > 1 -> true ; Y = else ).
in_soft(X, Y) :- ( n(X) *-> n(Y), ! ; true ).
in_soft(later, later).
in_soft_condition(X) :- ( n(X), ! *-> true ; X = else ).
in_soft_condition(later).
in_negation(X) :- n(X), \+ ( !, fail ).
in_call(X) :- n(X), call(!).
in_variable(X) :- G = !, n(X), G.
in_catch(X) :- n(X), catch(!, _, true).
in_findall(X, L) :- n(X), findall(Y, (n(Y), !), L).
after_disjunction(X, Y) :- ( n(X) ; X = 4 ), ( X > 1, ! ; X = 1 ), n(Y).
after_disjunction(later, later).
nested(X, Y) :- n(X), ( n(Y), ( Y > X, ! ; Y =:= X ) ; Y = none ).
cut_fail(X) :- n(X), !, fail.
cut_fail(later).
unsteady(X, Y, X) :- X >= Y, !.
unsteady(_, Y, Y).
count_down(0) :- !.
count_down(N) :- M is N - 1, count_down(M).
depth(0, 0) :- !.
depth(N, D) :- M is N - 1, depth(M, E), D is E + 1.
even(0).
even(N) :- N > 0, M is N - 1, odd(M).
odd(N) :- N > 0, M is N - 1, even(M).
rethrow(X) :- catch(throw(inner), inner, throw(outer(X))).
shape(circle(_), round).
shape(square(_), angular).
shape([], empty).
shape([_|_], list).
shape(1, integer).
shape(1.0, float).
shape("s", string).
same(X, X).
seven(A, B, C, D, E, F, [A,B,C,D,E,F]).
size(X, Size), X > 9 => Size = large.
size(_, Size) => Size = small.
strict(f(_)) => true.

?- true.
%= true.
?- fail.
%= false.
?- false.
%= false.
?- !.
%= true.
?- n(X), n(Y), X > Y.
%= X = 2, Y = 1 ; X = 3, Y = 1 ; X = 3, Y = 2 ; false.
?- n(X) ; X = 4.
%= X = 1 ; X = 2 ; X = 3 ; X = 4.
?- ( n(X) | X = 4 ).
%= X = 1 ; X = 2 ; X = 3 ; X = 4.
?- n(X), !.
%= X = 1.
?- first(X).
%= X = 1.
?- first(none).
%= true.
?- neck(X).
%= X = 1 ; X = 2 ; X = 3.
?- neck(none).
%= false.
?- middle(X, Y).
%= X = 1, Y = 1 ; X = 1, Y = 2 ; X = 1, Y = 3.
?- twice(X, Y).
%= X = 2, Y = 1.
?- in_left(X).
%= X = 1.
?- in_right(X).
%= X = left ; X = 1.
?- in_then(X, Y).
%= X = 1, Y = small ; X = 2, Y = 1 ; X = 2, Y = 2 ; X = 2, Y = 3.
?- in_else(X).
%= X = 1 ; X = 2.
?- in_condition(X, Y).
%= X = 1, Y = else ; X = 2, Y = else ; X = 3, Y = else.
?- in_soft(X, Y).
%= X = 1, Y = 1.
?- in_soft_condition(X).
%= X = 1 ; X = later.
?- in_negation(X).
%= X = 1 ; X = 2 ; X = 3.
?- in_call(X).
%= X = 1 ; X = 2 ; X = 3.
?- in_variable(X).
%= X = 1 ; X = 2 ; X = 3.
?- in_catch(X).
%= X = 1 ; X = 2 ; X = 3.
?- in_findall(X, L).
%= X = 1, L = [1] ; X = 2, L = [1] ; X = 3, L = [1].
?- after_disjunction(X, Y).
%= X = 1, Y = 1 ; X = 1, Y = 2 ; X = 1, Y = 3 ; X = 2, Y = 1 ; X = 2, Y = 2 ; X = 2, Y = 3.
?- nested(X, Y).
%= X = 1, Y = 1 ; X = 1, Y = 2.
?- cut_fail(X).
%= false.
?- unsteady(3, 1, M).
%= M = 3.
?- unsteady(3, 1, 1).
%= true.
?- ( n(X) -> Y = yes ; Y = no ).
%= X = 1, Y = yes.
?- ( n(9) -> Y = yes ; Y = no ).
%= Y = no.
?- ( n(9) -> true ).
%= false.
?- ( true -> n(X) ; true ).
%= X = 1 ; X = 2 ; X = 3.
?- ( fail -> true ; n(X) ).
%= X = 1 ; X = 2 ; X = 3.
?- ( X = 1, fail -> true ; var(X) ).
%= true.
?- n(X), ( X =:= 1 -> Y = a ; X =:= 2 -> Y = b ; Y = c ).
%= X = 1, Y = a ; X = 2, Y = b ; X = 3, Y = c.
?- ( ( n(X) -> X > 1 ) ; X = other ).
%= false.
?- ( ( n(X) -> X > 1 ), true ; X = other ).
%= X = other.
?- ( n(X) *-> Y = yes ; Y = no ).
%= X = 1, Y = yes ; X = 2, Y = yes ; X = 3, Y = yes.
?- ( n(9) *-> Y = yes ; Y = no ).
%= Y = no.
?- ( n(X) *-> X > 1 ).
%= X = 2 ; X = 3.
?- ( n(X) *-> fail ; true ).
%= false.
?- \+ n(9).
%= true.
?- \+ n(X).
%= false.
?- \+ \+ X = 1.
%= true.
?- not(n(9)).
%= true.
?- \+ _.
%= error(instantiation_error).
?- once(n(X)).
%= X = 1.
?- once(fail).
%= false.
?- ignore(n(X)).
%= X = 1.
?- ignore(fail).
%= true.
?- repeat, !.
%= true.
?- repeat.
%= true ; true ; true ; true ; true ; true ; true ; true ; true ; true ; true ; true ; ...
?- G = n(X), G.
%= G = n(1), X = 1 ; G = n(2), X = 2 ; G = n(3), X = 3.
?- G = (n(X), !), call(G).
%= G = (n(1),!), X = 1.
?- G = (n(X) -> true), ( G ; X = other ).
%= G = (n(1)->true), X = 1 ; G = (n(other)->true), X = other.
?- call((n(X), X > 1 ; X = 0)).
%= X = 2 ; X = 3 ; X = 0.
?- call(n, X).
%= X = 1 ; X = 2 ; X = 3.
?- call(same(1), X).
%= X = 1.
?- call(same, 1, X).
%= X = 1.
?- call(call, call, n, X).
%= X = 1 ; X = 2 ; X = 3.
?- call(seven, 1, 2, 3, 4, 5, 6, L).
%= L = [1,2,3,4,5,6].
?- call(seven(1), 2, 3, 4, 5, 6, L).
%= L = [1,2,3,4,5,6].
?- call(seven(1, 2), 3, 4, 5, 6, L).
%= L = [1,2,3,4,5,6].
?- call(seven(1, 2, 3), 4, 5, 6, L).
%= L = [1,2,3,4,5,6].
?- call(',', n(X), X > 2).
%= X = 3.
?- call(;, X = 1, X = 2).
%= X = 1 ; X = 2.
?- call(\+, fail).
%= true.
?- call(_).
%= error(instantiation_error).
?- call(1).
%= error(type_error(callable,1)).
?- call("n").
%= error(type_error(callable,"n")).
?- call((fail, 1)).
%= error(type_error(callable,(fail,1))).
?- call((write(a), 1)).
%= error(type_error(callable,(write(a),1))).
?- call((true ; _)).
%= true ; error(instantiation_error).
?- call(1, a).
%= error(type_error(callable,1)).
?- call(_, a).
%= error(instantiation_error).
?- undefined_predicate.
%= error(existence_error(procedure,undefined_predicate/0)).
?- n(1, 2).
%= error(existence_error(procedure,n/2)).
?- user:n(X).
%= X = 1 ; X = 2 ; X = 3.
?- lists:append([1], [2], L).
%= L = [1,2].
?- call(user:n, X).
%= X = 1 ; X = 2 ; X = 3.
?- shape(square(1), S).
%= S = angular.
?- shape([a], S).
%= S = list.
?- shape(1.0, S).
%= S = float.
?- shape("s", S).
%= S = string.
?- shape(X, list).
%= X = [_G1|_G2].
?- shape(circle(1, 2), S).
%= false.
?- same(f(X, b), f(a, Y)).
%= X = a, Y = b.
?- count_down(20000).
%= true.
?- depth(20000, D).
%= D = 20000.
?- even(20001).
%= false.
?- size(10, S).
%= S = large.
?- size(1, large).
%= false.
?- strict(f(1)).
%= true.
?- strict(_).
%= error(existence_error(matching_rule,strict(_G1))).
?- between(1, 3, X).
%= X = 1 ; X = 2 ; X = 3.
?- between(1, 3, 3).
%= true.
?- between(3, 1, X).
%= false.
?- between(1, inf, X).
%= X = 1 ; X = 2 ; X = 3 ; X = 4 ; X = 5 ; X = 6 ; X = 7 ; X = 8 ; X = 9 ; X = 10 ; X = 11 ; X = 12 ; ...
?- between(1, infinite, 5).
%= true.
?- between(-1, -1, X).
%= X = -1.
?- between(a, 3, X).
%= error(type_error(integer,a)).
?- between(1, _, X).
%= error(instantiation_error).
?- between(1, 3, a).
%= error(type_error(integer,a)).
?- between(1, 3.0, X).
%= error(type_error(integer,3.0)).
% Exceptions
?- throw(ball).
%= throw(ball).
?- throw(f(X, X)).
%= throw(f(_G1,_G1)).
?- throw(_).
%= error(instantiation_error).
?- catch(throw(a), E, true).
%= E = a.
?- catch(throw(a), b, true).
%= throw(a).
?- catch(n(X), _, true).
%= X = 1 ; X = 2 ; X = 3.
?- catch(fail, _, true).
%= false.
?- catch(throw(a), a, n(X)).
%= X = 1 ; X = 2 ; X = 3.
?- catch((X = 1, throw(f(X))), f(Y), true).
%= Y = 1.
?- catch((n(X), X > 1, throw(at(X))), at(Y), true).
%= Y = 2.
?- catch(catch(throw(a), b, R = inner), a, R = outer).
%= R = outer.
?- catch(rethrow(1), outer(X), true).
%= X = 1.
?- catch(n(X), _, write(caught)), X > 1, throw(late).
%= throw(late).
?- catch((n(X), ( X =:= 2 -> throw(two) ; true )), two, X = caught).
%= X = 1 ; X = caught.
?- catch(_, error(E, _), true).
%= E = instantiation_error.
?- catch(undefined_predicate, error(existence_error(procedure, P), _), true).
%= P = undefined_predicate/0.
?- catch(X is 1 / 0, error(E, _), true).
%= E = evaluation_error(zero_divisor).
?- catch(atom_length(_, _), error(E, context(_, _)), true).
%= E = instantiation_error.
?- catch(\+ throw(a), E, true).
%= E = a.
?- catch(findall(X, throw(a), _), E, true).
%= E = a.
?- catch_with_backtrace(throw(a), E, true).
%= E = a.
?- setup_call_cleanup(write(s), write(g), write(c)).
%= "sgc" true.
?- setup_call_cleanup(true, fail, write(c)).
%= "c" false.
?- setup_call_cleanup(fail, write(g), write(c)).
%= false.
?- setup_call_cleanup(true, throw(a), write(c)).
%= "c" throw(a).
?- setup_call_cleanup(true, n(X), write(c)).
%= X = 1 ; X = 2 ; "c" X = 3.
?- setup_call_cleanup(true, n(X), write(c)), write(before), !, write(after).
%= "beforecafter" X = 1.
?- once(setup_call_cleanup(true, n(X), write(c))), write(after).
%= "cafter" X = 1.
?- ( setup_call_cleanup(true, n(X), write(c)) -> write(then) ; true ).
%= "cthen" X = 1.
?- \+ \+ setup_call_cleanup(true, n(X), write(c)), write(after).
%= "cafter" true.
?- catch((setup_call_cleanup(true, n(X), write(c)), throw(a)), a, write(caught)).
%= "ccaught" true.
?- setup_call_cleanup(n(X), true, true).
%= X = 1.
?- setup_call_cleanup(true, true, fail).
%= true.
?- setup_call_cleanup(true, true, throw(a)).
%= throw(a).
?- setup_call_cleanup(true, true, _).
%= error(instantiation_error).
?- call_cleanup(X = 1, Done = yes).
%= X = 1, Done = yes.
?- call_with_time_limit(5, n(X)).
%= X = 1.
?- call_with_time_limit(5, fail).
%= false.
?- catch(call_with_time_limit(0.05, (repeat, fail)), _E, true), functor(_E, Name, _).
%= Name = time_limit_exceeded.
?- findall(X-R, call_with_depth_limit((X = 1 ; X = 2), 5, R), L).
%= L = [1-2,2-2].
?- assertz(deep(0)), assertz((deep(s(N)) :- deep(N))), findall(X-R, call_with_depth_limit(deep(X), 3, R), L).
%= L = [0-1,s(0)-2,s(s(0))-3,_G1-depth_limit_exceeded].
?- call_with_depth_limit(fail, 5, R).
%= false.
