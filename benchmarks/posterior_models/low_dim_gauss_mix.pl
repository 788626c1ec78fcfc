theta(P):beta(P, 5, 5).
mu(_, M):normal(M, 0, 2).
sigma(_, S):half_normal(S, 2).
component(_Row, K):discrete(K, [1:P, 2:Q]) :- theta(P), Q is 1 - P.
y(I, Y):normal(Y, M, S) :- component(I, K), mu(K, M), sigma(K, S).
seen :- mu(1, A), mu(2, B), A < B, forall(row(I, Y), y(I, Y)).
