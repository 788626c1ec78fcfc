move(From, Shares):dirichlet(Shares, Alphas) :- given(alpha, Rows), nth1(From, Rows, Alphas).
rate(_Signal, 1, R):normal(R, 0, 1).
rate(_Signal, 2, R):normal(R, 3, 1).
state(1, S):uniform(S, [1, 2]).
state(T, S):discrete(S, [1:P, 2:Q]) :- T > 1, U is T - 1, state(U, From), move(From, [P, Q]).
y(T, Signal, Y):exponential(Y, R) :- state(T, S), rate(Signal, S, R).
ordered(Signal) :- rate(Signal, 1, A), rate(Signal, 2, B), 0 < A, A < B.
seen :- ordered(u), ordered(v), forall(row(T, U, V), (y(T, u, U), y(T, v, V))).
