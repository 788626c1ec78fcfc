:- use_module(library(clpr)).
:- use_module(library(clpfd), [transpose/2]).
all_differ([]).
all_differ([X|Xs]) :- maplist(dif(X), Xs), all_differ(Xs).
only_one(1).
colour(red).
colour(green).
owed(Principal, 0, _, Principal).
owed(Principal, Years, Payment, Left) :-
    Years > 0, Fewer is Years - 1,
    {Next = Principal * 1.5 - Payment},
    owed(Next, Fewer, Payment, Left).

?- dif(a, b).
%= true.
?- dif(a, a).
%= false.
?- dif(X, X).
%= false.
?- dif(1, 1.0).
%= true.
?- dif(X, a).
%= dif(X,a).
?- dif(X, Y).
%= dif(X,Y).
?- dif(X, a), X = a.
%= false.
?- dif(X, a), X = b.
%= X = b.
?- dif(X, Y), X = Y.
%= false.
?- dif(X, Y), X = Z, Y = Z.
%= false.
?- dif(X, Y), X = 1, Y = 1.
%= false.
?- dif(X, Y), X = f(A), Y = f(B), A = 1, B = 2.
%= X = f(1), Y = f(2), A = 1, B = 2.
?- dif(f(X,Y), f(1,2)).
%= dif(f(X,Y),f(1,2)).
?- dif(f(X,Y), f(1,2)), X = 1.
%= X = 1, dif(Y,2).
?- dif(f(X,Y), f(1,2)), Y = 3.
%= Y = 3.
?- dif(f(X,Y), f(1,2)), Y = 2, X = 1.
%= false.
?- dif(f(X,Y), f(Y,X)), X = Y.
%= false.
?- dif(X, a), dif(X, b), member(X, [a,b,c]).
%= X = c.
?- dif(X, 1), only_one(X).
%= false.
?- dif(X, red), colour(X).
%= X = green.
?- dif(X, a), \+ X = a.
%= dif(X,a).
?- dif(X, a), X \= a.
%= dif(X,a).
?- dif(X, a), ( X = a -> R = then ; R = else ).
%= R = else, dif(X,a).
?- dif(X, a), memberchk(X, [a,b]).
%= X = b.
?- dif(X, 2), between(1, 3, X).
%= X = 1 ; X = 3.
?- dif(X, 3), X is 1 + 2.
%= false.
?- dif(N, 0), once(length(L, N)).
%= N = 1, L = [_G1].
?- dif(X, a), copy_term(X, Y), Y = a.
%= false.
?- dif(X, a), copy_term_nat(X, Y), Y = a.
%= Y = a, dif(X,a).
?- dif(X, a), copy_term(X, Y, Goals).
%= Goals = [dif(Y,a)], dif(X,a).
?- dif(_X, a), findall(_X, true, [Y]), Y = a.
%= false.
?- L = [_,_,_], all_differ(L), maplist([X]>>member(X, [1,2,3]), L).
%= L = [1,2,3] ; L = [1,3,2] ; L = [2,1,3] ; L = [2,3,1] ; L = [3,1,2] ; L = [3,2,1] ; false.
?- foreach(member(X, [a,b]), dif(X, Y)), member(Y, [a,b,c]).
%= Y = c.
?- freeze(X, write(woke)), write(first), X = 1.
%= "firstwoke" X = 1.
?- freeze(1, write(now)).
%= "now" true.
?- freeze(X, fail), X = 1.
%= false.
?- freeze(X, Y is X + 1), X = 2.
%= X = 2, Y = 3.
?- freeze(X, write(a)), freeze(X, write(b)), X = 1.
%= "ab" X = 1.
?- freeze(X, A = 1), freeze(Y, B = 2), X = Y, var(A), X = 1.
%= X = 1, A = 1, Y = 1, B = 2.
?- freeze(X, member(Y, [1,2])), X = go.
%= X = go, Y = 1 ; X = go, Y = 2.
?- freeze(X, X > 1), member(X, [1,2,3]), !.
%= X = 2.
?- freeze(X, throw(oops)), catch(X = 1, E, true), !, del_attrs(X).
%= E = oops.
?- freeze(X, Y = 1), freeze(Y, Z = 2), X = 0.
%= X = 0, Y = 1, Z = 2.
?- ( freeze(X, fail), fail ; X = 1 ).
%= X = 1.
?- freeze(X, true).
%= freeze(X,user:true).
%~ freeze(X,true).
?- frozen(X, G).
%= G = true.
?- freeze(_X, fail), frozen(_X, _G), _G = freeze(_V, _), _V == _X.
%= true.
?- when(nonvar(X), write(x)), X = f(_).
%= "x" X = f(_G1).
?- when(ground(X+Y), Z is X + Y), X = 1, write(half), Y = 2.
%= "half" X = 1, Y = 2, Z = 3.
?- when((nonvar(X) ; nonvar(Y)), write(once)), X = 1, Y = 2.
%= "once" X = 1, Y = 2.
?- when((nonvar(X), nonvar(Y)), write(both)), Y = 1, write(one), X = 2.
%= "oneboth" X = 2, Y = 1.
?- when(?=(X, Y), write(known)), X = Y.
%= "known" Y = X.
?- when(?=(f(X,Y), f(1,2)), write(known)), Y = 3, X = 0.
%= "known" X = 0, Y = 3.
?- when(ground(a), write(now)).
%= "now" true.
?- when(foo, true).
%= error(domain_error(when_condition,foo)).
?- when(_, true).
%= error(instantiation_error).
?- call_residue_vars(freeze(_X, true), _L), _L == [_X].
%= true.
% Attributes
?- put_attr(_X, m, 1), get_attr(_X, m, V).
%= V = 1.
?- put_attr(_X, m, 1), put_attr(_X, m, 2), get_attr(_X, m, V).
%= V = 2.
?- put_attr(_X, m, 1), ( put_attr(_X, m, 2), fail ; get_attr(_X, m, V) ).
%= V = 1.
?- put_attr(X, m, 1), del_attr(X, m), X = a.
%= X = a.
?- put_attr(_X, m, 1), attvar(_X), var(_X).
%= true.
?- put_attr(_X, m, 1), put_attr(_X, n, 2), get_attrs(_X, A).
%= A = att(m,1,att(n,2,[])).
?- put_attr(X, m, 1), del_attrs(X), \+ attvar(X).
%= true.
?- put_attr(X, m, f(Y)).
%= put_attr(X,m,f(Y)).
?- put_attr(a, m, 1).
%= error(uninstantiation_error(a)).
?- get_attr(X, m, V).
%= false.
?- put_attr(_X, m, 1), term_attvars(f(_X,Y), _L), _L == [_X].
%= true.
% Linear constraints
?- {X = 1}.
%= X = 1.0.
?- {X =:= 2 * 3 + 1}.
%= X = 7.0.
?- {2 * X + 1 = 7}.
%= X = 3.0.
?- {X / 4 = 2}.
%= X = 8.0.
?- {-X = 3}.
%= X = -3.0.
?- {X + Y = 3, X - Y = 1}.
%= X = 2.0, Y = 1.0.
?- {X + Y + Z = 6, X - Y = 0, Z = 2 * X + 2}.
%= X = 1.0, Y = 1.0, Z = 4.0.
?- {X + Y = 3, Z = X + Y}, X = 1.
%= X = 1, Y = 2.0, Z = 3.0.
?- {X = 2 * Y + 1}, Y = 3.
%= X = 7.0, Y = 3.
?- {X = 2 * Y + 1}, X = 4.
%= X = 4, Y = 1.5.
?- {X = Y + Z}, Y = 1, Z = 2.
%= X = 3.0, Y = 1, Z = 2.
?- {X = Y + Z}, X = Y, X = 5.
%= X = 5, Y = 5, Z = 0.0.
?- {X = Y + 1}, X = Y.
%= false.
?- {X = Y + 1, Y = X + 1}.
%= false.
?- {1 = 2}.
%= false.
?- {0.1 + 0.2 = 0.3}.
%= true.
?- {X - X = 0}, X = 1.
%= X = 1.
?- {X = 2 * Y}, X = a.
%= error(type_error(real,a)).
?- {X * Y = 6}, X = 2.
%= X = 2, Y = 3.0 ; false.
?- {X = Y * Y}, Y = 3.
%= X = 9.0, Y = 3 ; false.
?- {X = sin(Y)}, Y = 0.
%= X = 0.0, Y = 0 ; false.
?- {X = abs(-2) + max(1, 2) + 2 ^ 3}.
%= X = 12.0.
?- {X = 1 / 0}.
%= false.
?- {X >= 1, X =< 1}.
%= X = 1.0.
?- {X > 1, X < 1}.
%= false.
?- {X > 1, X =< 1}.
%= false.
?- {X > 2}.
%= {X>2.0}.
?- {X > 2}, X = 2.
%= false.
?- {X >= 2}, X = 2.
%= X = 2.
?- {X =< Y, Y =< Z, Z =< X}, X = 4.
%= X = 4, Y = 4.0, Z = 4.0.
?- {X < Y, Y < Z, Z < X}.
%= false.
?- {X + Y =< 2, X >= 1, Y >= 1}.
%= X = 1.0, Y = 1.0.
?- {X + Y =< 2, X >= 2, Y >= 1}.
%= false.
?- {X =\= 1}, X = 1.
%= false.
?- {X =\= 1}, X = 2.
%= X = 2.
?- {X =\= Y, X = Y}.
%= false.
?- {X = 1 ; X = 2}.
%= X = 1.0 ; X = 2.0.
?- {X = 2 * Y}.
%= {X=2.0*Y}.
?- {_}.
%= error(instantiation_error).
?- {foo}.
%= error(type_error(clpr_constraint,foo)).
?- {X = a}.
%= error(type_error(clpr_expression,a)).
?- {_X >= 2, _Y >= _X + 1}, inf(_Y, I).
%= I = 3.0.
?- {_X =< 2, _Y =< 3}, sup(_X + 2 * _Y, S).
%= S = 8.0.
?- {_X >= 2}, sup(_X, S).
%= false.
?- {X >= 2}, minimize(X).
%= X = 2.0.
?- {2 * X + Y =< 16, X + 2 * Y =< 11, X + 3 * Y =< 15, Z = 30 * X + 50 * Y}, maximize(Z).
%= X = 7.0, Y = 2.0, Z = 310.0.
?- {_X >= 2}, entailed(_X > 1).
%= true.
?- {_X >= 2}, entailed(_X > 2).
%= false.
?- {_X = 2 * _Y}, dump([_X,_Y], [x,y], L).
%= L = [x=2.0*y].
?- owed(100, 2, 10, Left).
%= Left = 200.0 ; false.
?- owed(P, 2, 90, Left), {Left = 0}.
%= P = 100.0, Left = 0.0 ; false.
?- owed(100, 2, Payment, Left), {Left = 0}.
%= Payment = 90.0, Left = 0.0 ; false.
?- transpose([[1,2,3],[4,5,6]], T).
%= T = [[1,4],[2,5],[3,6]].
?- transpose([], T).
%= T = [].
?- transpose([[1],[2,3]], T).
%= false.
?- {X >= 1, X + Y =< 4}, Y = 1.
%= Y = 1, {_G1=3.0-X,X=<3.0,X>=1.0}.
%~ Y = 1, {X>=1.0,X=<3.0}.
?- {X * Y = 2}, Y = 4.
%= X = 0.5, Y = 4 ; false.
?- {8 = 2 ^ X}.
%= X = 3.0.
%~ {8=2^X}.
?- dif(_X, a), assertz(stored(_X)), stored(a).
%= true.
?- copy_term([A], f(A, B), [C], f(D, E)), A \== C, C == D, B == E.
%= D = C, E = B.
?- dif(A, a), copy_term([A], f(A, B), [C], _), \+ C = a.
%= false.
%~ dif(A,a), dif(C,a).
