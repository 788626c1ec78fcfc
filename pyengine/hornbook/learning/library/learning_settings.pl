:- module(learning_settings,
          [ set_learning/2, setting_learning/2, fix_sw/1, fix_sw/2, unfix_sw/1, get_sw/2, get_sw/4,
            show_sw/0, show_sw/1, set_prism_flag/2, learn_statistics/2
          ]).
:- use_foreign_library('hornbook.learning.fronts.settings').
:- use_foreign_library('hornbook.learning.fronts.switches').

%!  fix_sw(+Switch, +Probabilities)
%   As set_sw/2, then fix_sw/1.
fix_sw(Switch, Probabilities) :- set_sw(Switch, Probabilities), fix_sw(Switch).

%!  get_sw(?Switch, -State)
%   State is `[Status, Values, Probabilities]`, as in get_sw/4.
get_sw(Switch, [Status, Values, Probabilities]) :- get_sw(Switch, Status, Values, Probabilities).

%!  get_sw(?Switch, -Status, -Values, -Probabilities)
%   A switch's outcomes and their probabilities. Status is `fixed` or `unfixed`.
get_sw(Switch, Status, Values, Probabilities) :-
    (   ground(Switch)
    ->  true
    ;   '$switch_names'(Names),
        member(Switch, Names)
    ),
    '$switch_state'(Switch, Status, Values, Probabilities).

%!  show_sw
%   Write every switch that has been named, with its probabilities.
show_sw :- show_sw(_).

%!  show_sw(?Switch)
%   Write the switches that match.
show_sw(Switch) :-
    forall(get_sw(Switch, Status, Values, Probabilities),
           ( format("Switch ~q: ~w_p:", [Switch, Status]),
             maplist(learning_settings:show_outcome, Values, Probabilities),
             nl )).

show_outcome(Value, Probability) :- format(" ~q (p: ~9f)", [Value, Probability]).
