:- module(random,
          [ maybe/0, maybe/1, maybe/2, random_select/3, random_permutation/2, random_subseq/3,
            random_numlist/4, random_perm2/4, randset/3
          ]).

%!  maybe
%   Succeed half of the time.
maybe :- maybe(0.5).

%!  maybe(+Probability)
%   Succeed with this Probability.
maybe(Probability) :-
    must_be(between(0.0, 1.0), Probability),
    random(X),
    X < Probability.

%!  maybe(+K, +N)
%   Succeed K times out of N.
maybe(K, N) :-
    (   integer(K), integer(N), 0 =< K, K =< N
    ->  random(N) < K
    ;   must_be(nonneg, K),
        must_be(nonneg, N),
        domain_error(not_less_than_zero, N-K)
    ).

%!  random_select(?Element, ?List, ?Rest)
%   Element is at a random position in List, and Rest holds the other elements.
random_select(X, List, Rest) :-
    (   is_list(List)
    ->  length(List, Count)
    ;   must_be(list, Rest),
        length([X|Rest], Count)
    ),
    random_between(1, Count, Index),
    nth1(Index, List, X, Rest).

%!  random_permutation(?List, ?Shuffled)
%   Shuffled has the elements of List in a random order.
random_permutation(List, Shuffled) :-
    (   \+ is_list(List), is_list(Shuffled)
    ->  '$shuffle'(Shuffled, List)
    ;   '$shuffle'(List, Shuffled)
    ).

%!  random_subseq(+List, -Chosen, -Rest)
%   Each element of List goes to Chosen or to Rest, on the toss of a coin.
random_subseq(List, Chosen, Rest) :- partition(random:toss(0.5), List, Chosen, Rest).

%!  random_numlist(+Probability, +Low, +High, -List)
%   List holds each integer from Low to High with this Probability.
random_numlist(Probability, Low, High, List) :-
    findall(X, (between(Low, High, X), maybe(Probability)), List).

toss(Probability, _) :- maybe(Probability).

%!  random_perm2(?A, ?B, ?X, ?Y)
%   X and Y are A and B in a random order.
random_perm2(A, B, X, Y) :-
    (   maybe
    ->  X-Y = A-B
    ;   X-Y = B-A
    ).

%!  randset(+Count, +Max, -Set)
%   Set is an ordered set of Count random integers from 1 to Max.
randset(Count, Max, Set) :-
    randseq(Count, Max, List),
    sort(List, Set).
