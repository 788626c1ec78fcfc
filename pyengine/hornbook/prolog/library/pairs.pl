:- module(pairs,
          [ pairs_keys_values/3, pairs_keys/2, pairs_values/2, group_pairs_by_key/2,
            transpose_pairs/2, map_list_to_pairs/3
          ]).

%!  pairs_keys_values(?Pairs, ?Keys, ?Values)
%   Pairs is a list of Key-Value with these Keys and Values.
pairs_keys_values([], [], []).
pairs_keys_values([K-V|Pairs], [K|Ks], [V|Vs]) :- pairs_keys_values(Pairs, Ks, Vs).

%!  pairs_keys(?Pairs, ?Keys)
%   Keys has the Key of each Key-Value in Pairs.
pairs_keys([], []).
pairs_keys([K-_|Pairs], [K|Ks]) :- pairs_keys(Pairs, Ks).

%!  pairs_values(?Pairs, ?Values)
%   Values has the Value of each Key-Value in Pairs.
pairs_values([], []).
pairs_values([_-V|Pairs], [V|Vs]) :- pairs_values(Pairs, Vs).

%!  group_pairs_by_key(+Pairs, -Groups)
%   Groups has a Key-Values for each run of neighbouring Pairs with identical keys.
group_pairs_by_key([], []).
group_pairs_by_key([K-V|Pairs], [K-[V|Vs]|Groups]) :- group(Pairs, K, Vs, Groups).

group([], _, [], []).
group([K-V|Pairs], Key, Values, Groups) :-
    (   K == Key
    ->  Values = [V|Vs],
        group(Pairs, Key, Vs, Groups)
    ;   Values = [],
        Groups = [K-[V|Vs]|Later],
        group(Pairs, K, Vs, Later)
    ).

%!  transpose_pairs(+Pairs, -Transposed)
%   Transposed has Value-Key for each Key-Value in Pairs, sorted by value.
transpose_pairs(Pairs, Transposed) :-
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(Swapped, Values, Keys),
    keysort(Swapped, Transposed).

%!  map_list_to_pairs(:Function/2, +List, -Pairs)
%   Pairs has Key-Element for each element of List, where Function(Element, Key) holds.
map_list_to_pairs(Function, Xs, Pairs) :- keyed(Xs, Function, Pairs).

keyed([], _, []).
keyed([X|Xs], Function, [Key-X|Pairs]) :-
    call(Function, X, Key),
    keyed(Xs, Function, Pairs).
