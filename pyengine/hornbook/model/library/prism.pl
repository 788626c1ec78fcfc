:- module(prism, [msw/2]).

%!  msw(+Switch, ?Value)
%   Draw Value from a PRISM switch, as values/2 and set_sw/2 declare it. Each call draws afresh
%   unless the setting prism_memoization is true.
msw(Switch, Value) :-
    '$switch'(Switch, Rule, Key, Distribution),
    '$draw'(Rule, Key, Distribution, Value).
