alpha(A):normal(A, 0, 10).
beta(_Lag, B):normal(B, 0, 10).
sigma(S):half_cauchy(S, 2.5).
y(T, Y):normal(Y, Mean, S) :-
    given('K', K), alpha(A), sigma(S),
    aggregate_all(sum(B*Past), (between(1, K, Lag), U is T - Lag, row(U, Past), beta(Lag, B)), Sum),
    Mean is A + Sum.
seen :- given('K', K), forall((row(T, Y), T > K), y(T, Y)).
