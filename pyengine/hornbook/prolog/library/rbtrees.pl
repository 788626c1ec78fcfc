:- module(rbtrees,
          [ rb_new/1, rb_empty/1, rb_lookup/3, rb_insert/4, rb_insert_new/4, rb_update/4,
            rb_update/5, rb_apply/4, rb_delete/3, rb_delete/4, rb_del_min/4, rb_del_max/4,
            rb_min/3, rb_max/3, rb_in/3, rb_keys/2, rb_visit/2, rb_size/2, rb_map/2, rb_map/3,
            rb_fold/4, list_to_rbtree/2, ord_list_to_rbtree/2
          ]).

% The same operations as library(assoc) under other names, so they share its trees.

%!  rb_new(-Tree)
%   Tree is a search tree with no keys.
rb_new(Tree) :- empty_assoc(Tree).

%!  rb_empty(?Tree)
%   Tree has no keys.
rb_empty(Tree) :- empty_assoc(Tree).

%!  rb_lookup(+Key, -Value, +Tree)
%   Key has this Value in Tree.
rb_lookup(Key, Value, Tree) :- get_assoc(Key, Tree, Value).

%!  rb_insert(+Tree, +Key, ?Value, -NewTree)
%   NewTree is Tree with Key added or changed to have Value.
rb_insert(Tree, Key, Value, NewTree) :- put_assoc(Key, Tree, Value, NewTree).

%!  rb_insert_new(+Tree, +Key, ?Value, -NewTree)
%   As rb_insert/4, but fails if Tree has Key.
rb_insert_new(Tree, Key, Value, NewTree) :-
    \+ get_assoc(Key, Tree, _),
    put_assoc(Key, Tree, Value, NewTree).

%!  rb_update(+Tree, +Key, ?Value, -NewTree)
%   As rb_insert/4, but fails if Tree lacks Key.
rb_update(Tree, Key, Value, NewTree) :- get_assoc(Key, Tree, _, NewTree, Value).

%!  rb_update(+Tree, +Key, ?Old, ?New, -NewTree)
%   Key has the value Old in Tree, and New in NewTree.
rb_update(Tree, Key, Old, New, NewTree) :- get_assoc(Key, Tree, Old, NewTree, New).

%!  rb_apply(+Tree, +Key, :Goal/2, -NewTree)
%   Goal relates the value of Key in Tree to its value in NewTree.
rb_apply(Tree, Key, Goal, NewTree) :-
    get_assoc(Key, Tree, Old, NewTree, New),
    call(Goal, Old, New).

%!  rb_delete(+Tree, +Key, -NewTree)
%   NewTree is Tree without Key. Fails if Key is absent.
rb_delete(Tree, Key, NewTree) :- del_assoc(Key, Tree, _, NewTree).

%!  rb_delete(+Tree, +Key, -Value, -NewTree)
%   NewTree is Tree without Key, which had Value.
rb_delete(Tree, Key, Value, NewTree) :- del_assoc(Key, Tree, Value, NewTree).

%!  rb_del_min(+Tree, -Key, -Value, -NewTree)
%   NewTree is Tree without its smallest Key, which had Value.
rb_del_min(Tree, Key, Value, NewTree) :- del_min_assoc(Tree, Key, Value, NewTree).

%!  rb_del_max(+Tree, -Key, -Value, -NewTree)
%   NewTree is Tree without its largest Key, which had Value.
rb_del_max(Tree, Key, Value, NewTree) :- del_max_assoc(Tree, Key, Value, NewTree).

%!  rb_min(+Tree, -Key, -Value)
%   Key is the smallest key in Tree, and Value is its value.
rb_min(Tree, Key, Value) :- min_assoc(Tree, Key, Value).

%!  rb_max(+Tree, -Key, -Value)
%   Key is the largest key in Tree, and Value is its value.
rb_max(Tree, Key, Value) :- max_assoc(Tree, Key, Value).

%!  rb_in(?Key, ?Value, +Tree)
%   Key has Value in Tree. Answers come in order of key.
rb_in(Key, Value, Tree) :- gen_assoc(Key, Tree, Value).

%!  rb_keys(+Tree, -Keys)
%   Keys lists the keys of Tree in order.
rb_keys(Tree, Keys) :- assoc_to_keys(Tree, Keys).

%!  rb_visit(+Tree, -Pairs)
%   Pairs lists each Key-Value of Tree, in order of key.
rb_visit(Tree, Pairs) :- assoc_to_list(Tree, Pairs).

%!  rb_size(+Tree, -Size)
%   Tree has Size keys.
rb_size(Tree, Size) :-
    assoc_to_list(Tree, Pairs),
    length(Pairs, Size).

%!  rb_map(+Tree, :Goal/1)
%   Goal holds for every value in Tree.
rb_map(Tree, Goal) :- map_assoc(Goal, Tree).

%!  rb_map(+Tree, :Goal/2, -NewTree)
%   Goal relates each value in Tree to its value in NewTree.
rb_map(Tree, Goal, NewTree) :- map_assoc(Goal, Tree, NewTree).

%!  rb_fold(:Goal/3, +Tree, +Start, -End)
%   As foldl/4, over each Key-Value of Tree in order.
rb_fold(Goal, Tree, Start, End) :-
    assoc_to_list(Tree, Pairs),
    foldl(Goal, Pairs, Start, End).

%!  list_to_rbtree(+Pairs, -Tree)
%   Tree holds each Key-Value in Pairs.
list_to_rbtree(Pairs, Tree) :-
    sort(1, @<, Pairs, Distinct),
    list_to_assoc(Distinct, Tree).

%!  ord_list_to_rbtree(+Pairs, -Tree)
%   As list_to_rbtree/2, for Pairs that are already in order of key.
ord_list_to_rbtree(Pairs, Tree) :- ord_list_to_assoc(Pairs, Tree).
