:- module(terms,
          [ length/2, arg/3, flag/3, variant/2, subsumes_chk/2, subsumes/2, same_functor/2,
            mapargs/3, mapsubterms/3, comma_list/2, contains_term/2, free_of_term/2,
            contains_var/2, free_of_var/2, sub_var/2, occurrences_of_term/3, occurrences_of_var/3
          ]).

%!  length(?List, ?Length)
%   List has Length elements. A list with an open end is extended to each length in turn.
length(List, Length) :-
    '$list_front'(List, Front, Tail),
    (   Tail == [], var(Length)
    ->  Length = Front
    ;   nonvar(Length), \+ integer(Length)
    ->  type_error(integer, Length)
    ;   nonvar(Length), Length < 0
    ->  domain_error(not_less_than_zero, Length)
    ;   Tail == []
    ->  Length =:= Front
    ;   nonvar(Tail)
    ->  type_error(list, List)
    ;   nonvar(Length)
    ->  Missing is Length - Front,
        Missing >= 0,
        '$fresh_list'(Missing, Tail)
    ;   Tail \== Length,
        extend(Tail, Front, Length)
    ).

extend([], Length, Length).
extend([_|Tail], Before, Length) :-
    After is Before + 1,
    extend(Tail, After, Length).

%!  arg(?Index, +Compound, ?Argument)
%   Argument is at Index in Compound, counting from 1.
arg(Index, Compound, Argument) :-
    (   var(Index)
    ->  '$arguments'(Compound, Index, Argument)
    ;   '$argument'(Index, Compound, Argument)
    ).

%!  flag(+Key, -Old, +New)
%   The flag Key, at first 0, had the value Old and now has the value of New, as in
%   `flag(count, N, N+1)`.
flag(Key, Old, New) :-
    get_flag(Key, Old),
    set_flag(Key, New).

%!  variant(@A, @B)
%   A and B differ only in the names of their variables.
variant(A, B) :- A =@= B.

%!  subsumes_chk(@General, @Specific)
%   The older name of subsumes_term/2.
subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

%!  subsumes(+General, @Specific)
%   Unify the two, provided that this leaves Specific as it is.
subsumes(General, Specific) :-
    subsumes_term(General, Specific),
    General = Specific.

%!  same_functor(?A, ?B)
%   A and B have the same name and arity.
same_functor(A, B) :-
    (   nonvar(A)
    ->  functor(A, Name, Arity),
        functor(B, Name, Arity)
    ;   functor(B, Name, Arity),
        functor(A, Name, Arity)
    ).

%!  mapargs(:Goal/2, ?A, ?B)
%   A and B have the same name, and Goal holds for each pair of their arguments.
mapargs(Goal, A, B) :-
    same_functor(A, B),
    A =.. [_|As],
    B =.. [_|Bs],
    maplist(Goal, As, Bs).

%!  mapsubterms(:Goal/2, +Old, -New)
%   New is Old with each outermost part for which Goal(Part, Replacement) holds replaced.
mapsubterms(Goal, Old, New) :-
    (   var(Old)
    ->  New = Old
    ;   call(Goal, Old, Replacement)
    ->  New = Replacement
    ;   compound(Old)
    ->  compound_name_arguments(Old, Name, Olds),
        map_parts(Olds, Goal, News),
        compound_name_arguments(New, Name, News)
    ;   New = Old
    ).

map_parts([], _, []).
map_parts([Old|Olds], Goal, [New|News]) :-
    mapsubterms(Goal, Old, New),
    map_parts(Olds, Goal, News).

%!  comma_list(?Conjunction, ?Goals)
%   Goals lists the members of Conjunction.
comma_list(Conjunction, Goals) :-
    (   var(Conjunction), nonvar(Goals)
    ->  Goals = [First|Rest],
        conjoin(Rest, First, Conjunction)
    ;   conjuncts(Conjunction, Goals, [])
    ).

conjoin([], Last, Last).
conjoin([Next|Rest], Goal, (Goal, More)) :- conjoin(Rest, Next, More).

conjuncts(Term, Goals, Tail) :-
    (   nonvar(Term),
        Term = (A, B)
    ->  conjuncts(A, Goals, Middle),
        conjuncts(B, Middle, Tail)
    ;   Goals = [Term|Tail]
    ).

%!  contains_term(?Part, +Term)
%   Part unifies with some part of Term.
contains_term(Part, Term) :- sub_term(Part, Term), !.

%!  free_of_term(@Part, +Term)
%   Part unifies with no part of Term.
free_of_term(Part, Term) :- \+ sub_term(Part, Term).

%!  sub_var(@Part, +Term)
%   Part is identical to a part of Term; there is an answer for each.
sub_var(Part, Term) :- sub_term(Other, Term), Other == Part.

%!  contains_var(@Part, +Term)
%   Part is identical to some part of Term.
contains_var(Part, Term) :- sub_var(Part, Term), !.

%!  free_of_var(@Part, +Term)
%   Part is identical to no part of Term.
free_of_var(Part, Term) :- \+ sub_var(Part, Term).

%!  occurrences_of_term(@Part, +Term, -Count)
%   Part unifies with Count parts of Term.
occurrences_of_term(Part, Term, Count) :-
    findall(x, sub_term(Part, Term), Found),
    length(Found, Count).

%!  occurrences_of_var(@Part, +Term, -Count)
%   Part is identical to Count parts of Term.
occurrences_of_var(Part, Term, Count) :-
    findall(x, sub_var(Part, Term), Found),
    length(Found, Count).
