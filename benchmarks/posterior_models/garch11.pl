mu(M):normal(M, 0, 1000).
alpha0(A):uniform(A, 0, 100).
alpha1(A):uniform(A, 0, 1).
beta1(B):uniform(B, 0, 1).
y(_Time, Variance, Y):gaussian(Y, M, Variance) :- mu(M).
step(T-Y, Variance, Next) :-
    y(T, Variance, Y), mu(M), alpha0(A0), alpha1(A1), beta1(B1),
    Next is A0 + A1*(Y - M)^2 + B1*Variance.
seen :-
    alpha1(A1), beta1(B1), A1 + B1 < 1,
    findall(T-Y, row(T, Y), Series), given(sigma1, S), First is S*S, foldl(step, Series, First, _).
