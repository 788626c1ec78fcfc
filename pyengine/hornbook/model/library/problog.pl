:- module(problog,
          [ all/3, all_or_none/3, subquery/2, subquery/3, writenl/1,
            select_uniform/4, select_weighted/4, select_weighted/5
          ]).

%!  all(+Template, :Goal, -Answers)
%   As findall/3 without duplicates, failing if Goal has no answer.
all(Template, Goal, Answers) :-
    all_or_none(Template, Goal, Answers),
    Answers \== [].

%!  all_or_none(+Template, :Goal, -Answers)
%   As findall/3 without duplicates.
all_or_none(Template, Goal, Answers) :-
    '$findall_united'(Template, Goal, Found),
    list_to_set(Found, Answers).

% Exact inference orders these answers as ProbLog does: by where each first comes in any world.
'$findall_united'(Template, Goal, Found) :- findall(Template, Goal, Found).

%!  subquery(:Goal:apart, -Probability)
%   ProbLog's name for prob/2.
subquery(Goal, Probability) :- prob(Goal, Probability).

%!  subquery(:Goal:apart, -Probability, :Evidence:apart)
%   The probability of Goal, given every literal in the list Evidence.
subquery(Goal, Probability, Literals) :-
    conjunction(Literals, Evidence),
    prob(Goal, Evidence, Probability).

conjunction([], true).
conjunction([Literal|Literals], (Literal, Rest)) :- conjunction(Literals, Rest).

%!  writenl(+Term)
%   ProbLog's name for writeln/1.
writenl(Term) :- writeln(Term).

%!  select_uniform(+Id, +Values, ?Value, -Rest)
%   Choose Value at random from Values, leaving Rest. The same Id and Values make the same choice.
select_uniform(Id, Values, Value, Rest) :-
    findall(1, member(_, Values), Weights),
    select_weighted(Id, Weights, Values, Value, Rest).

%!  select_weighted(+Id, +Pairs, ?Value, -Rest)
%   As select_weighted/5, on a list of `(Weight, Value)` pairs.
select_weighted(Id, Pairs, Value, Rest) :-
    findall(Weight, member((Weight, _), Pairs), Weights),
    findall(Option, member((_, Option), Pairs), Values),
    select_weighted(Id, Weights, Values, Value, Rest).

%!  select_weighted(+Id, +Weights, +Values, ?Value, -Rest)
%   Choose Value from Values in proportion to Weights, leaving Rest. The same Id, Weights and
%   Values make the same choice.
select_weighted(Id, Weights, Values, Value, Rest) :-
    sum_list(Weights, Total),
    Total > 0,
    findall(Position:Weight/Total, nth0(Position, Weights, Weight), Shares),
    '$library_rule'(Rule),
    '$draw'(Rule, [select(Id, Weights, Values)], discrete(Shares), Chosen),
    nth0(Chosen, Values, Value, Rest).
