count_calls(Goal, N) :- nb_setval(n, 0), forall(Goal, (nb_getval(n, A), B is A + 1, nb_setval(n, B))), nb_getval(n, N).

?- nb_setval(v, f(X)), nb_getval(v, T).
%= T = f(_G1).
?- ( nb_setval(v, 1), fail ; nb_getval(v, X) ).
%= X = 1.
?- nb_setval(v, 1), ( b_setval(v, 2), fail ; b_getval(v, X) ).
%= X = 1.
?- b_setval(w, f(X)), b_getval(w, f(1)).
%= X = 1.
?- nb_getval(unset, X).
%= error(existence_error(variable,unset)).
?- b_getval(unset, X).
%= error(existence_error(variable,unset)).
?- nb_setval(1, a).
%= error(type_error(atom,1)).
?- nb_setval(_, a).
%= error(instantiation_error).
?- nb_setval(v, 5), nb_current(v, X).
%= X = 5.
?- nb_current(unset, X).
%= false.
?- nb_setval(gone, 1), nb_delete(gone), nb_current(gone, X).
%= false.
?- count_calls(between(1, 10, _), N).
%= N = 10.
?- flag(hits, Old, Old + 1).
%= Old = 0.
?- flag(hits, Old, Old * 10), flag(hits, New, New).
%= Old = 1, New = 10.
?- flag(hits, 0, 1).
%= false.
?- flag(f(a), _, done), flag(f(b), X, X).
%= X = done.
?- flag(_, X, 1).
%= error(instantiation_error).
?- set_flag(k, 2.5), get_flag(k, X).
%= X = 2.5.
?- gensym(node, A), gensym(node, B), gensym(edge, C).
%= A = node1, B = node2, C = edge1.
?- reset_gensym(node), gensym(node, A).
%= A = node1.
?- reset_gensym, gensym(edge, A).
%= A = edge1.
?- recordz(k, 1), recordz(k, 2), recorda(k, 0), findall(X, recorded(k, X), L).
%= L = [0,1,2].
?- once(recorded(k, 1, _R)), erase(_R), findall(X, recorded(k, X), L).
%= L = [0,2].
?- recordz(j, f(X,X), _R), instance(_R, T), recorded(K, U, _R).
%= T = f(_G1,_G1), K = j, U = f(_G2,_G2).
?- recorda(p(1), a, _), recorded(p(2), X).
%= X = a.
?- recorded(nothing, X).
%= false.
?- recordz(_, a).
%= error(instantiation_error).
?- erase(foo).
%= error(type_error(db_reference,foo)).
?- forall(recorded(k, _, _R), erase(_R)), recorded(k, X).
%= false.
?- debugging(topic).
%= false.
?- debug(topic), debugging(topic).
%= true.
?- nodebug(topic), debug(topic, "hidden ~w", [1]), debugging(topic).
%= false.
?- assertion(member(X, [1])).
%= true.
?- assertion(1 > 2).
%= error(assertion_error(fail,user:(1>2))).
% Clocks
?- get_time(_T), float(_T), _T > 1.0e9.
%= true.
?- get_time(_A), sleep(0.01), get_time(_B), _B - _A >= 0.009.
%= true.
?- sleep(_).
%= error(instantiation_error).
?- statistics(cputime, _T), float(_T).
%= true.
?- statistics(runtime, [_T,_D]), integer(_T), integer(_D).
%= true.
?- statistics(walltime, [_T,_D]), integer(_T), _D =< _T.
%= true.
?- statistics(inferences, _N), integer(_N).
%= true.
?- statistics(foo, X).
%= error(domain_error(statistics_key,foo)).
?- call_time(X = 1, _T), get_dict(cpu, _T, _S), float(_S).
%= X = 1.
?- stamp_date_time(0, D, 'UTC').
%= D = date(1970,1,1,0,0,0.0,0,'UTC',-).
?- stamp_date_time(86400.5, D, -3600).
%= D = date(1970,1,2,1,0,0.5,-3600,-,-).
?- stamp_date_time(951782400, D, 0).
%= D = date(2000,2,29,0,0,0.0,0,-,-).
?- date_time_stamp(date(2000,13,1,0,0,0,0,-,-), S).
%= S = 978307200.0.
?- date_time_stamp(date(1970,1,2,3,4,5.5,-3600,-,-), S).
%= S = 93845.5.
?- date_time_stamp(foo, S).
%= error(type_error(time,foo)).
?- format_time(atom(A), '%Y-%m-%d %H:%M:%S.%3f', date(2001,2,3,4,5,6.25,0,'UTC',-)).
%= A = '2001-02-03 04:05:06.250'.
?- format_time(atom(A), '%F %T %a %b %j %%', date(2001,2,3,4,5,6,0,'UTC',-)).
%= A = '2001-02-03 04:05:06 Sat Feb 034 %'.
% Random numbers, by what holds of any draw
?- set_random(seed(7)), random(_A), set_random(seed(7)), random(_B), _A == _B.
%= true.
?- set_random(seed(7)), _A is random(1000000), set_random(seed(7)), _A =:= random(1000000).
%= true.
?- set_random(colour(red)).
%= error(domain_error(random_option,colour(red))).
?- random(_X), float(_X), _X > 0, _X < 1.
%= true.
?- random(3, 4, X).
%= X = 3.
?- random(1.0, 2, _X), float(_X), _X >= 1, _X < 2.
%= true.
?- random(3, 3, X).
%= error(domain_error(not_less_than_one,0)).
?- random_between(5, 5, X).
%= X = 5.
?- random_between(3, 1, X).
%= false.
?- random_between(1, a, X).
%= error(type_error(integer,a)).
?- random_member(X, [only]).
%= X = only.
?- random_member(X, []).
%= false.
?- random_select(X, [only], R).
%= X = only, R = [].
?- random_select(x, L, []).
%= L = [x].
?- random_permutation([3,1,2], _P), msort(_P, L).
%= L = [1,2,3].
?- random_permutation(P, [a]).
%= P = [a].
?- random_subseq([a,b,c], _S, _R), append(_S, _R, _L), msort(_L, L).
%= L = [a,b,c].
?- random_numlist(1.0, 1, 3, L).
%= L = [1,2,3].
?- random_perm2(a, a, X, Y).
%= X = a, Y = a.
?- randseq(4, 4, _L), msort(_L, L).
%= L = [1,2,3,4].
?- randset(3, 3, L).
%= L = [1,2,3].
?- randset(5, 3, L).
%= false.
?- maybe(1.0).
%= true.
?- maybe(0.0).
%= false.
?- maybe(3, 3).
%= true.
?- maybe(0, 3).
%= false.
?- ( maybe -> true ; true ).
%= true.
