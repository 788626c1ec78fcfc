:- module(solution_sequences,
          [ limit/2, offset/2, call_nth/2, distinct/1, distinct/2, reduced/1, order_by/2,
            group_by/4
          ]).

%!  limit(+Count, :Goal)
%   The first Count answers of Goal.
limit(Count, Goal) :-
    (   Count == infinite
    ->  call(Goal)
    ;   Count > 0,
        call_nth(Goal, Nth),
        (   Nth >= Count
        ->  !
        ;   true
        )
    ).

%!  offset(+Count, :Goal)
%   The answers of Goal after the first Count.
offset(Count, Goal) :-
    (   Count >= 0
    ->  call_nth(Goal, Nth),
        Nth > Count
    ;   domain_error(not_less_than_zero, Count)
    ).

%!  call_nth(:Goal, ?Nth)
%   This is answer number Nth of Goal, counting from 1.
call_nth(Goal, Nth) :-
    (   var(Nth)
    ->  '$tally'(Tally),
        call(Goal),
        '$tally_count'(Tally, Nth)
    ;   must_be(integer, Nth),
        (   Nth < 1
        ->  domain_error(not_less_than_one, Nth)
        ;   call_nth(Goal, Count),
            Count =:= Nth
        ->  true
        )
    ).

%!  distinct(:Goal)
%   The answers of Goal, without repeats.
distinct(Goal) :- distinct(Goal, Goal).

%!  distinct(?Witness, :Goal)
%   The answers of Goal that give Witness a value it has not had before.
distinct(Witness, Goal) :-
    term_variables(Witness, Variables),
    '$tally'(Tally),
    call(Goal),
    '$tally_is_new'(Tally, Variables).

%!  reduced(:Goal)
%   The same as distinct/1.
reduced(Goal) :- distinct(Goal).

%!  order_by(+Keys, :Goal)
%   The answers of Goal, sorted by a list of `asc(X)` and `desc(X)`, the first deciding first.
order_by(Keys, Goal) :-
    must_be(list, Keys),
    (   Keys == []
    ->  domain_error(non_empty_list, Keys)
    ;   maplist(solution_sequences:direction, Keys, Orders, Values)
    ),
    term_variables(Goal, Variables),
    Row =.. [row, Variables|Values],
    findall(Row, Goal, Rows),
    sort_columns(Orders, 2, Rows, Sorted),
    member(Row, Sorted).

direction(Key, Order, Value) :-
    must_be(nonvar, Key),
    (   Key = asc(Value)
    ->  Order = (@=<)
    ;   Key = desc(Value)
    ->  Order = (@>=)
    ;   domain_error(order_specifier, Key)
    ).

% The sort is stable, so the column that decides first is sorted last.
sort_columns([], _, Rows, Rows).
sort_columns([Order|Orders], Column, Rows, Sorted) :-
    Next is Column + 1,
    sort_columns(Orders, Next, Rows, Partly),
    sort(Column, Order, Partly, Sorted).

%!  group_by(+By, +Template, :Goal, -Bag)
%   Bag lists Template for the answers of Goal that share a value of By, once for each value.
group_by(By, Template, Goal, Bag) :-
    term_variables(By, Grouping),
    term_variables(Grouping-Goal, All),
    append(Grouping, Others, All),
    bagof(Template, Others^Goal, Bag).
