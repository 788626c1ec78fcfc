:- module(problog,
          [ all/3, all_or_none/3, subquery/2, subquery/3, subquery/5, writenl/1,
            debugprint/1, try_call/1, nocache/2,
            select_uniform/4, select_weighted/4, select_weighted/5
          ]).
:- use_foreign_library('hornbook.model.problog.builtins').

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

%!  subquery(:Goal:apart, -Probability, :Evidence:apart, +Semiring, +Evaluator)
%   As subquery/3. ProbLog's choice of Semiring and Evaluator does not change the Probability.
subquery(Goal, Probability, Literals, _, _) :- subquery(Goal, Probability, Literals).

conjunction([], true).
conjunction([Literal|Literals], (Literal, Rest)) :- conjunction(Literals, Rest).

%!  writenl(+Term)
%   ProbLog's name for writeln/1.
writenl(Term) :- writeln(Term).

%!  debugprint(+Term)
%   Write Term on a line of the error stream. In a ProbLog file it takes any number of terms.
debugprint(Term) :- '$problog_debugprint'([Term]).

%!  try_call(:Goal)
%   Call Goal, or fail if its predicate is not defined.
try_call(Goal) :-
    functor(Goal, Name, Arity),
    '$problog_defined'(Name, Arity),
    call(Goal).

%!  nocache(+Name, +Arity)
%   Accepted for ProbLog's sake: an answer that may change is never remembered here.
nocache(_, _).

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

% What is likeliest given evidence is likeliest together with it; only the probabilities change.
given_evidence(Asked) :-
    Asked =.. [Name, Written|Results],
    '$file_evidence'(Written, Stated),
    '$question'(Written, Stated, Query, Evidence),
    (   Evidence == true
    ->  Goal =.. [Name, Query|Results],
        call(problog:Goal)
    ;   '$chance_of_evidence'(Evidence, Chance),
        jointly(Name, (Query, Evidence), Results, Chance)
    ).

jointly(map, Both, [P, Choices], Chance) :-
    map(Both, Joint, Choices),
    share(Chance, Joint-_, P-_).
jointly(map_bdd_dot_string, Both, [Drawing, Variables, Queried, P, Choices], Chance) :-
    map_bdd_dot_string(Both, Drawing, Variables, Queried, Joint, Choices),
    share(Chance, Joint-_, P-_).
jointly(viterbi, Both, [P, Choices], Chance) :-
    viterbi(Both, Joint, Choices),
    share(Chance, Joint-_, P-_).
jointly(kbest, Both, [K, Proofs], Chance) :-
    kbest(Both, K, Joint),
    shares(Joint, Chance, Proofs).
jointly(kbest, Both, [K, P, Proofs], Chance) :-
    kbest(Both, K, Bound, Joint),
    shares([Bound-_|Joint], Chance, [P-_|Proofs]).

shares([], _, []).
shares([Joint|Joints], Chance, [Share|Shares]) :-
    share(Chance, Joint, Share),
    shares(Joints, Chance, Shares).

share(Chance, Joint-Choices, P-Choices) :- P is min(1.0, Joint / Chance).

% What follows has names too plain to export. Only a ProbLog file's clauses see it.

%!  aggregate(:Function/2, ?Value, ?Group, :Goal, -Result)
%   Result is `(Group, Total)`, where Function makes Total of the Values of each Group in turn.
aggregate(Function, Value, Group, Goal, (Found, Total)) :-
    copy_term(Group-Value-Goal, Key-Item-Asked),
    all_or_none((Key, Item)-Asked, Asked, Solutions),
    pairs_keys(Solutions, Pairs),
    enum_groups(Pairs, Found, Items),
    summary(Function, Items, Total).

summary(Function, Items, Total) :-
    (   memberchk(Function, [sum, avg, min, max, count]), \+ '$problog_defined'(Function, 2)
    ->  usual_summary(Function, Items, Total)
    ;   call(Function, Items, Total)
    ).

usual_summary(sum, Items, Total) :- sum(Items, Total).
usual_summary(avg, Items, Total) :- avg(Items, Total).
usual_summary(min, Items, Total) :- min(Items, Total).
usual_summary(max, Items, Total) :- max(Items, Total).
usual_summary(count, Items, Total) :- length(Items, Total).

sum(Items, Sum) :- sum_list(Items, Sum).
avg(Items, Mean) :- sum_list(Items, Sum), length(Items, Count), Mean is float(Sum) / Count.
min(Items, Least) :- min_list(Items, Least).
max(Items, Greatest) :- max_list(Items, Greatest).

enum_groups(Groups, Values, Group, Members) :-
    zip(Groups, Values, Pairs),
    enum_groups(Pairs, Group, Members).

enum_groups(Pairs, Group, Members) :-
    findall(Key, member((Key, _), Pairs), Keys),
    list_to_set(Keys, Groups),
    member(Group, Groups),
    findall(Value, (member((Key, Value), Pairs), Key == Group), Members).

zip([], [], []).
zip([Left|Lefts], [Right|Rights], [(Left, Right)|Pairs]) :- zip(Lefts, Rights, Pairs).

unzip(Pairs, Lefts, Rights) :- zip(Lefts, Rights, Pairs).

make_list(Length, Item, List) :- findall(Item, between(1, Length, _), List).

sub_list(List, Before, Length, After, Part) :-
    append(Front, Rest, List),
    length(Front, Before),
    append(Part, Back, Rest),
    length(Part, Length),
    length(Back, After).

simple(Term) :- \+ compound(Term).
primitive(Term) :- atomic(Term).

% Of the rules numbered by their first argument, only the first that holds counts.
cut(Goal) :- cut(Goal, _).

cut(Goal, Index) :-
    Goal =.. [Name|Arguments],
    Rule =.. [Name, Number|Arguments],
    findall(Number, clause_as_written(Rule, _), Numbers),
    sort(Numbers, Ordered),
    first_rule(Ordered, Name, Arguments, Index).

first_rule([Number|Later], Name, Arguments, Index) :-
    Rule =.. [Name, Number|Arguments],
    (   call(Rule), Index = Number
    ;   \+ call(Rule), first_rule(Later, Name, Arguments, Index)
    ).

clause_as_written(Head, Body) :- clause_as_written(Head, Body, _).

clause_as_written(Head, Body, Probability) :-
    functor(Head, Name, Arity),
    '$problog_clauses'(Name, Arity, Clauses),
    member((Head :- Stored), Clauses),
    without_choice(Stored, Written, Chance),
    Body = Written,
    Probability = Chance.

without_choice('$choose'(_, _, Chances, Index), true, Chance) :- !, nth0(Index, Chances, Chance).
without_choice((Body, Last), Body, Chance) :-
    nonvar(Last), Last = '$choose'(_, _, _, _), !,
    without_choice(Last, _, Chance).
without_choice(Body, Body, 1.0).
