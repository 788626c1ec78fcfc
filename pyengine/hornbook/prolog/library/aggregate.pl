:- module(aggregate, [aggregate_all/3, aggregate_all/4, aggregate/3, aggregate/4, foreach/2]).

%!  aggregate_all(+Summary:local, :Goal:local, -Result)
%   Summarise every answer of Goal. Summary is `count`, `sum(X)`, `max(X)`, `min(X)`,
%   `max(X, Witness)`, `min(X, Witness)`, `bag(X)`, `set(X)`, or a compound of these.
%   A count, sum, maximum or minimum alone keeps no list of the answers.
aggregate_all(Summary, Goal, Result) :-
    nonvar(Summary),
    initial(Summary, _),
    !,
    running_summary(Summary, Goal, Result).
aggregate_all(Summary, Goal, Result) :-
    listed_summary(Summary, Goal, Result).

listed_summary(Summary, Goal, Result) :-
    template(Summary, Template),
    findall(Template, Goal, Values),
    summary(Summary, Values, Result).

% In constant memory. A tally holds one world's value, so the solver over sets of worlds calls
% listed_summary/3 in place of this.
running_summary(Summary, Goal, Result) :-
    initial(Summary, Initial),
    '$tally'(Tally),
    '$tally_set'(Tally, Initial),
    forall(Goal, add_answer(Summary, Tally)),
    '$tally_value'(Tally, Value),
    Value \== none,
    Result = Value.

initial(count, 0).
initial(count(_), 0).
initial(sum(_), 0).
initial(max(_), none).
initial(min(_), none).
initial(max(_, _), none).
initial(min(_, _), none).

add_answer(Summary, Tally) :-
    '$tally_value'(Tally, Before),
    (   changed(Summary, Before, After)
    ->  '$tally_set'(Tally, After)
    ;   true
    ).

changed(count, Before, After) :- After is Before + 1.
changed(count(_), Before, After) :- After is Before + 1.
changed(sum(X), Before, After) :- After is Before + X.
changed(max(X), Before, After) :- ( Before == none -> After is X ; After is max(Before, X) ).
changed(min(X), Before, After) :- ( Before == none -> After is X ; After is min(Before, X) ).
changed(max(X, Witness), Before, max(Value, Witness)) :-
    Value is X,
    ( Before = max(Best, _) -> Value > Best ; true ).
changed(min(X, Witness), Before, min(Value, Witness)) :-
    Value is X,
    ( Before = min(Best, _) -> Value < Best ; true ).

%!  aggregate_all(+Summary:local, ?Distinct:local, :Goal:local, -Result)
%   As aggregate_all/3, counting answers that agree on Distinct once.
aggregate_all(Summary, Distinct, Goal, Result) :-
    template(Summary, Template),
    findall(Distinct-Template, Goal, Answers),
    sort(Answers, Pairs),
    pairs_values(Pairs, Values),
    summary(Summary, Values, Result).

%!  aggregate(+Summary:local, :Goal, -Result)
%   As aggregate_all/3, with a Result for each group of answers that bagof/3 would make.
aggregate(Summary, Goal, Result) :-
    template(Summary, Template),
    bagof(Template, Goal, Values),
    summary(Summary, Values, Result).

%!  aggregate(+Summary:local, ?Distinct:local, :Goal, -Result)
%   As aggregate/3, counting answers that agree on Distinct once.
aggregate(Summary, Distinct, Goal, Result) :-
    template(Summary, Template),
    setof(Distinct-Template, Goal, Pairs),
    pairs_values(Pairs, Values),
    summary(Summary, Values, Result).

% What to collect from each answer.
template(Summary, Template) :-
    (   var(Summary)
    ->  instantiation_error(Summary)
    ;   simple(Summary, Simple)
    ->  Template = Simple
    ;   compound(Summary)
    ->  Summary =.. [_|Parts],
        maplist(aggregate:template, Parts, Template)
    ;   domain_error(aggregate_template, Summary)
    ).

simple(count, 1).
simple(count(X), X).
simple(sum(X), X).
simple(max(X), X).
simple(min(X), X).
simple(max(X, Witness), X-Witness).
simple(min(X, Witness), X-Witness).
simple(bag(X), X).
simple(set(X), X).

summary(Summary, Values, Result) :-
    (   simple(Summary, _)
    ->  simple_summary(Summary, Values, Value)
    ;   Summary =.. [Name|Parts],
        column_summaries(Parts, Values, Results),
        Value =.. [Name|Results]
    ),
    Result = Value.

column_summaries([], _, []).
column_summaries([Summary|Summaries], Rows, [Result|Results]) :-
    first_column(Rows, Values, Rests),
    summary(Summary, Values, Result),
    column_summaries(Summaries, Rests, Results).

first_column([], [], []).
first_column([[X|Rest]|Rows], [X|Xs], [Rest|Rests]) :- first_column(Rows, Xs, Rests).

simple_summary(count, Values, Count) :- length(Values, Count).
simple_summary(count(_), Values, Count) :- length(Values, Count).
simple_summary(sum(_), Values, Sum) :- sum_list(Values, Sum).
simple_summary(max(_), [X|Xs], Max) :- First is X, max_list([First|Xs], Max).
simple_summary(min(_), [X|Xs], Min) :- First is X, min_list([First|Xs], Min).
simple_summary(max(_, _), Pairs, max(X, Witness)) :-
    by_value(Pairs, Evaluated),
    max_member(aggregate:no_greater, X-Witness, Evaluated).
simple_summary(min(_, _), Pairs, min(X, Witness)) :-
    by_value(Pairs, Evaluated),
    min_member(aggregate:no_greater, X-Witness, Evaluated).
simple_summary(bag(_), Values, Values).
simple_summary(set(_), Values, Set) :- sort(Values, Set).

by_value([], []).
by_value([X-Witness|Pairs], [Value-Witness|Evaluated]) :-
    Value is X,
    by_value(Pairs, Evaluated).

no_greater(X-_, Y-_) :- X =< Y.

%!  foreach(:Generator:local, :Goal:local)
%   The conjunction of Goal for each answer of Generator. Unlike forall/2, it keeps bindings.
foreach(Generator, Goal) :-
    term_variables(Generator, Generated),
    term_variables(Generated-Goal, All),
    append(Generated, Shared, All),
    findall(Shared-Goal, Generator, Instances),
    call_each(Instances, Shared).

call_each([], _).
call_each([Shared-Goal|Instances], Shared) :-
    call(Goal),
    call_each(Instances, Shared).
