beta(_, B):normal(B, 0, 10000).
sigma(S):uniform(S, 0, 1000).
term(K, X, T) :- beta(K, B), T is B*X.
y(I, Y):normal(Y, Mean, S) :-
    row(I, _, D1, D2, Canopy, Height, Density, Group),
    maplist(term, [1, 2, 3, 4, 5, 6, 7],
            [1, log(D1), log(D2), log(Canopy), log(Height), log(Density), Group], Terms),
    sum_list(Terms, Mean), sigma(S).
seen :- forall(row(I, Weight, _, _, _, _, _, _), (Y is log(Weight), y(I, Y))).
