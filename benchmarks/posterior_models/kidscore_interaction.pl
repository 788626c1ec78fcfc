beta(_, B):normal(B, 0, 10000).
sigma(S):half_cauchy(S, 2.5).
y(I, Y):normal(Y, Mean, S) :-
    row(I, _, Hs, Iq), beta(1, B1), beta(2, B2), beta(3, B3), beta(4, B4), sigma(S),
    Mean is B1 + B2*Hs + B3*Iq + B4*Hs*Iq.
seen :- forall(row(I, Y, _, _), y(I, Y)).
