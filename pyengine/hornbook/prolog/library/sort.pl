:- module(sort, [predsort/3]).

%!  predsort(:Compare/3, +List, -Sorted)
%   Sort List by Compare(Order, A, B), keeping one of any elements that compare `=`.
predsort(Compare, List, Sorted) :-
    length(List, Count),
    sort_front(Count, Compare, List, _, Result),
    !,
    Sorted = Result.

% Sorted holds the first Count elements of List, and Rest is what follows them.
sort_front(Count, Compare, List, Rest, Sorted) :-
    (   Count > 1
    ->  Half is Count // 2,
        Others is Count - Half,
        sort_front(Half, Compare, List, Middle, Xs),
        sort_front(Others, Compare, Middle, Rest, Ys),
        merge(Xs, Ys, Compare, Sorted)
    ;   Count =:= 1
    ->  List = [X|Rest],
        Sorted = [X]
    ;   Rest = List,
        Sorted = []
    ).

merge(Left, Right, Compare, Merged) :-
    (   Left = [X|Xs],
        Right = [Y|Ys]
    ->  call(Compare, Order, X, Y),
        (   Order = (<)
        ->  Merged = [X|Rest],
            merge(Xs, Right, Compare, Rest)
        ;   Order = (>)
        ->  Merged = [Y|Rest],
            merge(Left, Ys, Compare, Rest)
        ;   Order = (=),
            merge(Left, Ys, Compare, Merged)
        )
    ;   Left == []
    ->  Merged = Right
    ;   Merged = Left
    ).
