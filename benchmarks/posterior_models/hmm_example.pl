move(_From, Shares):dirichlet(Shares, [1, 1]).
mu(1, M):normal(M, 3, 1).
mu(2, M):normal(M, 10, 1).
state(1, S):uniform(S, [1, 2]).
state(T, S):discrete(S, [1:P, 2:Q]) :- T > 1, U is T - 1, state(U, From), move(From, [P, Q]).
y(T, Y):normal(Y, M, 1) :- state(T, S), mu(S, M).
seen :- mu(1, A), mu(2, B), 0 < A, A < B, forall(row(T, Y), y(T, Y)).
