beta(_, B):normal(B, 0, 10000).
sigma(S):uniform(S, 0, 1000).
age_effect(1, 0).
age_effect(Age, B) :- Age > 1, K is Age + 2, beta(K, B).
y(I, Y):normal(Y, Mean, S) :-
    row(I, _, Ideology, Race, Age, Education, Gender, Income),
    beta(1, B1), beta(2, B2), beta(3, B3), beta(7, B7), beta(8, B8), beta(9, B9),
    age_effect(Age, A), sigma(S),
    Mean is B1 + B2*Ideology + B3*Race + A + B7*Education + B8*Gender + B9*Income.
seen :- forall(row(I, Y, _, _, _, _, _, _), y(I, Y)).
