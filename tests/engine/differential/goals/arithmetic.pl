compiled(Op, A, B, R) :- ( Op == (+) -> R is A + B ; Op == (*) -> R is A * B ; Op == (/) -> R is A / B ; Op == (//) -> R is A // B ; Op == mod -> R is A mod B ; Op == (>>) -> R is A >> B ; R is A - B ).
less(A, B) :- A < B.

?- X is 1 + 2 * 3 - 4.
%= X = 3.
?- X is 1 + 2.0.
%= X = 3.0.
?- X is -(3).
%= X = -3.
?- X is +(3).
%= X = 3.
?- X is 7 / 2.
%= X = 3.5.
?- X is 6 / 2.
%= X = 3.
?- X is -6 / 4.
%= X = -1.5.
?- X is 6.0 / 2.
%= X = 3.0.
?- X is 1 / 0.
%= error(evaluation_error(zero_divisor)).
?- X is 1 / 0.0.
%= error(evaluation_error(zero_divisor)).
?- X is 0 / 0.
%= error(evaluation_error(zero_divisor)).
?- X is 0.0 / 0.
%= error(evaluation_error(undefined)).
?- X is 7 // 2, Y is -7 // 2, Z is 7 // -2.
%= X = 3, Y = -3, Z = -3.
?- X is 7 div 2, Y is -7 div 2.
%= X = 3, Y = -4.
?- X is 7 mod 3, Y is -7 mod 3, Z is 7 mod -3.
%= X = 1, Y = 2, Z = -2.
?- X is 7 rem 3, Y is -7 rem 3, Z is 7 rem -3.
%= X = 1, Y = -1, Z = 1.
?- X is 1 // 0.
%= error(evaluation_error(zero_divisor)).
?- X is 1 mod 0.
%= error(evaluation_error(zero_divisor)).
?- X is 1 rem 0.
%= error(evaluation_error(zero_divisor)).
?- X is 1.5 // 1.
%= error(type_error(integer,1.5)).
?- X is 1 mod 2.0.
%= error(type_error(integer,2.0)).
?- X is 2 ** 10.
%= X = 1024.
?- X is 2 ** -1.
%= X = 0.5.
?- X is 2 ** 0.5.
%= X = 1.4142135623730951.
?- X is 2.0 ** 3.
%= X = 8.0.
?- X is 0 ** 0.
%= X = 1.
?- X is 0.0 ** 0.
%= X = 1.
%~ X = 1.0.
?- X is -8 ** 0.5.
%= error(evaluation_error(undefined)).
?- X is 2 ^ 100.
%= X = 1267650600228229401496703205376.
?- X is 2 ^ -1.
%= X = 0.5.
?- X is 1 ^ -3, Y is -1 ^ -3.
%= X = 1, Y = -1.
?- X is 0 ^ -1.
%= error(evaluation_error(zero_divisor)).
?- X is 2.0 ^ -1.
%= X = 0.5.
?- X is 9223372036854775807 + 1.
%= X = 9223372036854775808.
?- X is -9223372036854775808 - 1.
%= X = -9223372036854775809.
?- X is 4294967296 * 4294967296.
%= X = 18446744073709551616.
?- X is 10 ^ 30 / 10 ^ 28.
%= X = 100.
?- X is 10 ^ 30 / 3.
%= X = 3.333333333333333e+29.
?- X is 10 ^ 30 mod 7.
%= X = 1.
?- X is 10 ^ 400 * 1.0.
%= error(evaluation_error(float_overflow)).
?- X is 1.0e308 * 10.
%= error(evaluation_error(float_overflow)).
?- X is 1.0e308 + 1.0e308.
%= error(evaluation_error(float_overflow)).
?- X is 1.0e-320 / 1.0e10.
%= X = 0.0.
?- X is 0.1 + 0.2.
%= X = 0.30000000000000004.
?- X is abs(-3), Y is abs(-2.5).
%= X = 3, Y = 2.5.
?- X is sign(-3), Y is sign(2.5), Z is sign(0).
%= X = -1, Y = 1.0, Z = 0.
?- X is sign(-0.0).
%= X = 0.0.
?- X is min(1, 2.0), Y is max(1, 2.0).
%= X = 1, Y = 2.0.
?- X is min(1, 1.0), Y is max(1, 1.0).
%= X = 1.0, Y = 1.0.
?- X is gcd(12, -18), Y is gcd(0, 0).
%= X = 6, Y = 0.
?- X is lcm(4, 6).
%= X = 12.
?- X is msb(1000), Y is lsb(1000), Z is popcount(255).
%= X = 9, Y = 3, Z = 8.
?- X is msb(0).
%= error(domain_error(not_less_than_one,0)).
?- X is succ(3).
%= error(type_error(evaluable,succ/1)).
%~ X = 4.
?- X is plus(1, 2).
%= error(type_error(evaluable,plus/2)).
?- X is trunc(2.7).
%= error(type_error(evaluable,trunc/1)).
%~ X = 2.
?- X is truncate(-2.7), Y is round(2.5), Z is round(-2.5).
%= X = -2, Y = 3, Z = -3.
?- X is integer(2.5), Y is integer(-0.4).
%= X = 3, Y = 0.
?- X is round(0.49999999999999994).
%= X = 0.
?- X is ceiling(2.1), Y is floor(-2.1), Z is ceiling(3).
%= X = 3, Y = -3, Z = 3.
?- X is truncate(1.0e20).
%= X = 100000000000000000000.
?- X is floor(inf).
%= X = 1.0Inf.
?- X is integer(nan).
%= X = 1.5NaN.
?- X is float(3).
%= X = 3.0.
?- X is float_integer_part(-2.5), Y is float_fractional_part(-2.5).
%= X = -2.0, Y = -0.5.
?- X is copysign(2, -0.0).
%= X = -2.
%~ X = -2.0.
?- X is nexttoward(1, 2).
%= X = 1.0000000000000002.
?- X is sqrt(16), Y is sqrt(2).
%= X = 4.0, Y = 1.4142135623730951.
?- X is sqrt(-1).
%= error(evaluation_error(undefined)).
?- X is exp(0), Y is exp(1).
%= X = 1.0, Y = 2.718281828459045.
?- X is exp(1000).
%= error(evaluation_error(float_overflow)).
?- X is log(1), Y is log(e).
%= X = 0.0, Y = 1.0.
?- X is log(0).
%= error(evaluation_error(float_overflow)).
?- X is log(-1).
%= error(evaluation_error(undefined)).
?- X is log(2, 8).
%= error(type_error(evaluable,log/2)).
%~ X = 3.0.
?- X is log2(8), Y is log10(1000).
%= error(type_error(evaluable,log2/1)).
%~ X = 3.0, Y = 3.0.
?- X is sin(0), Y is cos(0), Z is tan(0).
%= X = 0.0, Y = 1.0, Z = 0.0.
?- X is asin(1), Y is acos(1), Z is atan(1).
%= X = 1.5707963267948966, Y = 0.0, Z = 0.7853981633974483.
?- X is asin(2).
%= error(evaluation_error(undefined)).
?- X is atan2(1, -1), Y is atan(1, 1).
%= X = 2.356194490192345, Y = 0.7853981633974483.
?- X is atan2(0, 0).
%= X = 0.0.
?- X is atan2(0.0, 0.0).
%= X = 0.0.
?- X is sinh(0), Y is cosh(0), Z is tanh(0).
%= X = 0.0, Y = 1.0, Z = 0.0.
?- X is asinh(0), Y is acosh(1), Z is atanh(0).
%= X = 0.0, Y = 0.0, Z = 0.0.
?- X is round(1000 * cot(1)), Y is round(1000 * acot(1)).
%= error(type_error(evaluable,cot/1)).
%~ X = 642, Y = 785.
?- X is erf(0), Y is erfc(0).
%= X = 0.0, Y = 1.0.
?- X is round(exp(lgamma(6))).
%= X = 120.
?- X is pi, Y is e.
%= X = 3.141592653589793, Y = 2.718281828459045.
?- X is inf, Y is -inf.
%= X = 1.0Inf, Y = -1.0Inf.
?- X is nan.
%= X = 1.5NaN.
?- X is inf + 1.
%= error(evaluation_error(float_overflow)).
%~ X = 1.0Inf.
?- X is inf - inf.
%= error(evaluation_error(undefined)).
?- X is epsilon.
%= X = 2.220446049250313e-16.
?- X is max_tagged_integer, Y is min_tagged_integer.
%= error(type_error(evaluable,max_tagged_integer/0)).
%~ X = 72057594037927935, Y = -72057594037927936.
?- X is max_integer, Y is min_integer.
%= error(type_error(evaluable,max_integer/0)).
%~ X = 9223372036854775807, Y = -9223372036854775808.
?- _X is random(10), integer(_X), _X >= 0, _X < 10.
%= true.
?- _X is random_float, _X > 0, _X < 1.
%= true.
?- X is random(0).
%= error(domain_error(not_less_than_one,0)).
?- _X is cputime, float(_X).
%= true.
?- _X is realtime, integer(_X).
%= error(type_error(evaluable,realtime/0)).
%~ true.
?- X is 5 /\ 3, Y is 5 \/ 3, Z is 5 xor 3.
%= X = 1, Y = 7, Z = 6.
?- X is \ 5.
%= X = -6.
?- X is 1 << 70, Y is -16 >> 2.
%= X = 1180591620717411303424, Y = -4.
?- X is 1 << -1, Y is 4 >> -1.
%= X = 0, Y = 8.
?- X is 1.0 << 2.
%= error(type_error(integer,1.0)).
?- X is getbit(5, 2).
%= X = 1.
?- X is powm(2, 100, 7).
%= X = 2.
?- X is "a".
%= X = 97.
?- X is [0'a].
%= X = 97.
?- X is [1, 2].
%= error(type_error([],[1,2])).
?- X is "ab".
%= error(type_error([],"ab")).
?- X is [].
%= error(type_error(evaluable,[])).
?- X is foo.
%= error(type_error(evaluable,foo/0)).
?- X is foo(1).
%= error(type_error(evaluable,foo/1)).
?- X is _ + 1.
%= error(instantiation_error).
?- X is a + _.
%= error(instantiation_error).
%~ error(type_error(evaluable,a/0)).
?- 3 is 1 + 2.
%= true.
?- 3.0 is 1 + 2.
%= false.
?- a is 1.
%= false.
?- E = 1 + 2, X is E * E.
%= E = 1+2, X = 9.
?- 1 =:= 1.0.
%= true.
?- 1 =\= 2.
%= true.
?- 1 < 2.5.
%= true.
?- 2 =< 2.
%= true.
?- 3 > 10 ^ 20.
%= false.
?- 2.0 >= 2.
%= true.
?- 9007199254740993 > 9007199254740992.0.
%= false.
%~ true.
?- 10 ^ 400 > 1.0e308.
%= true.
?- nan =:= nan.
%= false.
?- inf > 10 ^ 20.
%= true.
?- 1 < a.
%= error(type_error(evaluable,a/0)).
?- _ < 1.
%= error(instantiation_error).
?- compiled(+, 1, 2.5, R).
%= R = 3.5.
?- compiled(+, 1 + 1, 2, R).
%= R = 4.
?- compiled(+, a, b, R).
%= error(type_error(evaluable,b/0)).
%~ error(type_error(evaluable,a/0)).
?- compiled(+, "a", 1, R).
%= R = 98.
?- compiled(+, f(1), g(2), R).
%= error(type_error(evaluable,g/1)).
%~ error(type_error(evaluable,f/1)).
?- compiled(*, a, 2, R).
%= error(type_error(evaluable,a/0)).
?- compiled(*, 1.0e200, 1.0e200, R).
%= error(evaluation_error(float_overflow)).
?- compiled(/, 4, 2, R).
%= R = 2.
?- compiled(/, 1, 0, R).
%= error(evaluation_error(zero_divisor)).
?- compiled(//, -7, 2, R).
%= R = -3.
?- compiled(mod, 7.0, 2, R).
%= error(type_error(integer,7.0)).
?- compiled(mod, 7, 0, R).
%= error(evaluation_error(zero_divisor)).
?- compiled(>>, 8, -1, R).
%= R = 16.
?- compiled(-, _, 1, R).
%= error(instantiation_error).
?- less(a, b).
%= error(type_error(evaluable,a/0)).
?- less(1 + 1, 3).
%= true.
?- less(f(1), f(2)).
%= error(type_error(evaluable,f/1)).
?- succ(3, X).
%= X = 4.
?- succ(X, 4).
%= X = 3.
?- succ(X, 0).
%= false.
?- succ(3, 5).
%= false.
?- succ(X, Y).
%= error(instantiation_error).
?- succ(a, X).
%= error(type_error(integer,a)).
?- succ(-1, X).
%= error(domain_error(not_less_than_zero,-1)).
?- plus(1, 2, X).
%= X = 3.
?- plus(1, X, 3).
%= X = 2.
?- plus(X, 2, 3).
%= X = 1.
?- plus(X, Y, 3).
%= error(instantiation_error).
?- divmod(-7, 2, Q, R).
%= Q = -4, R = 1.
?- divmod(1, 0, Q, R).
%= error(evaluation_error(zero_divisor)).
?- nth_integer_root_and_remainder(2, 27, Root, Rest).
%= Root = 5, Rest = 2.
?- nth_integer_root_and_remainder(3, -30, Root, Rest).
%= Root = -3, Rest = -3.
?- _N is 10 ^ 40 + 1, nth_integer_root_and_remainder(2, _N, Root, Rest).
%= Root = 100000000000000000000, Rest = 1.
?- X is 1 rdiv 3.
%= X = 1r3.
