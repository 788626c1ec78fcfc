% Floating-point arithmetic in a loop.
top :-
    findall(N, (between(0, 11, I), between(0, 11, J), escape(I, J, N)), Counts),
    sum_list(Counts, Total), Total > 0.

escape(I, J, N) :- Re is I / 4.0 - 2.0, Im is J / 4.0 - 1.5, orbit(0.0, 0.0, Re, Im, 0, N).

orbit(X, Y, Re, Im, N0, N) :-
    (   N0 < 40, X * X + Y * Y < 4.0
    ->  X1 is X * X - Y * Y + Re, Y1 is 2.0 * X * Y + Im, N1 is N0 + 1,
        orbit(X1, Y1, Re, Im, N1, N)
    ;   N = N0
    ).
