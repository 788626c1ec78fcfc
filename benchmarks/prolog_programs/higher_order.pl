% Closures through maplist/3, foldl/4 and include/3, on integers and on floats.
top :-
    numlist(1, 300, Ns),
    maplist(scale(0.5), Ns, Xs),
    foldl(add_square, Xs, 0.0, Sum), Sum > 0,
    include(divides(3), Ns, Threes),
    maplist(pair, Threes, Pairs),
    forall(member(K-V, Pairs), V =:= K * K).

scale(Factor, N, X) :- X is Factor * N.
add_square(X, Sum0, Sum) :- Sum is Sum0 + X * X.
divides(D, N) :- N mod D =:= 0.
pair(N, N-Square) :- Square is N * N.
