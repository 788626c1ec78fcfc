% Rationals, digit groups, and the flags and predicates of IEEE 754.
with_flag(Flag, Value, Goal) :-
    current_prolog_flag(Flag, Old),
    setup_call_cleanup(set_prolog_flag(Flag, Value), once(Goal), set_prolog_flag(Flag, Old)).
half(1r2).
twice(X, Y) :- Y is X + X.

?- X is 1 000 000 + 1_000, Y = -12 345.
%= X = 1001000, Y = -12345.
?- atom_to_term('1 00', X, _).
%= X = 100.
%~ error(syntax_error(operator_expected)).
?- X is 1r3 + 1r6, Y is X * 2, Z is X - 0.25, W = 4r2, V = -3r6.
%= X = 1r2, Y = 1, Z = 0.25, W = 2, V = -1r2.
?- X is 2 rdiv 4, Y is 1r3 / 2, Z is 2 / 1r3, W is -(1r3), V is abs(-1r3).
%= X = 1r2, Y = 1r6, Z = 6, W = -1r3, V = 1r3.
?- X is 1 rdiv 0.
%= error(evaluation_error(zero_divisor)).
?- X is 0.5 rdiv 2.
%= error(type_error(rational,0.5)).
?- X is 2r3 ** 2, Y is 2r3 ^ -2, Z is 8 ^ 1r3, W is 4r9 ** 3r2, V is 2 ** 1r2.
%= X = 4r9, Y = 9r4, Z = 2, W = 8r27, V = 1.4142135623730951.
?- X is floor(-7r2), Y is round(7r2), Z is truncate(-7r2), W is sign(-1r2), V is ceiling(1r3).
%= X = -4, Y = 4, Z = -3, W = -1, V = 1.
?- X is float_integer_part(7r2), Y is float_fractional_part(7r2), Z is sqrt(1r4).
%= X = 3, Y = 1r2, Z = 0.5.
?- X is rational(0.25), Y is rationalize(0.1), Z is rationalize(-3.14), W is rationalize(2.0).
%= X = 1r4, Y = 1r10, Z = -157r50, W = 2.
?- X is numerator(2r6), Y is denominator(2r6), Z is max(1r2, 0.4), W is min(1r2, 1).
%= X = 1, Y = 3, Z = 1r2, W = 1r2.
?- X is 1r2 mod 2.
%= error(type_error(integer,1r2)).
?- rational(1r3), number(1r3), atomic(1r3), \+ integer(1r3), \+ float(1r3), \+ atom(1r3).
%= true.
?- rational(-2r6, N, D), rational(5, A, B), \+ rational(0.5, _, _).
%= N = -1, D = 3, A = 5, B = 1.
?- 1r2 =:= 0.5, 1r2 \== 0.5, 1r2 \= 0.5, 1r2 = 2r4, 1r3 < 1r2.
%= true.
?- msort([2, 1r3, 1, 1.0, 3r2, 0.5, 1r2, a], L).
%= L = [1r3,0.5,1r2,1.0,1,3r2,2,a].
?- half(X), twice(X, Y), half(2r4), \+ half(0.5).
%= X = 1r2, Y = 1.
?- atom_length(1r3, N), atom_number('2r4', X), number_codes(Y, "-1r3").
%= N = 3, X = 1r2, Y = -1r3.
?- format("~4f ~2e ~w ~q", [2r3, 1r8, 1 - -1r2, -(1r2)]).
%= "0.6667 1.25e-01 1- -1r2 - 1r2" true.
?- sum_list([1r2, 1r3, 1r6], X), max_list([1r2, 2r3], Y), must_be(rational, 1r2).
%= X = 1, Y = 2r3.
?- aggregate_all(sum(X), member(X, [1r2, 1r2]), S), aggregate_all(max(X), member(X, [1r2, 1r3]), M).
%= S = 1, M = 1r2.
?- with_flag(prefer_rationals, true, (X is 1 / 3, Y is 2 ** -2, Z is 4 / 2, W is 1 / 4.0)).
%= X = 1r3, Y = 1r4, Z = 2, W = 0.25.
?- with_flag(float_overflow, infinity, (X is 1e308 * 10, Y is -10.0 ** 309, Z is exp(1000))).
%= X = 1.0Inf, Y = -1.0Inf, Z = 1.0Inf.
?- with_flag(float_overflow, infinity, (X is (-10.0) ** 309, Y is sinh(-1000), Z is float(-(10 ^ 400)))).
%= X = -1.0Inf, Y = -1.0Inf, Z = -1.0Inf.
?- with_flag(float_zero_div, infinity, (X is 1 / 0.0, Y is -1 / 0.0, Z is 1 / -0.0, W is 0.0 ** -1)).
%= X = 1.0Inf, Y = -1.0Inf, Z = -1.0Inf, W = 1.0Inf.
?- with_flag(float_undefined, nan, (X is sqrt(-1), Y is 0 / 0.0, Z is inf - inf)).
%= X = 1.5NaN, Y = 1.5NaN, Z = 1.5NaN.
?- X is 1e308 * 10.
%= error(evaluation_error(float_overflow)).
?- Inf is inf, Nan is nan, maplist(float_class, [1.0, -0.0, 1.0e-310, Inf, Nan], Classes).
%= Inf = 1.0Inf, Nan = 1.5NaN, Classes = [normal,zero,subnormal,infinite,nan].
?- float_class(1, Class).
%= error(type_error(float,1)).
?- float_parts(12.0, M, B, E), float_parts(-0.1, N, 2, F).
%= M = 0.75, B = 2, E = 4, N = -0.8, F = -3.
?- bounded_number(A, B, 1), bounded_number(C, D, 1.0), bounded_number(E, F, 3r2).
%= A = 0, B = 2, C = 0.9999999999999999, D = 1.0000000000000002, E = 1.4999999999999998, F = 1.5000000000000002.
