:- module(lists,
          [ member/2, memberchk/2, append/2, append/3, prefix/2, select/3, selectchk/3,
            select/4, selectchk/4, nextto/3, delete/3, nth0/3, nth1/3, nth0/4, nth1/4,
            last/2, same_length/2, proper_length/2, reverse/2, permutation/2, flatten/2,
            clumped/2, sum_list/2, sumlist/2, max_list/2, min_list/2,
            max_member/2, min_member/2, max_member/3, min_member/3,
            intersection/3, union/3, subset/2, subtract/3
          ]).

%!  member(?Element, ?List)
%   Element is in List. No choice is left after the last element.
member(X, [Y|Ys]) :- member_from(Ys, Y, X).

member_from(_, X, X).
member_from([Y|Ys], _, X) :- member_from(Ys, Y, X).

%!  memberchk(?Element, ?List)
%   Element unifies with an element of List; only the first such element is tried.
memberchk(X, List) :-
    (   List = [Y|Ys]
    ->  (   X = Y
        ->  true
        ;   memberchk(X, Ys)
        )
    ;   List \== [],
        type_error(list, List)
    ).

%!  append(?Front, ?Back, ?Whole)
%   Whole is the elements of Front followed by those of Back.
append([], Ys, Ys).
append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).

%!  append(+Lists, ?Whole)
%   Whole is all of Lists, joined in order.
append(Lists, Whole) :-
    must_be(list, Lists),
    join(Lists, Whole).

join([], []).
join([List|Lists], Whole) :-
    append(List, Rest, Whole),
    join(Lists, Rest).

%!  prefix(?Front, ?Whole)
%   Whole starts with Front.
prefix(Front, Whole) :- append(Front, _, Whole).

%!  select(?Element, ?List, ?Rest)
%   Rest is List without one occurrence of Element.
select(X, [Y|Ys], Rest) :- select_from(Ys, Y, X, Rest).

select_from(Ys, X, X, Ys).
select_from([Next|Ys], Y, X, [Y|Rest]) :- select_from(Ys, Next, X, Rest).

%!  selectchk(?Element, ?List, ?Rest)
%   Rest is List without the first element that unifies with Element.
selectchk(X, [Y|Ys], Rest) :-
    (   X = Y
    ->  Rest = Ys
    ;   Rest = [Y|Kept],
        selectchk(X, Ys, Kept)
    ).

%!  select(?Old, ?OldList, ?New, ?NewList)
%   NewList is OldList with one occurrence of Old replaced by New.
select(Old, [Old|Xs], New, [New|Xs]).
select(Old, [X|Xs], New, [X|Ys]) :- select(Old, Xs, New, Ys).

%!  selectchk(?Old, ?OldList, ?New, ?NewList)
%   The first answer of select/4.
selectchk(Old, Xs, New, Ys) :- select(Old, Xs, New, Ys), !.

%!  nextto(?X, ?Y, ?List)
%   Y comes directly after X in List.
nextto(X, Y, [X,Y|_]).
nextto(X, Y, [_|Zs]) :- nextto(X, Y, Zs).

%!  delete(+List, @Pattern, -Rest)
%   Rest is List without the elements that could unify with Pattern.
delete([], _, []).
delete([X|Xs], Pattern, Rest) :-
    (   X \= Pattern
    ->  Rest = [X|Kept],
        delete(Xs, Pattern, Kept)
    ;   delete(Xs, Pattern, Rest)
    ).

%!  nth0(?Index, ?List, ?Element)
%   Element is at Index in List, counting from 0.
nth0(Index, List, X) :-
    (   integer(Index)
    ->  Index >= 0,
        element_after(Index, List, X)
    ;   var(Index)
    ->  List = [Y|Ys],
        indexed_from(Ys, Y, 0, Index, X)
    ;   type_error(integer, Index)
    ).

%!  nth1(?Index, ?List, ?Element)
%   Element is at Index in List, counting from 1.
nth1(Index, List, X) :-
    (   integer(Index)
    ->  Index > 0,
        Skip is Index - 1,
        element_after(Skip, List, X)
    ;   var(Index)
    ->  List = [Y|Ys],
        indexed_from(Ys, Y, 1, Index, X)
    ;   type_error(integer, Index)
    ).

element_after(Skip, [Y|Ys], X) :-
    (   Skip =:= 0
    ->  X = Y
    ;   Fewer is Skip - 1,
        element_after(Fewer, Ys, X)
    ).

indexed_from(_, X, Index, Index, X).
indexed_from([Y|Ys], _, Here, Index, X) :-
    There is Here + 1,
    indexed_from(Ys, Y, There, Index, X).

%!  nth0(?Index, ?List, ?Element, ?Rest)
%   Element is at Index in List, counting from 0, and Rest holds the other elements.
nth0(Index, List, X, Rest) :- take_nth(0, Index, List, X, Rest).

%!  nth1(?Index, ?List, ?Element, ?Rest)
%   Element is at Index in List, counting from 1, and Rest holds the other elements.
nth1(Index, List, X, Rest) :- take_nth(1, Index, List, X, Rest).

take_nth(Base, Index, List, X, Rest) :-
    (   var(Index)
    ->  take_any(List, Base, Index, X, Rest)
    ;   (   Base =:= 0
        ->  must_be(nonneg, Index)
        ;   must_be(positive_integer, Index)
        ),
        Skip is Index - Base,
        take_after(Skip, List, X, Rest)
    ).

take_any([X|Rest], Index, Index, X, Rest).
take_any([Y|Ys], Here, Index, X, [Y|Rest]) :-
    There is Here + 1,
    take_any(Ys, There, Index, X, Rest).

take_after(Skip, [Y|Ys], X, Rest) :-
    (   Skip =:= 0
    ->  X = Y,
        Rest = Ys
    ;   Rest = [Y|Kept],
        Fewer is Skip - 1,
        take_after(Fewer, Ys, X, Kept)
    ).

%!  last(?List, ?Last)
%   Last is the last element of List.
last([X|Xs], Last) :- last_from(Xs, X, Last).

last_from([], Last, Last).
last_from([X|Xs], _, Last) :- last_from(Xs, X, Last).

%!  same_length(?List1, ?List2)
%   The two lists have the same number of elements.
same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

%!  proper_length(@List, -Length)
%   List is a complete list of Length elements.
proper_length(List, Length) :-
    is_list(List),
    length(List, Count),
    Length = Count.

%!  reverse(?List, ?Reversed)
%   Reversed has the elements of List in the opposite order.
reverse(List, Reversed) :-
    (   is_list(List)
    ->  true
    ;   same_length(List, Reversed)
    ),
    reverse_onto(List, [], Reversed).

reverse_onto([], Reversed, Reversed).
reverse_onto([X|Xs], Done, Reversed) :- reverse_onto(Xs, [X|Done], Reversed).

%!  permutation(?List, ?Permuted)
%   Permuted has the elements of List in some order.
permutation(Xs, Ys) :-
    must_be(list_or_partial_list, Xs),
    must_be(list_or_partial_list, Ys),
    same_length(Xs, Ys),
    permute(Xs, Ys).

permute([], []).
permute([X|Xs], [Y|Ys]) :-
    select_from(Xs, X, Y, Rest),
    permute(Rest, Ys).

%!  flatten(+Nested, -Flat)
%   Flat lists everything in Nested that is not itself a list, from left to right.
flatten(Nested, Flat) :-
    must_be(acyclic, Nested),
    leaves(Nested, Leaves, []),
    Flat = Leaves.

leaves(Term, Leaves, Tail) :-
    (   var(Term)
    ->  Leaves = [Term|Tail]
    ;   Term = [X|Xs]
    ->  leaves(X, Leaves, Middle),
        leaves(Xs, Middle, Tail)
    ;   Term == []
    ->  Leaves = Tail
    ;   Leaves = [Term|Tail]
    ).

%!  clumped(+Items, -Pairs)
%   Pairs has an Item-Count for each run of identical neighbours in Items.
clumped([], []).
clumped([X|Xs], Pairs) :- runs(Xs, X, 1, Pairs).

runs([], X, Count, [X-Count]).
runs([Y|Ys], X, Count, Pairs) :-
    (   X == Y
    ->  More is Count + 1,
        runs(Ys, X, More, Pairs)
    ;   Pairs = [X-Count|Later],
        runs(Ys, Y, 1, Later)
    ).

%!  sum_list(+Numbers, -Sum)
%   Sum is the sum of Numbers.
sum_list(Xs, Sum) :- sum_from(Xs, 0, Sum).

%!  sumlist(+Numbers, -Sum)
%   The older name of sum_list/2.
sumlist(Xs, Sum) :- sum_from(Xs, 0, Sum).

sum_from([], Sum, Sum).
sum_from([X|Xs], Before, Sum) :-
    After is Before + X,
    sum_from(Xs, After, Sum).

%!  max_list(+Numbers, -Max)
%   Max is the largest of Numbers. Fails on the empty list.
max_list([X|Xs], Max) :- max_from(Xs, X, Max).

max_from([], Max, Max).
max_from([X|Xs], Before, Max) :-
    After is max(Before, X),
    max_from(Xs, After, Max).

%!  min_list(+Numbers, -Min)
%   Min is the smallest of Numbers. Fails on the empty list.
min_list([X|Xs], Min) :- min_from(Xs, X, Min).

min_from([], Min, Min).
min_from([X|Xs], Before, Min) :-
    After is min(Before, X),
    min_from(Xs, After, Min).

%!  max_member(-Max, +List)
%   Max is the last element of List in the standard order of terms.
max_member(Max, List) :- max_member(@=<, Max, List).

%!  min_member(-Min, +List)
%   Min is the first element of List in the standard order of terms.
min_member(Min, List) :- min_member(@=<, Min, List).

%!  max_member(:AtMost/2, -Max, +List)
%   Max is the largest element of List, where AtMost compares two elements like `@=<`.
max_member(AtMost, Max, [X|Xs]) :- largest(Xs, AtMost, X, Max).

largest([], _, Max, Max).
largest([X|Xs], AtMost, Best, Max) :-
    (   call(AtMost, X, Best)
    ->  largest(Xs, AtMost, Best, Max)
    ;   largest(Xs, AtMost, X, Max)
    ).

%!  min_member(:AtMost/2, -Min, +List)
%   Min is the smallest element of List, where AtMost compares two elements like `@=<`.
min_member(AtMost, Min, [X|Xs]) :- smallest(Xs, AtMost, X, Min).

smallest([], _, Min, Min).
smallest([X|Xs], AtMost, Best, Min) :-
    (   call(AtMost, Best, X)
    ->  smallest(Xs, AtMost, Best, Min)
    ;   smallest(Xs, AtMost, X, Min)
    ).

%!  intersection(+List1, +List2, -Common)
%   Common has the elements of List1 that unify with an element of List2.
intersection([], _, []).
intersection([X|Xs], Ys, Common) :-
    (   memberchk(X, Ys)
    ->  Common = [X|Rest],
        intersection(Xs, Ys, Rest)
    ;   intersection(Xs, Ys, Common)
    ).

%!  union(+List1, +List2, -Union)
%   Union has the elements of List1 that are not in List2, and then List2.
union([], Ys, Ys).
union([X|Xs], Ys, Union) :-
    (   memberchk(X, Ys)
    ->  union(Xs, Ys, Union)
    ;   Union = [X|Rest],
        union(Xs, Ys, Rest)
    ).

%!  subset(+Part, +Whole)
%   Every element of Part unifies with an element of Whole.
subset([], _).
subset([X|Xs], Ys) :-
    memberchk(X, Ys),
    subset(Xs, Ys).

%!  subtract(+List, +Unwanted, -Rest)
%   Rest has the elements of List that unify with no element of Unwanted.
subtract([], _, []).
subtract([X|Xs], Ys, Rest) :-
    (   memberchk(X, Ys)
    ->  subtract(Xs, Ys, Rest)
    ;   Rest = [X|Kept],
        subtract(Xs, Ys, Kept)
    ).
