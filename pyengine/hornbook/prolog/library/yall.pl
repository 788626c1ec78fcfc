:- module(yall,
          [ (>>)/2, (>>)/3, (>>)/4, (>>)/5, (>>)/6, (>>)/7, (>>)/8, (>>)/9,
            (/)/2, (/)/3, (/)/4, (/)/5, (/)/6, (/)/7, (/)/8, (/)/9, is_lambda/1
          ]).

%!  >>(+Parameters, :Goal)
%   A lambda, written `[X, Y]>>Goal` or `Free/[X, Y]>>Goal`. Each call works on a fresh copy,
%   apart from the variables in Free.
>>(Parameters, Goal) :- call_lambda(Parameters>>Goal, []).

%!  >>(+Parameters, :Goal/_, ?A1)
%   Call a lambda with 1 argument.
>>(Parameters, Goal, A1) :- call_lambda(Parameters>>Goal, [A1]).

%!  >>(+Parameters, :Goal/_, ?A1, ?A2)
%   Call a lambda with 2 arguments.
>>(Parameters, Goal, A1, A2) :- call_lambda(Parameters>>Goal, [A1, A2]).

%!  >>(+Parameters, :Goal/_, ?A1, ?A2, ?A3)
%   Call a lambda with 3 arguments.
>>(Parameters, Goal, A1, A2, A3) :- call_lambda(Parameters>>Goal, [A1, A2, A3]).

%!  >>(+Parameters, :Goal/_, ?A1, ?A2, ?A3, ?A4)
%   Call a lambda with 4 arguments.
>>(Parameters, Goal, A1, A2, A3, A4) :-
    call_lambda(Parameters>>Goal, [A1, A2, A3, A4]).

%!  >>(+Parameters, :Goal/_, ?A1, ?A2, ?A3, ?A4, ?A5)
%   Call a lambda with 5 arguments.
>>(Parameters, Goal, A1, A2, A3, A4, A5) :-
    call_lambda(Parameters>>Goal, [A1, A2, A3, A4, A5]).

%!  >>(+Parameters, :Goal/_, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6)
%   Call a lambda with 6 arguments.
>>(Parameters, Goal, A1, A2, A3, A4, A5, A6) :-
    call_lambda(Parameters>>Goal, [A1, A2, A3, A4, A5, A6]).

%!  >>(+Parameters, :Goal/_, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6, ?A7)
%   Call a lambda with 7 arguments.
>>(Parameters, Goal, A1, A2, A3, A4, A5, A6, A7) :-
    call_lambda(Parameters>>Goal, [A1, A2, A3, A4, A5, A6, A7]).

%!  /(+Free, :Goal)
%   Call a fresh copy of Goal that shares only the variables in Free.
/(Free, Goal) :- call_lambda((Free/[])>>Goal, []).

%!  /(+Free, :Goal/_, ?A1)
%   Call `Free/Goal` with 1 more argument.
/(Free, Goal, A1) :- call_lambda((Free/[])>>Goal, [A1]).

%!  /(+Free, :Goal/_, ?A1, ?A2)
%   Call `Free/Goal` with 2 more arguments.
/(Free, Goal, A1, A2) :- call_lambda((Free/[])>>Goal, [A1, A2]).

%!  /(+Free, :Goal/_, ?A1, ?A2, ?A3)
%   Call `Free/Goal` with 3 more arguments.
/(Free, Goal, A1, A2, A3) :- call_lambda((Free/[])>>Goal, [A1, A2, A3]).

%!  /(+Free, :Goal/_, ?A1, ?A2, ?A3, ?A4)
%   Call `Free/Goal` with 4 more arguments.
/(Free, Goal, A1, A2, A3, A4) :- call_lambda((Free/[])>>Goal, [A1, A2, A3, A4]).

%!  /(+Free, :Goal/_, ?A1, ?A2, ?A3, ?A4, ?A5)
%   Call `Free/Goal` with 5 more arguments.
/(Free, Goal, A1, A2, A3, A4, A5) :-
    call_lambda((Free/[])>>Goal, [A1, A2, A3, A4, A5]).

%!  /(+Free, :Goal/_, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6)
%   Call `Free/Goal` with 6 more arguments.
/(Free, Goal, A1, A2, A3, A4, A5, A6) :-
    call_lambda((Free/[])>>Goal, [A1, A2, A3, A4, A5, A6]).

%!  /(+Free, :Goal/_, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6, ?A7)
%   Call `Free/Goal` with 7 more arguments.
/(Free, Goal, A1, A2, A3, A4, A5, A6, A7) :-
    call_lambda((Free/[])>>Goal, [A1, A2, A3, A4, A5, A6, A7]).

call_lambda(Lambda, Arguments) :-
    '$lambda'(Lambda, Arguments, Parameters, Values, Goal),
    Parameters = Values,
    call(Goal).

%!  is_lambda(@Term)
%   Term is a lambda with a list of parameters.
is_lambda(Term) :-
    nonvar(Term),
    Term = (Head>>Goal),
    callable(Goal),
    (   subsumes_term(_/_, Head)
    ->  Head = _/Parameters
    ;   Parameters = Head
    ),
    is_list(Parameters).
