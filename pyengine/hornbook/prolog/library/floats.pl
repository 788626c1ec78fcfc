:- module(floats, [float_class/2, float_parts/4, bounded_number/3]).

%!  float_class(+Float, -Class)
%   Class is `nan`, `infinite`, `zero`, `subnormal` or `normal`.
float_class(Float, Class) :-
    must_be(float, Float),
    current_prolog_flag(float_min, Least),
    (   Float =\= Float
    ->  Class = nan
    ;   abs(Float) =:= inf
    ->  Class = infinite
    ;   Float =:= 0
    ->  Class = zero
    ;   abs(Float) < Least
    ->  Class = subnormal
    ;   Class = normal
    ).

%!  float_parts(+Float, -Mantissa, ?Base, -Exponent)
%   Float is `Mantissa * Base^Exponent`, where the size of Mantissa is below 1 and at least 1/Base.
%   Base is 2 unless it is given.
float_parts(Float, Mantissa, Base, Exponent) :-
    must_be(float, Float),
    (   var(Base)
    ->  Base = 2
    ;   must_be(between(2, inf), Base)
    ),
    Guess is floor(log(abs(Float)) / log(Base)) + 1,
    once(( member(Step, [0, 1, -1]),
           Power is Guess + Step,
           Exact is rational(Float) * (1 rdiv Base) ^ max(Power, 0) * Base ^ max(-Power, 0),
           abs(Exact) < 1,
           abs(Exact) * Base >= 1 )),
    Exponent = Power,
    Mantissa is float(Exact).

%!  bounded_number(-Low, -High, +Number)
%   Low and High are the nearest integers around an integer, or floats around another finite Number.
bounded_number(Low, High, Number) :-
    (   integer(Number)
    ->  Low is Number - 1,
        High is Number + 1
    ;   abs(Number) < inf,
        Low is nexttoward(Number, -inf),
        High is nexttoward(Number, inf)
    ).
