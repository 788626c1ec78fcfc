:- module(bags, [bagof/3, setof/3, (^)/2, findnsols/4, findnsols/5]).

%!  bagof(+Template:local, :Goal, -Bag)
%   Bag lists Template for each answer of Goal, once for each binding of the variables that
%   are neither in Template nor marked as in `X^Goal`. Fails if Goal has no answer.
bagof(Template, Quantified, Bag) :-
    '$free_variables'(Template, Quantified, Goal, Free),
    must_be(list_or_partial_list, Bag),
    (   Free == []
    ->  findall(Template, Goal, Answers),
        Answers \== [],
        Bag = Answers
    ;   findall(Free-Template, Goal, Pairs),
        '$bags'(Pairs, Bags),
        member(Free-Bag, Bags)
    ).

%!  setof(+Template:local, :Goal, -Set)
%   As bagof/3, with the answers sorted and duplicates removed.
setof(Template, Goal, Set) :-
    must_be(list_or_partial_list, Set),
    bagof(Template, Goal, Bag),
    sort(Bag, Set).

%!  ^(?Variables:local, :Goal)
%   Call Goal. Inside bagof/3 and setof/3, do not group the answers by Variables.
_ ^ Goal :- call(Goal).

%!  findnsols(+Count, @Template:local, :Goal:local, -Chunk)
%   As findall/3, giving Count answers at a time and the next Count on backtracking.
findnsols(Count, Template, Goal, Chunk) :- findnsols(Count, Template, Goal, Chunk, []).

%!  findnsols(+Count, @Template:local, :Goal:local, -Chunk, ?Tail)
%   As findnsols/4, with each chunk ending in Tail.
findnsols(Count, Template, Goal, Chunk, Tail) :-
    must_be(nonneg, Count),
    copy_term(Template-Goal, Answer-Search),
    '$tally'(Tally),
    (   Count > 0,
        call_cleanup(Search, Finished = true),
        '$tally_keep'(Tally, Answer, Kept),
        (   Finished == true
        ->  !
        ;   Kept =:= Count
        )
    ;   true
    ),
    '$tally_take'(Tally, Tail, Answers),
    Chunk = Answers.
