:- module(ordsets,
          [ is_ordset/1, list_to_ord_set/2, ord_empty/1, ord_memberchk/2, ord_add_element/3,
            ord_del_element/3, ord_selectchk/3, ord_seteq/2, ord_subset/2, ord_disjoint/2,
            ord_intersect/2, ord_intersect/3, ord_intersection/2, ord_intersection/3,
            ord_intersection/4, ord_subtract/3, ord_symdiff/3, ord_union/2, ord_union/3,
            ord_union/4
          ]).

%!  is_ordset(@Term)
%   Term is an ordered set: a list in the standard order of terms, without duplicates.
is_ordset(Term) :-
    is_list(Term),
    sort(Term, Sorted),
    Sorted == Term.

%!  list_to_ord_set(+List, -Set)
%   Set is the ordered set of the elements of List.
list_to_ord_set(List, Set) :- sort(List, Set).

%!  ord_empty(?Set)
%   Set is the empty ordered set.
ord_empty([]).

%!  ord_memberchk(@Element, +Set)
%   Element is identical to a member of Set.
ord_memberchk(X, [Y|Ys]) :-
    compare(Order, X, Y),
    (   Order == (>)
    ->  ord_memberchk(X, Ys)
    ;   Order == (=)
    ).

%!  ord_add_element(+Set, +Element, -Larger)
%   Larger is Set with Element in it.
ord_add_element(Set, X, Larger) :- ord_union(Set, [X], Larger).

%!  ord_del_element(+Set, +Element, -Smaller)
%   Smaller is Set without Element.
ord_del_element(Set, X, Smaller) :- ord_subtract(Set, [X], Smaller).

%!  ord_selectchk(+Element, +Set, -Smaller)
%   Element is in Set, and Smaller holds the other members.
ord_selectchk(X, Set, Smaller) :-
    ord_memberchk(X, Set),
    ord_del_element(Set, X, Smaller).

%!  ord_seteq(+Set1, +Set2)
%   The two sets have identical members.
ord_seteq(Xs, Ys) :- Xs == Ys.

%!  ord_subset(+Part, +Whole)
%   Every member of Part is in Whole.
ord_subset([], _).
ord_subset([X|Xs], [Y|Ys]) :-
    compare(Order, X, Y),
    (   Order == (=)
    ->  ord_subset(Xs, Ys)
    ;   Order == (>),
        ord_subset([X|Xs], Ys)
    ).

%!  ord_disjoint(+Set1, +Set2)
%   The two sets share no member.
ord_disjoint(Xs, Ys) :- \+ ord_intersect(Xs, Ys).

%!  ord_intersect(+Set1, +Set2)
%   The two sets share a member.
ord_intersect([X|Xs], [Y|Ys]) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  ord_intersect(Xs, [Y|Ys])
    ;   Order == (>)
    ->  ord_intersect([X|Xs], Ys)
    ;   true
    ).

%!  ord_intersect(+Set1, +Set2, -Common)
%   The older name of ord_intersection/3.
ord_intersect(Xs, Ys, Common) :- ord_intersection(Xs, Ys, Common).

%!  ord_intersection(+Sets, -Common)
%   Common holds what is in every one of Sets.
ord_intersection([Set|Sets], Common) :- foldl(ordsets:ord_intersection, Sets, Set, Common).

%!  ord_intersection(+Set1, +Set2, -Common)
%   Common holds what is in both sets.
ord_intersection(Left, Right, Common) :-
    (   Left = [X|Xs],
        Right = [Y|Ys]
    ->  compare(Order, X, Y),
        (   Order == (<)
        ->  ord_intersection(Xs, Right, Common)
        ;   Order == (>)
        ->  ord_intersection(Left, Ys, Common)
        ;   Common = [X|Rest],
            ord_intersection(Xs, Ys, Rest)
        )
    ;   Common = []
    ).

%!  ord_intersection(+Set1, +Set2, -Common, -Others)
%   Common holds what is in both sets, and Others the rest of Set2.
ord_intersection(Xs, Ys, Common, Others) :-
    ord_intersection(Xs, Ys, Common),
    ord_subtract(Ys, Xs, Others).

%!  ord_subtract(+Set, +Unwanted, -Rest)
%   Rest holds the members of Set that are not in Unwanted.
ord_subtract(Left, Right, Difference) :-
    (   Left = [X|Xs],
        Right = [Y|Ys]
    ->  compare(Order, X, Y),
        (   Order == (<)
        ->  Difference = [X|Rest],
            ord_subtract(Xs, Right, Rest)
        ;   Order == (>)
        ->  ord_subtract(Left, Ys, Difference)
        ;   ord_subtract(Xs, Ys, Difference)
        )
    ;   Difference = Left
    ).

%!  ord_symdiff(+Set1, +Set2, -Difference)
%   Difference holds what is in just one of the two sets.
ord_symdiff(Xs, Ys, Difference) :-
    ord_subtract(Xs, Ys, OnlyXs),
    ord_subtract(Ys, Xs, OnlyYs),
    ord_union(OnlyXs, OnlyYs, Difference).

%!  ord_union(+Sets, -Union)
%   Union holds what is in any of Sets.
ord_union(Sets, Union) :-
    append(Sets, All),
    sort(All, Union).

%!  ord_union(+Set1, +Set2, -Union)
%   Union holds what is in either set.
ord_union(Left, Right, Union) :-
    (   Left = [X|Xs],
        Right = [Y|Ys]
    ->  compare(Order, X, Y),
        (   Order == (<)
        ->  Union = [X|Rest],
            ord_union(Xs, Right, Rest)
        ;   Order == (>)
        ->  Union = [Y|Rest],
            ord_union(Left, Ys, Rest)
        ;   Union = [X|Rest],
            ord_union(Xs, Ys, Rest)
        )
    ;   Left == []
    ->  Union = Right
    ;   Right == [],
        Union = Left
    ).

%!  ord_union(+Set1, +Set2, -Union, -New)
%   Union holds what is in either set, and New what is only in Set2.
ord_union(Xs, Ys, Union, New) :-
    ord_union(Xs, Ys, Union),
    ord_subtract(Ys, Xs, New).
