rho(R):gamma(R, 25, 0.25).
alpha(A):half_normal(A, 2).
sigma(S):half_normal(S, 1).
covariance(I, J, C) :-
    row(I, X, _), row(J, Z, _), rho(R), alpha(A), sigma(S),
    ( I == J -> C is A*A + S ; C is A*A*exp(-0.5*(X - Z)^2/(R*R)) ).
ys(Ys):gaussian(Ys, Zeros, Rows) :-
    findall(0, row(_, _, _), Zeros),
    findall(Row, (row(I, _, _), findall(C, covariance(I, _, C), Row)), Rows).
seen :- findall(Y, row(_, _, Y), Ys), ys(Ys).
