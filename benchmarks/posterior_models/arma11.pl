mu(M):normal(M, 0, 10).
phi(P):normal(P, 0, 2).
theta(T):normal(T, 0, 2).
sigma(S):half_cauchy(S, 2.5).
y(_Time, Mean, Y):normal(Y, Mean, S) :- sigma(S).
step(T-Y, Last-Error, Y-Next) :-
    mu(M), phi(P), theta(Theta), Mean is M + P*Last + Theta*Error, y(T, Mean, Y), Next is Y - Mean.
seen :- findall(T-Y, row(T, Y), Series), mu(M), foldl(step, Series, M-0, _).
