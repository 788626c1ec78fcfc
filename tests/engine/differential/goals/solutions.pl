age(ann, 11).
age(bob, 7).
age(cy, 11).
age(dee, 8).
likes(ann, tea, 2).
likes(bob, tea, 1).
likes(ann, jam, 5).
likes(cy, jam, 5).
loose(1, _).
loose(2, _).
loose(3, a).

?- findall(X, member(X, [1,2,3]), L).
%= L = [1,2,3].
?- findall(X, fail, L).
%= L = [].
?- findall(X-Y, member(X, [1,2]), L).
%= L = [1-_G1,2-_G2].
?- findall(X, (member(X, [1,2,3]), !), L).
%= L = [1].
?- findall(X, member(X, [1,2]), [A,B]).
%= A = 1, B = 2.
?- findall(X, member(X, [1,2]), [_]).
%= false.
?- findall(L, (member(N, [1,2]), findall(X, between(1, N, X), L)), Ls).
%= Ls = [[1],[1,2]].
?- findall(X, _, L).
%= error(instantiation_error).
?- findall(X, 4, L).
%= error(type_error(callable,4)).
?- findall(X, (member(X, [1,2]), X > 1, throw(found(X))), L).
%= throw(found(2)).
?- findall(X, member(X, [1,2]), L, Tail).
%= L = [1,2|Tail].
?- findall(X, fail, L, [end]).
%= L = [end].
?- findnsols(2, X, between(1, 5, X), L).
%= L = [1,2] ; L = [3,4] ; L = [5].
?- findnsols(2, X, between(1, 4, X), L).
%= L = [1,2] ; L = [3,4].
?- findnsols(2, X, fail, L).
%= L = [].
?- findnsols(2, X, member(X, [a]), L, T).
%= L = [a|T].
?- forall(member(X, [1,2]), X > 0).
%= true.
?- forall(member(X, [1,2]), X > 1).
%= false.
?- forall(fail, fail).
%= true.
?- forall(member(X, [a,b]), write(X)).
%= "ab" true.
?- forall(member(X, [1,2]), Y = X).
%= true.
?- foreach(member(X, [1,2]), member(X, [2,1,3])).
%= true ; false.
?- foreach(member(X, [1,2]), Y = X).
%= false.
?- foreach(member(X, [1,1]), Y = X).
%= Y = 1.
?- foreach(fail, fail).
%= true.
?- bagof(N, age(N, 11), L).
%= L = [ann,cy].
?- bagof(N, age(N, A), L).
%= A = 7, L = [bob] ; A = 8, L = [dee] ; A = 11, L = [ann,cy].
?- bagof(N, A^age(N, A), L).
%= L = [ann,bob,cy,dee].
?- bagof(N, age(N, 99), L).
%= false.
?- bagof(N, likes(N, F, S), L).
%= F = jam, S = 5, L = [ann,cy] ; F = tea, S = 1, L = [bob] ; F = tea, S = 2, L = [ann].
?- bagof(N, S^likes(N, F, S), L).
%= F = jam, L = [ann,cy] ; F = tea, L = [ann,bob].
?- bagof(N, F^S^likes(N, F, S), L).
%= L = [ann,bob,ann,cy].
?- bagof(N, [F,S]^likes(N, F, S), L).
%= L = [ann,bob,ann,cy].
?- bagof(N, likes(N, _, _), L).
%= L = [ann,cy] ; L = [bob] ; L = [ann].
?- bagof(X, loose(X, Y), L).
%= L = [1,2] ; Y = a, L = [3].
?- bagof(X, (X = Y ; X = Z), L).
%= L = [Y,Z].
?- bagof(X-Y, member(X-Y, [1-a,2-b]), L).
%= L = [1-a,2-b].
?- bagof(X, member(X, [c,a,c]), L).
%= L = [c,a,c].
?- bagof(X, _, L).
%= error(instantiation_error).
?- bagof(X, Y^_, L).
%= error(instantiation_error).
?- bagof(X, 1, L).
%= error(type_error(callable,1)).
?- bagof(N, user:(A^age(N, A)), L).
%= L = [ann,bob,cy,dee].
?- setof(X, member(X, [c,a,c]), L).
%= L = [a,c].
?- setof(A-N, age(N, A), L).
%= L = [7-bob,8-dee,11-ann,11-cy].
?- setof(A, N^age(N, A), [Youngest|_]).
%= Youngest = 7.
?- setof(N, age(N, A), L).
%= A = 7, L = [bob] ; A = 8, L = [dee] ; A = 11, L = [ann,cy].
?- setof(A-Ns, setof(N, age(N, A), Ns), L).
%= L = [7-[bob],8-[dee],11-[ann,cy]].
?- setof(X, fail, L).
%= false.
?- setof(X, member(X, [2,1.0,1,a]), L).
%= L = [1.0,1,2,a].
?- aggregate_all(count, age(_, _), N).
%= N = 4.
?- aggregate_all(count, fail, N).
%= N = 0.
?- aggregate_all(sum(A), age(_, A), S).
%= S = 37.
?- aggregate_all(sum(A * 0.5), age(_, A), S).
%= S = 18.5.
?- aggregate_all(sum(A), fail, S).
%= S = 0.
?- aggregate_all(max(A), age(_, A), M).
%= M = 11.
?- aggregate_all(min(A), age(_, A), M).
%= M = 7.
?- aggregate_all(max(A), fail, M).
%= false.
?- aggregate_all(max(X), member(X, [1+2]), M).
%= M = 3.
?- aggregate_all(max(X), member(X, [a,b]), M).
%= error(type_error(evaluable,a/0)).
?- aggregate_all(max(A, N), age(N, A), M).
%= M = max(11,ann).
?- aggregate_all(min(A, N), age(N, A), M).
%= M = min(7,bob).
?- aggregate_all(max(A, N), fail, M).
%= false.
?- aggregate_all(bag(A), age(_, A), L).
%= L = [11,7,11,8].
?- aggregate_all(set(A), age(_, A), L).
%= L = [7,8,11].
?- aggregate_all(r(count, sum(A), max(A)), age(_, A), R).
%= R = r(4,37,11).
?- aggregate_all(count-bag(A), fail, R).
%= R = 0-[].
?- aggregate_all(foo, true, R).
%= error(domain_error(aggregate_template,foo)).
?- aggregate_all(_, true, R).
%= error(instantiation_error).
?- aggregate_all(count, A, age(_, A), N).
%= N = 3.
?- aggregate_all(sum(S), F, likes(_, F, S), Total).
%= Total = 8.
?- aggregate(count, N^age(N, A), C).
%= A = 7, C = 1 ; A = 8, C = 1 ; A = 11, C = 2.
?- aggregate(sum(S), F^likes(N, F, S), Total).
%= N = ann, Total = 7 ; N = bob, Total = 1 ; N = cy, Total = 5.
?- aggregate(max(S, F), likes(ann, F, S), M).
%= M = max(5,jam).
?- aggregate(count, fail, C).
%= false.
?- aggregate(bag(N), A^age(N, A), L).
%= L = [ann,bob,cy,dee].
?- aggregate(count, F, N^S^likes(N, F, S), C).
%= C = 2.
?- limit(2, member(X, [a,b,c])).
%= X = a ; X = b.
?- limit(5, member(X, [a,b])).
%= X = a ; X = b.
?- limit(0, true).
%= false.
?- limit(3, repeat).
%= true ; true ; true.
?- limit(infinite, member(X, [a,b])).
%= X = a ; X = b.
?- offset(1, member(X, [a,b,c])).
%= X = b ; X = c.
?- offset(0, member(X, [a])).
%= X = a.
?- offset(-1, true).
%= error(domain_error(not_less_than_zero,-1)).
?- limit(2, offset(3, between(1, inf, X))).
%= X = 4 ; X = 5.
?- call_nth(member(X, [a,b]), N).
%= X = a, N = 1 ; X = b, N = 2.
?- call_nth(member(X, [a,b,c]), 2).
%= X = b.
?- call_nth(true, 0).
%= error(domain_error(not_less_than_one,0)).
?- call_nth(true, -1).
%= error(domain_error(not_less_than_one,-1)).
?- distinct(member(X, [a,b,a,1,1.0])).
%= X = a ; X = b ; X = 1 ; X = 1.0.
?- distinct(A, age(N, A)).
%= A = 11, N = ann ; A = 7, N = bob ; A = 8, N = dee.
?- reduced(member(X, [a,a,b])).
%= X = a ; X = b.
?- order_by([asc(A)], age(N, A)).
%= A = 7, N = bob ; A = 8, N = dee ; A = 11, N = ann ; A = 11, N = cy.
?- order_by([desc(A), desc(N)], age(N, A)).
%= A = 11, N = cy ; A = 11, N = ann ; A = 8, N = dee ; A = 7, N = bob.
?- order_by([up(A)], age(N, A)).
%= error(domain_error(order_specifier,up(_G1))).
?- order_by([], true).
%= error(domain_error(non_empty_list,[])).
?- group_by(A, N, age(N, A), L).
%= A = 7, L = [bob] ; A = 8, L = [dee] ; A = 11, L = [ann,cy].
?- group_by(F, N-S, likes(N, F, S), L).
%= F = jam, L = [ann-5,cy-5] ; F = tea, L = [ann-2,bob-1].
