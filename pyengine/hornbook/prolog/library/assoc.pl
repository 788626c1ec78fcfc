:- module(assoc,
          [ empty_assoc/1, is_assoc/1, assoc_to_keys/2, assoc_to_values/2, ord_list_to_assoc/2,
            gen_assoc/3, get_assoc/5, map_assoc/2, map_assoc/3
          ]).

% Searching and updating are in builtins/assoc.py, which describes the trees.

%!  empty_assoc(?Assoc)
%   Assoc is the association list with no keys.
empty_assoc(t).

%!  is_assoc(@Term)
%   Term is a balanced association list with its keys in order.
is_assoc(Term) :-
    depth(Term, _),
    assoc_to_keys(Term, Keys),
    is_ordset(Keys).

depth(Tree, Depth) :-
    (   Tree == t
    ->  Depth = 0
    ;   nonvar(Tree),
        Tree = t(_, _, Balance, Left, Right),
        depth(Left, LeftDepth),
        depth(Right, RightDepth),
        Lean is RightDepth - LeftDepth,
        memberchk(Lean-Sign, [-1-(<), 0-(-), 1-(>)]),
        Balance == Sign,
        Depth is max(LeftDepth, RightDepth) + 1
    ).

%!  assoc_to_keys(+Assoc, -Keys)
%   Keys lists the keys of Assoc in order.
assoc_to_keys(Assoc, Keys) :-
    assoc_to_list(Assoc, Pairs),
    pairs_keys(Pairs, Keys).

%!  assoc_to_values(+Assoc, -Values)
%   Values lists the values of Assoc in order of key.
assoc_to_values(Assoc, Values) :-
    assoc_to_list(Assoc, Pairs),
    pairs_values(Pairs, Values).

%!  ord_list_to_assoc(+Pairs, -Assoc)
%   As list_to_assoc/2, for Pairs that are already in order of key.
ord_list_to_assoc(Pairs, Assoc) :-
    (   sort(1, @<, Pairs, Sorted),
        Sorted == Pairs
    ->  list_to_assoc(Pairs, Assoc)
    ;   domain_error(key_ordered_pairs, Pairs)
    ).

%!  gen_assoc(?Key, +Assoc, ?Value)
%   Key has Value in Assoc. Answers come in order of key.
gen_assoc(Key, Assoc, Value) :-
    (   ground(Key)
    ->  get_assoc(Key, Assoc, Value)
    ;   assoc_to_list(Assoc, Pairs),
        member(Key-Value, Pairs)
    ).

%!  get_assoc(+Key, +Assoc, ?Old, -NewAssoc, ?New)
%   Key has the value Old in Assoc, and New in NewAssoc.
get_assoc(Key, Assoc, Old, NewAssoc, New) :-
    get_assoc(Key, Assoc, Old),
    put_assoc(Key, Assoc, New, NewAssoc).

%!  map_assoc(:Goal/1, +Assoc)
%   Goal holds for every value in Assoc.
map_assoc(Goal, Assoc) :-
    assoc_to_values(Assoc, Values),
    maplist(Goal, Values).

%!  map_assoc(:Goal/2, +Assoc, -NewAssoc)
%   NewAssoc has the keys of Assoc, and Goal relates each old value to the new one.
map_assoc(Goal, Assoc, NewAssoc) :- map_values(Assoc, Goal, NewAssoc).

map_values(t, _, t).
map_values(t(Key, Old, Balance, L0, R0), Goal, t(Key, New, Balance, L, R)) :-
    map_values(L0, Goal, L),
    call(Goal, Old, New),
    map_values(R0, Goal, R).
