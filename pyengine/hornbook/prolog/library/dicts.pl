:- module(dicts,
          [ dicts_same_tag/2, dicts_same_keys/2, dicts_to_same_keys/3, dict_fill/4, dict_no_fill/3,
            dicts_join/3, dicts_join/4, dicts_slice/3, dicts_to_compounds/4, mapdict/2, mapdict/3
          ]).

%!  dicts_same_tag(+Dicts, ?Tag)
%   All the Dicts have this Tag.
dicts_same_tag(Dicts, Tag) :- maplist(dicts:tagged(Tag), Dicts).

tagged(Tag, Dict) :- is_dict(Dict, Tag).

%!  dicts_same_keys(?Dicts, ?Keys)
%   All the Dicts have just these Keys. An unbound one becomes a dict with unbound values.
dicts_same_keys(Dicts, Keys) :- maplist(dicts:keyed(Keys), Dicts).

keyed(Keys, Dict) :-
    (   var(Dict)
    ->  pairs_keys(Pairs, Keys),
        dict_pairs(Dict, _, Pairs)
    ;   dict_keys(Dict, Keys)
    ).

%!  dicts_to_same_keys(+Dicts, :OnMissing/3, -Filled)
%   Each of Filled has all the keys of Dicts. `call(OnMissing, Key, Dict, Value)` gives a value
%   that is missing, or fails to leave the key out.
dicts_to_same_keys(Dicts, OnMissing, Filled) :-
    all_keys(Dicts, Keys),
    maplist(dicts:filled(Keys, OnMissing), Dicts, Filled).

all_keys(Dicts, Keys) :-
    maplist(dict_keys, Dicts, Lists),
    append(Lists, All),
    sort(All, Keys).

filled(Keys, OnMissing, Dict, Filled) :-
    convlist(dicts:entry(OnMissing, Dict), Keys, Pairs),
    is_dict(Dict, Tag),
    dict_pairs(Filled, Tag, Pairs).

entry(OnMissing, Dict, Key, Key-Value) :- value(OnMissing, Dict, Key, Value).

value(OnMissing, Dict, Key, Value) :-
    (   get_dict(Key, Dict, Found)
    ->  Value = Found
    ;   call(OnMissing, Key, Dict, Value)
    ).

%!  dict_fill(+Filler, +Key, +Dict, -Value)
%   Value is a copy of Filler: `dict_fill(null)` is an OnMissing for dicts_to_same_keys/3.
dict_fill(Filler, _, _, Value) :- copy_term(Filler, Value).

%!  dict_no_fill(+Key, +Dict, -Value)
%   Fails: an OnMissing that adds no key.
dict_no_fill(_, _, _) :- fail.

%!  dicts_join(+Key, +Dicts, -Joined)
%   Joined has one dict for each value of Key, with the entries of all Dicts that have that value.
dicts_join(Key, Dicts, Joined) :-
    map_list_to_pairs(get_dict(Key), Dicts, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(dicts:merged, Groups, Joined).

merged(_-[First|Others], Merged) :- foldl(dicts:with, Others, First, Merged).

with(Dict, Before, After) :-
    Dict >:< Before,
    put_dict(Dict, Before, After).

%!  dicts_join(+Key, +Dicts1, +Dicts2, -Joined)
%   As dicts_join/3, for the dicts of both lists.
dicts_join(Key, Dicts1, Dicts2, Joined) :-
    append(Dicts1, Dicts2, Dicts),
    dicts_join(Key, Dicts, Joined).

%!  dicts_slice(+Keys, +Dicts, -Sliced)
%   Each of Sliced has only those entries of its dict whose key is among Keys.
dicts_slice(Keys, Dicts, Sliced) :-
    sort(Keys, Set),
    maplist(dicts:filled(Set, dict_no_fill), Dicts, Sliced).

%!  dicts_to_compounds(?Dicts, ?Keys, :OnMissing/3, ?Compounds)
%   Each compound has its dict's tag, or `row`, as its name, and the values of Keys as arguments.
%   Keys are by default all that the Dicts have.
dicts_to_compounds(Dicts, Keys, OnMissing, Compounds) :-
    (   var(Keys)
    ->  all_keys(Dicts, Keys)
    ;   true
    ),
    maplist(dicts:as_compound(Keys, OnMissing), Dicts, Compounds).

as_compound(Keys, OnMissing, Dict, Compound) :-
    (   var(Dict)
    ->  compound_name_arguments(Compound, Tag, Values),
        pairs_keys_values(Pairs, Keys, Values),
        dict_pairs(Dict, Tag, Pairs)
    ;   maplist(dicts:value(OnMissing, Dict), Keys, Values),
        (   is_dict(Dict, Name), atom(Name)
        ->  true
        ;   Name = row
        ),
        compound_name_arguments(Compound, Name, Values)
    ).

%!  mapdict(:Goal/2, +Dict)
%   `call(Goal, Key, Value)` holds for each entry of Dict.
mapdict(Goal, Dict) :-
    dict_pairs(Dict, _, Pairs),
    pairs_keys_values(Pairs, Keys, Values),
    maplist(Goal, Keys, Values).

%!  mapdict(:Goal/3, +Dict, -Mapped)
%   Mapped has the tag and keys of Dict, and the values that `call(Goal, Key, Value, New)` gives.
mapdict(Goal, Dict, Mapped) :-
    dict_pairs(Dict, Tag, Pairs),
    pairs_keys_values(Pairs, Keys, Values),
    maplist(Goal, Keys, Values, News),
    pairs_keys_values(NewPairs, Keys, News),
    dict_pairs(Mapped, Tag, NewPairs).
