% Solutions of library(clpfd), in their order. The constraints that wait are written differently.
:- use_module(library(clpfd)).
all(Xs, Options, Goal, All) :- findall(Xs, (Goal, labeling(Options, Xs)), All).

?- X #= 3 + 4, 2 * Y #= X + 1, Z * Z #= 49, Z #> 0.
%= X = 7, Y = 4, Z = 7.
?- all([X, Y], [], ([X, Y] ins 0..3, X #< Y, X + Y #>= 3, X #\= 0), L).
%= L = [[1,2],[1,3],[2,3]].
?- all([X, Y], [ff, down], (X in 0..3, Y in 1\/5, X #=< Y), L).
%= L = [[3,5],[2,5],[1,5],[0,5],[1,1],[0,1]].
?- all([X, Y], [min], (X in 1..3, Y in 0..2), L).
%= L = [[1,0],[2,0],[3,0],[1,1],[1,2],[2,1],[3,1],[2,2],[3,2]].
?- all([X, Y], [max, bisect], (X in 1..3, Y in -2..2), L).
%= L = [[1,-2],[1,-1],[1,0],[1,1],[1,2],[2,-2],[2,-1],[2,0],[2,1],[2,2],[3,-2],[3,-1],[3,0],[3,1],[3,2]].
?- all([X, Y], [ffc, enum], ([X, Y] ins 1..2, Y #\= _), L).
%= L = [[1,1],[2,1],[1,2],[2,2]].
?- all([X, Y], [max(X - Y), min(X)], [X, Y] ins 1..3, L).
%= L = [[3,1],[2,1],[3,2],[1,1],[2,2],[3,3],[1,2],[2,3],[1,3]].
?- all([X, B], [], (X in 1..4, X #> 2 #<==> B), L).
%= L = [[1,0],[2,0],[3,1],[4,1]].
?- all([P, Q], [], ((P #==> Q) #/\ (P #<== Q) #\/ #\ Q, P #\ Q), L).
%= L = [[1,0]].
?- all([X, B], [], (X in -1..1, 1 // X #= 1 #<==> B), L).
%= L = [[-1,0],[0,0],[1,1]].
?- all([X, Y, Z], [], ([X, Y, Z] ins 1..3, all_different([X, Y, Z]), sum([X, Y], #<, Z + 2)), L).
%= L = [[1,2,3],[2,1,3]].
?- [X, Y] ins 1..2, Z in 1..3, all_distinct([X, Y, Z]), fd_dom(Z, D), label([X]), !.
%= X = 1, Y = 2, Z = 3, D = 3..3.
?- all([X, Y], [], ([X, Y] ins 0..9, scalar_product([3, 5], [X, Y], #=, 30)), L).
%= L = [[0,6],[5,3]].
?- length(Xs, 4), all(Xs, [], circuit(Xs), L).
%= Xs = [_G1,_G2,_G3,_G4], L = [[2,3,4,1],[2,4,1,3],[3,1,4,2],[3,4,2,1],[4,1,2,3],[4,3,1,2]].
?- all([X, Y, Z], [], global_cardinality([X, Y, Z], [1-2, 3-_]), L).
%= L = [[1,1,3],[1,3,1],[3,1,1]].
?- all([X, Y, C], [], global_cardinality([X, Y], [1-1, 2-1], [cost(C, [[1, 5], [2, 9]])]), L).
%= L = [[1,2,10],[2,1,7]].
?- all([I, V], [], (element(I, [4, 7, 4], V), tuples_in([[I, V]], [[1, 4], [2, 4], [2, 7]])), L).
%= L = [[1,4],[2,7]].
?- all([A, B], [], ([A, B] ins 0..2, serialized([A, B], [1, 2])), L).
%= L = [[0,1],[0,2],[1,2],[2,0]].
?- all([A, B], [], ([A, B] ins 0..2, cumulative([task(A, 2, _, 1, a), task(B, 1, _, 1, b)])), L).
%= L = [[0,2],[1,0],[2,0],[2,1]].
?- all([A, B], [], ([A, B] ins 0..1, cumulative([task(A, 2, _, 1, a), task(B, 1, _, 2, b)], [limit(3)])), L).
%= L = [[0,0],[0,1],[1,0],[1,1]].
?- all([X, Y], [], ([X, Y] ins 0..2, disjoint2([r(0, 2, 0, 2), r(X, 1, Y, 1)])), L).
%= L = [[0,2],[1,2],[2,0],[2,1],[2,2]].
?- all([X, Y, Z], [], ([X, Y, Z] ins 1..3, chain([X, Y], #<), lex_chain([[Y, X], [Z, 1]])), L).
%= L = [[1,2,2],[1,2,3],[1,3,3]].
?- length(Xs, 3), all(Xs, [], automaton(Xs, [source(a), sink(b)], [arc(a, 0, a), arc(a, 1, b), arc(b, 1, b)]), L).
%= Xs = [_G1,_G2,_G3], L = [[0,0,1],[0,1,1],[1,1,1]].
?- Xs = [1, 0, 1], automaton(Xs, _, Xs, [source(s), sink(s)], [arc(s, 0, s), arc(s, 1, s, [C + 1])], [C], [0], [N]).
%= Xs = [1,0,1], N = 2.
?- findall(O, (X in 2..4, zcompare(O, X, 3), indomain(X)), L).
%= L = [<,=,>].
?- findall([D, S, I, H, N], (X in 1..9, X #\= 4, X #\= _, fd_var(X), fd_dom(X, D), fd_size(X, S), fd_inf(X, I), fd_sup(X, H), fd_degree(X, N)), L).
%= L = [[1..3\/5..9,8,1,9,1]].
?- X #= a.
%= error(domain_error(clpfd_expression,a)).
?- X in 1..3, X = a.
%= error(type_error(integer,a)).
?- X #> 1, label([X]).
%= error(instantiation_error).
?- labeling([ff, ff], []).
%= error(domain_error(nonrepeating_labeling_options,[ff,ff])).
