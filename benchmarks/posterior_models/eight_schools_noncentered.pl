% Written centred: the engine finds the other form by itself.
mu(M):normal(M, 0, 5).
tau(T):half_cauchy(T, 5).
theta(_, E):normal(E, M, T) :- mu(M), tau(T).
y(J, Y):normal(Y, E, S) :- row(J, _, S), theta(J, E).
seen :- forall(row(J, Y, _), y(J, Y)).
