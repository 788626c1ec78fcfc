?- member(X, [a,b,c]).
%= X = a ; X = b ; X = c.
?- member(b, [a,b,c]).
%= true ; false.
?- member(x, []).
%= false.
?- member(a, L).
%= L = [a|_G1] ; L = [_G1,a|_G2] ; L = [_G1,_G2,a|_G3] ; L = [_G1,_G2,_G3,a|_G4] ; L = [_G1,_G2,_G3,_G4,a|_G5] ; L = [_G1,_G2,_G3,_G4,_G5,a|_G6] ; L = [_G1,_G2,_G3,_G4,_G5,_G6,a|_G7] ; L = [_G1,_G2,_G3,_G4,_G5,_G6,_G7,a|_G8] ; L = [_G1,_G2,_G3,_G4,_G5,_G6,_G7,_G8,a|_G9] ; L = [_G1,_G2,_G3,_G4,_G5,_G6,_G7,_G8,_G9,a|_G10] ; L = [_G1,_G2,_G3,_G4,_G5,_G6,_G7,_G8,_G9,_G10,a|_G11] ; L = [_G1,_G2,_G3,_G4,_G5,_G6,_G7,_G8,_G9,_G10,_G11,a|_G12] ; ...
?- member(f(X), [f(1),g(2),f(3)]).
%= X = 1 ; X = 3.
?- member(X, [a|b]).
%= X = a.
?- member(1, [1.0]).
%= false.
?- memberchk(X, [a,b]).
%= X = a.
?- memberchk(f(X), [g(1),f(2),f(3)]).
%= X = 2.
?- memberchk(z, [a,b]).
%= false.
?- memberchk(z, [a|T]).
%= T = [z|_G1].
?- memberchk(z, [a|b]).
%= error(type_error(list,b)).
?- memberchk(a, foo).
%= error(type_error(list,foo)).
?- append([1,2], [3], L).
%= L = [1,2,3].
?- append(X, Y, [1,2]).
%= X = [], Y = [1,2] ; X = [1], Y = [2] ; X = [1,2], Y = [] ; false.
?- append(X, [3], [1,2,3]).
%= X = [1,2] ; false.
?- append([1], Y, Z).
%= Z = [1|Y].
?- append(_, [Last], [a,b,c]).
%= Last = c ; false.
?- append([a], b, L).
%= L = [a|b].
?- append(a, [b], L).
%= false.
?- append([[1],[],[2,3]], L).
%= L = [1,2,3].
?- append([], L).
%= L = [].
?- append([A,B], [1]).
%= A = [], B = [1] ; A = [1], B = [] ; false.
?- append(L, [1]).
%= error(instantiation_error).
?- append(foo, L).
%= error(type_error(list,foo)).
?- prefix(P, [1,2]).
%= P = [] ; P = [1] ; P = [1,2] ; false.
?- prefix([2], [1,2]).
%= false.
?- select(X, [a,b,c], R).
%= X = a, R = [b,c] ; X = b, R = [a,c] ; X = c, R = [a,b].
?- select(b, [a,b,c,b], R).
%= R = [a,c,b] ; R = [a,b,c].
?- select(x, L, [a,b]).
%= L = [x,a,b] ; L = [a,x,b] ; L = [a,b,x] ; false.
?- select(X, [], R).
%= false.
?- selectchk(b, [a,b,c,b], R).
%= R = [a,c,b].
?- selectchk(z, [a], R).
%= false.
?- selectchk(X, [a,b], [a]).
%= false.
?- select(b, [a,b,c,b], x, L).
%= L = [a,x,c,b] ; L = [a,b,c,x] ; false.
?- selectchk(b, [a,b,c,b], x, L).
%= L = [a,x,c,b].
?- nextto(X, Y, [1,2,3]).
%= X = 1, Y = 2 ; X = 2, Y = 3 ; false.
?- nextto(3, Y, [1,2,3]).
%= false.
?- delete([a,b,a,c], a, L).
%= L = [b,c].
?- delete([f(1),g(2),f(3)], f(X), L).
%= L = [g(2)].
?- delete([], a, L).
%= L = [].
?- delete([a,b], a, [a,b]).
%= false.
?- nth0(1, [a,b,c], X).
%= X = b.
?- nth0(I, [a,b,a], a).
%= I = 0 ; I = 2.
?- nth0(I, [a,b], X).
%= I = 0, X = a ; I = 1, X = b.
?- nth0(5, [a], X).
%= false.
?- nth0(2, L, x).
%= L = [_G1,_G2,x|_G3].
?- nth0(-1, [a], X).
%= false.
?- nth0(a, [a], X).
%= error(type_error(integer,a)).
?- nth0(1.0, [a,b], X).
%= error(type_error(integer,1.0)).
?- nth1(1, [a,b,c], X).
%= X = a.
?- nth1(0, [a,b,c], X).
%= false.
?- nth1(I, [a,b,c], c).
%= I = 3.
?- nth1(-2, [a], X).
%= false.
?- nth1(9, [1,2,3,4,5,6,7,8,9,10], X).
%= X = 9.
?- nth0(1, [a,b,c], X, R).
%= X = b, R = [a,c].
?- nth0(I, [a,b], X, R).
%= I = 0, X = a, R = [b] ; I = 1, X = b, R = [a] ; false.
?- nth0(1, L, x, [a,b]).
%= L = [a,x,b].
?- nth1(2, [a,b,c], X, R).
%= X = b, R = [a,c].
?- nth1(I, L, x, [a,b]).
%= I = 1, L = [x,a,b] ; I = 2, L = [a,x,b] ; I = 3, L = [a,b,x] ; false.
?- nth1(0, [a], X, R).
%= error(type_error(positive_integer,0)).
?- nth0(-1, [a], X, R).
%= error(type_error(nonneg,-1)).
?- last([1,2,3], X).
%= X = 3.
?- last([], X).
%= false.
?- same_length([a,b], L).
%= L = [_G1,_G2].
?- same_length(L, [a]).
%= L = [_G1].
?- same_length([a], [b,c]).
%= false.
?- proper_length([a,b], N).
%= N = 2.
?- proper_length([a|_], N).
%= false.
?- reverse([1,2,3], L).
%= L = [3,2,1].
?- reverse([], L).
%= L = [].
?- reverse(L, [1,2]).
%= L = [2,1].
?- reverse([1|T], [3,2,1]).
%= T = [2,3].
?- permutation([1,2,3], P).
%= P = [1,2,3] ; P = [1,3,2] ; P = [2,1,3] ; P = [2,3,1] ; P = [3,1,2] ; P = [3,2,1] ; false.
?- permutation(P, [a,b]).
%= P = [a,b] ; P = [b,a] ; false.
?- permutation([1,2], [2,1]).
%= true ; false.
?- permutation([1,2], [1]).
%= false.
?- permutation(foo, P).
%= error(type_error(list,foo)).
?- flatten([a,[b,[c,[]],d],[]], L).
%= L = [a,b,c,d].
?- flatten([a,X,[Y]], L).
%= L = [a,X,Y].
?- flatten(a, L).
%= L = [a].
?- flatten([a|b], L).
%= L = [a,b].
?- flatten([[a]], [[a]]).
%= false.
?- flatten(X, L).
%= L = [X].
?- clumped([a,a,b,a], L).
%= L = [a-2,b-1,a-1].
?- clumped([], L).
%= L = [].
?- sum_list([1,2,3], S).
%= S = 6.
?- sum_list([], S).
%= S = 0.
?- sum_list([1,2.5,1+1], S).
%= S = 5.5.
?- sum_list([a], S).
%= error(type_error(evaluable,a/0)).
?- sum_list([1,_], S).
%= error(instantiation_error).
?- sumlist([10,20], S).
%= S = 30.
?- max_list([1,3,2], M).
%= M = 3.
?- max_list([1,3.0], M).
%= M = 3.0.
?- max_list([], M).
%= false.
?- min_list([4,2,8], M).
%= M = 2.
?- min_list([], M).
%= false.
?- max_member(M, [a,f(x),1,"s"]).
%= M = f(x).
?- max_member(M, []).
%= false.
?- min_member(M, [b,a,2.5,3]).
%= M = 2.5.
?- max_member(=<, M, [1,3,3.0,2]).
%= M = 3.
?- min_member(=<, M, [2,1.0,1,3]).
%= M = 1.0.
?- numlist(1, 5, L).
%= L = [1,2,3,4,5].
?- numlist(2, 2, L).
%= L = [2].
?- numlist(3, 1, L).
%= false.
?- numlist(a, 1, L).
%= error(type_error(integer,a)).
?- numlist(1, _, L).
%= error(instantiation_error).
?- is_set([a,b,1,1.0]).
%= true.
?- is_set([a,b,a]).
%= false.
?- is_set([X,Y]).
%= true.
?- is_set([a|_]).
%= false.
?- list_to_set([b,a,b,1,1.0,a], S).
%= S = [b,a,1,1.0].
?- list_to_set([X,Y,X,f(X),f(X)], S).
%= S = [X,Y,f(X)].
?- list_to_set(foo, S).
%= error(type_error(list,foo)).
?- list_to_set([a|_], S).
%= error(instantiation_error).
?- intersection([1,2,3,2], [2,3,4], L).
%= L = [2,3,2].
?- intersection([], [a], L).
%= L = [].
?- intersection([a], [a], []).
%= false.
?- union([1,2,3], [2,4], L).
%= L = [1,3,2,4].
?- union([], [], L).
%= L = [].
?- subset([b,a], [a,b,c]).
%= true.
?- subset([d], [a]).
%= false.
?- subtract([1,2,3,2], [2], L).
%= L = [1,3].
?- subtract([f(X),g], [f(1)], L).
%= X = 1, L = [g].
?- length([a,b,c], N).
%= N = 3.
?- length([], N).
%= N = 0.
?- length(L, 2).
%= L = [_G1,_G2].
?- length([a|T], 3).
%= T = [_G1,_G2].
?- length([a,b|T], 1).
%= false.
?- length([a|T], N).
%= T = [], N = 1 ; T = [_G1], N = 2 ; T = [_G1,_G2], N = 3 ; T = [_G1,_G2,_G3], N = 4 ; T = [_G1,_G2,_G3,_G4], N = 5 ; T = [_G1,_G2,_G3,_G4,_G5], N = 6 ; T = [_G1,_G2,_G3,_G4,_G5,_G6], N = 7 ; T = [_G1,_G2,_G3,_G4,_G5,_G6,_G7], N = 8 ; T = [_G1,_G2,_G3,_G4,_G5,_G6,_G7,_G8], N = 9 ; T = [_G1,_G2,_G3,_G4,_G5,_G6,_G7,_G8,_G9], N = 10 ; T = [_G1,_G2,_G3,_G4,_G5,_G6,_G7,_G8,_G9,_G10], N = 11 ; T = [_G1,_G2,_G3,_G4,_G5,_G6,_G7,_G8,_G9,_G10,_G11], N = 12 ; ...
?- length([a], 2).
%= false.
?- length(L, -1).
%= error(domain_error(not_less_than_zero,-1)).
?- length([a], -1).
%= error(domain_error(not_less_than_zero,-1)).
?- length(L, a).
%= error(type_error(integer,a)).
?- length(L, 1.0).
%= error(type_error(integer,1.0)).
?- length([a|b], N).
%= error(type_error(list,[a|b])).
?- length(foo, N).
%= error(type_error(list,foo)).
?- length(L, L).
%= false.
?- _L = [a|_L], catch(length(_L, _), error(type_error(T, _), _), true).
%= T = list.
%~ error(representation_error(acyclic_term)).
?- pairs_keys_values(P, [a,b], [1,2]).
%= P = [a-1,b-2].
?- pairs_keys_values([a-1,b-2], K, V).
%= K = [a,b], V = [1,2].
?- pairs_keys_values(P, K, [1]).
%= P = [_G1-1], K = [_G1].
?- pairs_keys([a-1,b-2], K).
%= K = [a,b].
?- pairs_keys(P, [a]).
%= P = [a-_G1].
?- pairs_values([a-1,b-2], V).
%= V = [1,2].
?- pairs_values([a], V).
%= false.
?- group_pairs_by_key([a-1,a-2,b-3,a-4], G).
%= G = [a-[1,2],b-[3],a-[4]].
?- group_pairs_by_key([], G).
%= G = [].
?- transpose_pairs([a-2,b-1,c-2], T).
%= T = [1-b,2-a,2-c].
?- map_list_to_pairs(length, [[a],[],[b,c]], P).
%= P = [1-[a],0-[],2-[b,c]].
