:- module(heaps,
          [ empty_heap/1, singleton_heap/3, add_to_heap/4, get_from_heap/4, min_of_heap/3,
            merge_heaps/3, heap_size/2, list_to_heap/2, heap_to_list/2
          ]).

% A pairing heap: heap(Tree, Size), where Tree is nil or t(Item, Priority, Subtrees).

%!  empty_heap(?Heap)
%   Heap is the priority queue with no items.
empty_heap(heap(nil, 0)).

%!  singleton_heap(?Heap, ?Priority, ?Item)
%   Heap holds just this Item.
singleton_heap(heap(t(Item, Priority, []), 1), Priority, Item).

%!  add_to_heap(+Heap, +Priority, ?Item, -NewHeap)
%   NewHeap is Heap with Item added.
add_to_heap(Heap, Priority, Item, NewHeap) :-
    merge_heaps(Heap, heap(t(Item, Priority, []), 1), NewHeap).

%!  get_from_heap(+Heap, ?Priority, ?Item, -NewHeap)
%   Item has the smallest Priority in Heap, and NewHeap holds the others.
get_from_heap(heap(t(Item, Priority, Trees), Size), Priority, Item, heap(Tree, Smaller)) :-
    Smaller is Size - 1,
    meld_all(Trees, Tree).

%!  min_of_heap(+Heap, ?Priority, ?Item)
%   Item has the smallest Priority in Heap.
min_of_heap(heap(t(Item, Priority, _), _), Priority, Item).

%!  merge_heaps(+Heap1, +Heap2, -Merged)
%   Merged holds the items of both heaps.
merge_heaps(heap(Tree1, Size1), heap(Tree2, Size2), heap(Tree, Size)) :-
    Size is Size1 + Size2,
    meld(Tree1, Tree2, Tree).

%!  heap_size(+Heap, -Size)
%   Heap holds Size items.
heap_size(heap(_, Size), Size).

%!  list_to_heap(+Pairs, -Heap)
%   Heap holds each Priority-Item in Pairs.
list_to_heap(Pairs, Heap) :- add_all(Pairs, heap(nil, 0), Heap).

add_all([], Heap, Heap).
add_all([Priority-Item|Pairs], Before, Heap) :-
    add_to_heap(Before, Priority, Item, After),
    add_all(Pairs, After, Heap).

%!  heap_to_list(+Heap, -Pairs)
%   Pairs lists each Priority-Item in Heap, smallest priority first.
heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Item, Rest)
    ->  Pairs = [Priority-Item|Later],
        heap_to_list(Rest, Later)
    ;   Pairs = []
    ).

meld(A, B, Tree) :-
    (   A = t(ItemA, PriorityA, BelowA),
        B = t(ItemB, PriorityB, BelowB)
    ->  (   PriorityA @< PriorityB
        ->  Tree = t(ItemA, PriorityA, [B|BelowA])
        ;   Tree = t(ItemB, PriorityB, [A|BelowB])
        )
    ;   A == nil
    ->  Tree = B
    ;   Tree = A
    ).

meld_all(Trees, Tree) :-
    (   Trees = [A, B|Others]
    ->  meld(A, B, Pair),
        meld_all(Others, Rest),
        meld(Pair, Rest, Tree)
    ;   Trees = [Only]
    ->  Tree = Only
    ;   Tree = nil
    ).
