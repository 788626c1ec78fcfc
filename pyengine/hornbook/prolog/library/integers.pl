:- module(integers, [divmod/4, nth_integer_root_and_remainder/4]).

%!  divmod(+Dividend, +Divisor, -Quotient, -Remainder)
%   Quotient is `Dividend div Divisor`, and Remainder is `Dividend mod Divisor`.
divmod(Dividend, Divisor, Quotient, Remainder) :-
    Quotient is Dividend div Divisor,
    Remainder is Dividend mod Divisor.

%!  nth_integer_root_and_remainder(+N, +Integer, -Root, -Remainder)
%   Root is the Nth root of Integer, rounded towards zero, and Integer is `Root^N + Remainder`.
nth_integer_root_and_remainder(N, Integer, Root, Remainder) :-
    must_be(positive_integer, N),
    must_be(integer, Integer),
    (   Integer =:= 0
    ->  Root = 0
    ;   Integer < 0, N mod 2 =:= 0
    ->  throw(error(evaluation_error(undefined), _))
    ;   Size is abs(Integer),
        TooLarge is 1 << (msb(Size) // N + 1),
        newton(TooLarge, N, Size, Positive),
        Root is sign(Integer) * Positive
    ),
    Remainder is Integer - Root ^ N.

newton(Guess, N, Integer, Root) :-
    Better is ((N - 1) * Guess + Integer // Guess ^ (N - 1)) // N,
    (   Better < Guess
    ->  newton(Better, N, Integer, Root)
    ;   Root = Guess
    ).
