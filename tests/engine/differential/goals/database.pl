:- dynamic fact/1, pair/2, counter/1, rule/1, queue/1, grows/1, shrinks/1, empty/0.
:- discontiguous fixed/1.
:- multifile shared/1.
counter(0).
fixed(1).
fixed(X) :- X = 2, true.
next(N) :- retract(counter(M)), N is M + 1, assertz(counter(N)).
all(Name, L) :- findall(X, call(Name, X), L).
reset_to(Name, L) :- Head =.. [Name, X], retractall(Head), forall(member(X, L), assertz(Head)).

?- fact(X).
%= false.
?- empty.
%= false.
?- assertz(fact(1)), assertz(fact(2)), asserta(fact(0)), assert(fact(3)), all(fact, L).
%= L = [0,1,2,3].
?- fact(2).
%= true.
?- retract(fact(1)), all(fact, L).
%= L = [0,2,3].
?- retract(fact(9)).
%= false.
?- retract(fact(X)).
%= X = 0 ; X = 2 ; X = 3.
?- all(fact, L).
%= L = [].
?- assertz(fact(f(X, X, Y))), fact(T).
%= T = f(_G1,_G1,_G2).
?- assertz(fact(X)), X = 1, fact(other).
%= X = 1.
?- retractall(fact(_)), all(fact, L).
%= L = [].
?- ( assertz(fact(kept)), fail ; fact(X) ).
%= X = kept.
?- reset_to(fact, [1, 1.0, a, "a", f(a), [a]]), fact(1.0).
%= true.
?- fact("a").
%= true.
?- fact(f(X)).
%= X = a.
?- fact([X]).
%= X = a.
?- assertz(pair(a, 1)), assertz(pair(b, 2)), assertz(pair(_, 3)), assertz(pair(a, 4)), pair(a, X).
%= X = 1 ; X = 3 ; X = 4.
?- pair(K, 2).
%= K = b.
?- pair(z, X).
%= X = 3.
?- retractall(pair(a, _)), findall(K-V, pair(K, V), L).
%= L = [b-2].
?- next(A), next(B), counter(C).
%= A = 1, B = 2, C = 2.
?- assertz((rule(X) :- X > 1, !)), assertz((rule(X) :- X < 0 ; X =:= 0)), rule(2).
%= true.
?- rule(0).
%= true.
?- rule(1).
%= false.
?- clause(rule(X), Body).
%= Body = (X>1,!) ; Body = (X<0;X=:=0).
?- retract((rule(X) :- X > 1, Rest)).
%= Rest = ! ; false.
?- retract(rule(X)).
%= false.
?- retract((rule(_) :- _)), all(rule, L).
%= L = [].
?- assertz((rule(G) :- G)), clause(rule(X), Body).
%= Body = call(X).
?- rule(member(X, [1,2])).
%= X = 1 ; X = 2.
?- assertz(brand_new(1)), brand_new(X).
%= X = 1.
?- retract(brand_new(1)), brand_new(X).
%= false.
?- retractall(never_seen(_)), never_seen(X).
%= false.
?- assertz(user:qualified(1)), qualified(X).
%= X = 1.
?- assertz((user:qualified(X) :- X = 2)), all(qualified, L).
%= L = [1,2].
% The logical update view
?- reset_to(grows, [1,2]), forall(grows(X), (Y is X + 10, assertz(grows(Y)))), all(grows, L).
%= L = [1,2,11,12].
?- reset_to(grows, [1,2]), grows(X), asserta(grows(0)).
%= X = 1 ; X = 2.
?- reset_to(shrinks, [1,2,3]), shrinks(X), retractall(shrinks(_)).
%= X = 1 ; X = 2 ; X = 3.
?- reset_to(shrinks, [1,2,3]), retract(shrinks(X)), Y is X + 10, assertz(shrinks(Y)).
%= X = 1, Y = 11 ; X = 2, Y = 12 ; X = 3, Y = 13.
?- reset_to(shrinks, [1,2,3]), clause(shrinks(X), true), assertz(shrinks(4)).
%= X = 1 ; X = 2 ; X = 3.
?- reset_to(shrinks, [1,2,3]), findall(X, (retract(shrinks(X)), ignore(retract(shrinks(2)))), L).
%= L = [1,2,3].
?- reset_to(queue, [a,b]), once(retract(queue(X))), assertz(queue(X)), all(queue, L).
%= X = a, L = [b,a].
?- forall(between(1, 300, _N), assertz(big(_N))), forall(between(2, 299, _M), retract(big(_M))), all(big, L).
%= L = [1,300].
% Errors and inspection
?- assertz(_).
%= error(instantiation_error).
?- assertz((_ :- true)).
%= error(instantiation_error).
?- assertz(1).
%= error(type_error(callable,1)).
?- assertz((foo :- 1)).
%= error(type_error(callable,1)).
?- assertz((foo :- a, 1)).
%= error(type_error(callable,(a,1))).
?- assertz(atom(_)).
%= error(permission_error(modify,static_procedure,atom/1)).
?- assertz(((a, b) :- true)).
%= error(permission_error(modify,static_procedure,(',')/2)).
?- assertz(fixed(3)).
%= error(permission_error(modify,static_procedure,fixed/1)).
?- retract(fixed(1)).
%= error(permission_error(modify,static_procedure,fixed/1)).
?- retract(_).
%= error(instantiation_error).
?- retract(atom(_)).
%= error(permission_error(modify,static_procedure,atom/1)).
?- retract(unknown(1)).
%= false.
?- retractall(fixed(_)).
%= error(permission_error(modify,static_procedure,fixed/1)).
?- retractall(1).
%= error(type_error(callable,1)).
?- clause(fixed(1), Body), !.
%= Body = true.
?- clause(next(N), Body).
%= Body = (retract(counter(_G1)),N is _G1+1,assertz(counter(N))).
?- clause(undefined_here(X), Body).
%= false.
?- clause(_, true).
%= error(instantiation_error).
?- clause(4, true).
%= error(type_error(callable,4)).
?- clause(atom(_), Body).
%= error(permission_error(access,private_procedure,atom/1)).
?- assertz(doomed(1)), abolish(doomed/1), catch(doomed(_), error(E, _), true).
%= E = existence_error(procedure,doomed/1).
?- abolish(foo/a).
%= error(type_error(integer,a)).
?- abolish(_).
%= error(instantiation_error).
?- dynamic(late/2), late(X, Y).
%= false.
?- dynamic([one/1, two/2]), \+ one(_), \+ two(_, _).
%= true.
?- dynamic(foo).
%= error(type_error(predicate_indicator,foo)).
?- current_predicate(fixed/N).
%= N = 1 ; false.
?- current_predicate(unknown/_).
%= false.
?- current_predicate(fixed/2).
%= false.
?- current_predicate(next, Head).
%= Head = next(_G1) ; false.
?- current_predicate(foo).
%= error(type_error(predicate_indicator,foo)).
?- predicate_property(fact(_), dynamic).
%= true.
?- predicate_property(fixed(_), dynamic).
%= false.
?- predicate_property(fixed(_), number_of_clauses(N)).
%= N = 2.
?- predicate_property(fixed(_), defined).
%= true.
?- predicate_property(undefined_here(_), defined).
%= false.
?- predicate_property(atom(_), built_in).
%= true.
?- assertz(named(1), _R), assertz(named(2)), erase(_R), all(named, L).
%= L = [2].
?- asserta(named(0), _R), clause(Head, Body, _R).
%= Head = named(0), Body = true.
?- clause(named(2), true, _R), erase(_R), all(named, L).
%= L = [0].
