alpha(A):normal(A, M, S) :- given(pmualpha, M), given(psalpha, S).
beta(B):normal(B, M, S) :- given(pmubeta, M), given(psbeta, S).
sigma(S):uniform(S, 0, 1000).
y(I, Y):normal(Y, Mean, S) :- row(I, X, _), alpha(A), beta(B), sigma(S), Mean is A + B*X.
seen :- forall(row(I, _, Y), y(I, Y)).
