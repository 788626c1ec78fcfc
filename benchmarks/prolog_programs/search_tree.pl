% Fills a binary search tree, looks every key up, and lists it with a difference list.
top :-
    keys(300, 1, Keys),
    insert_all(Keys, leaf, Tree),
    forall(member(Key, Keys), find(Tree, Key, _)),
    in_order(Tree, Sorted, []),
    sort(Keys, Sorted).

keys(0, _, []) :- !.
keys(N, Seed, [Key|Keys]) :- Key is (Seed * 75 + 74) mod 65537, M is N - 1, keys(M, Key, Keys).

insert_all([], Tree, Tree).
insert_all([Key|Keys], Tree0, Tree) :- insert(Tree0, Key, Tree1), insert_all(Keys, Tree1, Tree).

insert(leaf, Key, node(leaf, Key, seen, leaf)).
insert(node(L, K, V, R), Key, Tree) :-
    (   Key < K
    ->  insert(L, Key, L1), Tree = node(L1, K, V, R)
    ;   Key > K
    ->  insert(R, Key, R1), Tree = node(L, K, V, R1)
    ;   Tree = node(L, K, V, R)
    ).

find(node(L, K, V, R), Key, Value) :- compare(Order, Key, K), find(Order, L, V, R, Key, Value).
find(=, _, V, _, _, V).
find(<, L, _, _, Key, V) :- find(L, Key, V).
find(>, _, _, R, Key, V) :- find(R, Key, V).

in_order(leaf, Keys, Keys).
in_order(node(L, K, _, R), Keys, Rest) :- in_order(L, Keys, [K|Later]), in_order(R, Later, Rest).
