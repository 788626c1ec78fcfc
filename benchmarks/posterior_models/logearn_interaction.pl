beta(_, B):normal(B, 0, 10000).
sigma(S):uniform(S, 0, 1000).
y(I, Y):normal(Y, Mean, S) :-
    row(I, _, Height, Male), beta(1, B1), beta(2, B2), beta(3, B3), beta(4, B4), sigma(S),
    Mean is B1 + B2*Height + B3*Male + B4*Height*Male.
seen :- forall(row(I, Earnings, _, _), (Y is log(Earnings), y(I, Y))).
