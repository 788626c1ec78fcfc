:- module(prism, [msw/2]).

%!  msw(+Switch, ?Value)
%   Draw Value from a PRISM switch, as values/2 and set_sw/2 declare it. The K-th call along
%   a proof reads the switch's K-th outcome, or with prism_memoization set its only one.
msw(Switch, Value) :-
    '$switch'(Switch, Rule, Key, Distribution),
    '$draw'(Rule, Key, Distribution, Value).
