:- module(apply,
          [ maplist/2, maplist/3, maplist/4, maplist/5, maplist/6, maplist/7,
            foldl/4, foldl/5, foldl/6, foldl/7, scanl/4, scanl/5, scanl/6,
            include/3, exclude/3, partition/4, partition/5, convlist/3, apply/2
          ]).

% Each worker takes its list first, so that the first argument picks the clause.

%!  maplist(:Goal/1, ?List)
%   Goal holds for every element of List.
maplist(Goal, As) :- map(As, Goal).

map([], _).
map([A|As], Goal) :-
    call(Goal, A),
    map(As, Goal).

%!  maplist(:Goal/2, ?List1, ?List2)
%   Goal holds for the elements at each position of two lists of one length.
maplist(Goal, As, Bs) :- map(As, Bs, Goal).

map([], [], _).
map([A|As], [B|Bs], Goal) :-
    call(Goal, A, B),
    map(As, Bs, Goal).

%!  maplist(:Goal/3, ?List1, ?List2, ?List3)
%   Goal holds for the elements at each position of three lists of one length.
maplist(Goal, As, Bs, Cs) :- map(As, Bs, Cs, Goal).

map([], [], [], _).
map([A|As], [B|Bs], [C|Cs], Goal) :-
    call(Goal, A, B, C),
    map(As, Bs, Cs, Goal).

%!  maplist(:Goal/4, ?List1, ?List2, ?List3, ?List4)
%   Goal holds for the elements at each position of four lists of one length.
maplist(Goal, As, Bs, Cs, Ds) :- map(As, Bs, Cs, Ds, Goal).

map([], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], Goal) :-
    call(Goal, A, B, C, D),
    map(As, Bs, Cs, Ds, Goal).

%!  maplist(:Goal/5, ?List1, ?List2, ?List3, ?List4, ?List5)
%   Goal holds for the elements at each position of five lists of one length.
maplist(Goal, As, Bs, Cs, Ds, Es) :- map(As, Bs, Cs, Ds, Es, Goal).

map([], [], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], Goal) :-
    call(Goal, A, B, C, D, E),
    map(As, Bs, Cs, Ds, Es, Goal).

%!  maplist(:Goal/6, ?List1, ?List2, ?List3, ?List4, ?List5, ?List6)
%   Goal holds for the elements at each position of six lists of one length.
maplist(Goal, As, Bs, Cs, Ds, Es, Fs) :- map(As, Bs, Cs, Ds, Es, Fs, Goal).

map([], [], [], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], [F|Fs], Goal) :-
    call(Goal, A, B, C, D, E, F),
    map(As, Bs, Cs, Ds, Es, Fs, Goal).

%!  foldl(:Goal/3, ?List, +Start, -End)
%   Carry a value from Start to End by calling Goal(Element, Before, After) along List.
foldl(Goal, As, Start, End) :- fold(As, Goal, Start, End).

fold([], _, End, End).
fold([A|As], Goal, Before, End) :-
    call(Goal, A, Before, After),
    fold(As, Goal, After, End).

%!  foldl(:Goal/4, ?List1, ?List2, +Start, -End)
%   As foldl/4, along two lists of one length.
foldl(Goal, As, Bs, Start, End) :- fold(As, Bs, Goal, Start, End).

fold([], [], _, End, End).
fold([A|As], [B|Bs], Goal, Before, End) :-
    call(Goal, A, B, Before, After),
    fold(As, Bs, Goal, After, End).

%!  foldl(:Goal/5, ?List1, ?List2, ?List3, +Start, -End)
%   As foldl/4, along three lists of one length.
foldl(Goal, As, Bs, Cs, Start, End) :- fold(As, Bs, Cs, Goal, Start, End).

fold([], [], [], _, End, End).
fold([A|As], [B|Bs], [C|Cs], Goal, Before, End) :-
    call(Goal, A, B, C, Before, After),
    fold(As, Bs, Cs, Goal, After, End).

%!  foldl(:Goal/6, ?List1, ?List2, ?List3, ?List4, +Start, -End)
%   As foldl/4, along four lists of one length.
foldl(Goal, As, Bs, Cs, Ds, Start, End) :- fold(As, Bs, Cs, Ds, Goal, Start, End).

fold([], [], [], [], _, End, End).
fold([A|As], [B|Bs], [C|Cs], [D|Ds], Goal, Before, End) :-
    call(Goal, A, B, C, D, Before, After),
    fold(As, Bs, Cs, Ds, Goal, After, End).

%!  scanl(:Goal/3, ?List, +Start, -Values)
%   As foldl/4, but Values lists Start and every value after it.
scanl(Goal, As, Start, [Start|Values]) :- scan(As, Goal, Start, Values).

scan([], _, _, []).
scan([A|As], Goal, Before, [After|Values]) :-
    call(Goal, A, Before, After),
    scan(As, Goal, After, Values).

%!  scanl(:Goal/4, ?List1, ?List2, +Start, -Values)
%   As scanl/4, along two lists of one length.
scanl(Goal, As, Bs, Start, [Start|Values]) :- scan(As, Bs, Goal, Start, Values).

scan([], [], _, _, []).
scan([A|As], [B|Bs], Goal, Before, [After|Values]) :-
    call(Goal, A, B, Before, After),
    scan(As, Bs, Goal, After, Values).

%!  scanl(:Goal/5, ?List1, ?List2, ?List3, +Start, -Values)
%   As scanl/4, along three lists of one length.
scanl(Goal, As, Bs, Cs, Start, [Start|Values]) :- scan(As, Bs, Cs, Goal, Start, Values).

scan([], [], [], _, _, []).
scan([A|As], [B|Bs], [C|Cs], Goal, Before, [After|Values]) :-
    call(Goal, A, B, C, Before, After),
    scan(As, Bs, Cs, Goal, After, Values).

%!  include(:Test/1, +List, -Passed)
%   Passed has the elements of List for which Test succeeds.
include(Test, Xs, Passed) :- passing(Xs, Test, Passed).

passing([], _, []).
passing([X|Xs], Test, Passed) :-
    (   call(Test, X)
    ->  Passed = [X|Rest],
        passing(Xs, Test, Rest)
    ;   passing(Xs, Test, Passed)
    ).

%!  exclude(:Test/1, +List, -Failed)
%   Failed has the elements of List for which Test fails.
exclude(Test, Xs, Failed) :- failing(Xs, Test, Failed).

failing([], _, []).
failing([X|Xs], Test, Failed) :-
    (   call(Test, X)
    ->  failing(Xs, Test, Failed)
    ;   Failed = [X|Rest],
        failing(Xs, Test, Rest)
    ).

%!  partition(:Test/1, +List, -Passed, -Failed)
%   Test succeeds for the elements in Passed and fails for those in Failed.
partition(Test, Xs, Passed, Failed) :- split(Xs, Test, Passed, Failed).

split([], _, [], []).
split([X|Xs], Test, Passed, Failed) :-
    (   call(Test, X)
    ->  Passed = [X|Rest],
        split(Xs, Test, Rest, Failed)
    ;   Failed = [X|Rest],
        split(Xs, Test, Passed, Rest)
    ).

%!  partition(:Compare/2, +List, -Less, -Equal, -Greater)
%   Share out List by whether Compare(Element, Order) gives `<`, `=` or `>`.
partition(Compare, Xs, Less, Equal, Greater) :- split(Xs, Compare, Less, Equal, Greater).

split([], _, [], [], []).
split([X|Xs], Compare, Less, Equal, Greater) :-
    call(Compare, X, Order),
    (   Order == (<)
    ->  Less = [X|Rest],
        split(Xs, Compare, Rest, Equal, Greater)
    ;   Order == (=)
    ->  Equal = [X|Rest],
        split(Xs, Compare, Less, Rest, Greater)
    ;   Order == (>)
    ->  Greater = [X|Rest],
        split(Xs, Compare, Less, Equal, Rest)
    ;   must_be(oneof([<, =, >]), Order)
    ).

%!  convlist(:Goal/2, +List, -Results)
%   As maplist/3, leaving out the elements for which Goal fails.
convlist(Goal, Xs, Results) :- convert(Xs, Goal, Results).

convert([], _, []).
convert([X|Xs], Goal, Results) :-
    (   call(Goal, X, Y)
    ->  Results = [Y|Rest],
        convert(Xs, Goal, Rest)
    ;   convert(Xs, Goal, Results)
    ).

%!  apply(:Goal/_, +Arguments)
%   Call Goal with Arguments added to its own.
apply(Goal, Arguments) :-
    must_be(list, Arguments),
    Call =.. [call, Goal|Arguments],
    call(Call).
