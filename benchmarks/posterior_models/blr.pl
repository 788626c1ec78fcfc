beta(_, B):normal(B, 0, 10).
sigma(S):half_normal(S, 10).
y(I, Y):normal(Y, Mean, S) :-
    row(I, _, X1, X2, X3, X4, X5),
    beta(1, B1), beta(2, B2), beta(3, B3), beta(4, B4), beta(5, B5), sigma(S),
    Mean is B1*X1 + B2*X2 + B3*X3 + B4*X4 + B5*X5.
seen :- forall(row(I, Y, _, _, _, _, _), y(I, Y)).
