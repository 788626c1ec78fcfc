% Simple types for lambda terms, found by unification.
top :- forall(between(1, 12, N), (numeral(N, Term), type([], apply(Term, fn(z, var(z))), _))).

numeral(N, fn(f, fn(x, Body))) :- applications(N, Body).
applications(0, var(x)).
applications(N, apply(var(f), Body)) :- N > 0, M is N - 1, applications(M, Body).

type(Known, var(X), Type) :- lookup(Known, X, Type).
type(Known, fn(X, Body), (From -> To)) :- type([X:From|Known], Body, To).
type(Known, apply(F, A), To) :- type(Known, F, (From -> To)), type(Known, A, From).

lookup([Name:Type|Known], X, Found) :- ( Name == X -> Found = Type ; lookup(Known, X, Found) ).
