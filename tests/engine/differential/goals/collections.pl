letters(Assoc) :- list_to_assoc([d-4,b-2,a-1,c-3,e-5], Assoc).
put_key(Key, Before, After) :- put_assoc(Key, Before, x, After).
del_key(Key, Before, After) :- del_assoc(Key, Before, _, After).
tree(Tree) :- list_to_rbtree([a-1,b-2,c-3], Tree).
graph(Graph) :- vertices_edges_to_ugraph([e], [a-b,a-c,b-d,c-d], Graph).
add_value(_-Value, Before, After) :- After is Before + Value.

?- empty_assoc(A).
%= A = t.
?- letters(A).
%= A = t(c,3,-,t(b,2,<,t(a,1,-,t,t),t),t(e,5,<,t(d,4,-,t,t),t)).
?- list_to_assoc([], A).
%= A = t.
?- list_to_assoc([a-1,a-2], A).
%= error(domain_error(unique_key_pairs,[a-1,a-2])).
?- list_to_assoc([a], A).
%= error(type_error(pair,a)).
?- ord_list_to_assoc([a-1,b-2,c-3], A).
%= A = t(b,2,-,t(a,1,-,t,t),t(c,3,-,t,t)).
?- ord_list_to_assoc([b-1,a-2], A).
%= error(domain_error(key_ordered_pairs,[b-1,a-2])).
?- letters(_A), get_assoc(c, _A, V).
%= V = 3.
?- letters(_A), get_assoc(z, _A, V).
%= false.
?- get_assoc(a, foo, V).
%= error(type_error(btree,foo)).
?- get_assoc(a, _, V).
%= error(instantiation_error).
?- list_to_assoc([1-int,1.0-float,f(x)-term], _A), get_assoc(1.0, _A, V), get_assoc(f(x), _A, W).
%= V = float, W = term.
?- letters(_A), get_assoc(b, _A, Old, _B, new), assoc_to_values(_B, L).
%= Old = 2, L = [1,new,3,4,5].
?- letters(_A), put_assoc(c, _A, new, _B), assoc_to_list(_B, L).
%= L = [a-1,b-2,c-new,d-4,e-5].
?- foldl(put_key, [1,2,3,4,5,6], t, A).
%= A = t(4,x,-,t(2,x,-,t(1,x,-,t,t),t(3,x,-,t,t)),t(5,x,>,t,t(6,x,-,t,t))).
?- foldl(put_key, [6,5,4,3,2,1], t, A).
%= A = t(3,x,-,t(2,x,<,t(1,x,-,t,t),t),t(5,x,-,t(4,x,-,t,t),t(6,x,-,t,t))).
?- foldl(put_key, [5,1,3,9,7,2,8], t, A).
%= A = t(3,x,>,t(1,x,>,t,t(2,x,-,t,t)),t(7,x,>,t(5,x,-,t,t),t(9,x,<,t(8,x,-,t,t),t))).
?- letters(_A), assoc_to_keys(_A, K), assoc_to_values(_A, V).
%= K = [a,b,c,d,e], V = [1,2,3,4,5].
?- letters(_A), gen_assoc(K, _A, V).
%= K = a, V = 1 ; K = b, V = 2 ; K = c, V = 3 ; K = d, V = 4 ; K = e, V = 5 ; false.
?- letters(_A), gen_assoc(b, _A, V).
%= V = 2.
?- letters(_A), min_assoc(_A, K1, V1), max_assoc(_A, K2, V2).
%= K1 = a, V1 = 1, K2 = e, V2 = 5.
?- min_assoc(t, K, V).
%= false.
?- letters(_A), del_assoc(c, _A, V, _B), assoc_to_keys(_B, L), is_assoc(_B).
%= V = 3, L = [a,b,d,e].
?- letters(_A), del_assoc(z, _A, V, B).
%= false.
?- letters(_A), foldl(del_key, [a,b,c,d,e], _A, B).
%= B = t.
?- letters(_A), del_min_assoc(_A, K, V, _B), assoc_to_keys(_B, L).
%= K = a, V = 1, L = [b,c,d,e].
?- letters(_A), del_max_assoc(_A, K, V, _B), assoc_to_keys(_B, L).
%= K = e, V = 5, L = [a,b,c,d].
?- letters(_A), map_assoc(integer, _A).
%= true.
?- letters(_A), map_assoc(succ, _A, _B), assoc_to_values(_B, L).
%= L = [2,3,4,5,6].
?- is_assoc(t).
%= true.
?- is_assoc(foo).
%= false.
?- is_assoc(t(a,1,<,t(b,2,-,t,t),t)).
%= false.
% Ordered sets
?- is_ordset([a,b]).
%= true.
?- is_ordset([b,a]).
%= false.
?- is_ordset([a,a]).
%= false.
?- list_to_ord_set([c,a,c], S).
%= S = [a,c].
?- ord_empty(S).
%= S = [].
?- ord_memberchk(b, [a,b,c]).
%= true.
?- ord_memberchk(bb, [a,b,c]).
%= false.
?- ord_memberchk(X, [a]).
%= false.
?- ord_add_element([a,c], b, S).
%= S = [a,b,c].
?- ord_add_element([a,c], c, S).
%= S = [a,c].
?- ord_del_element([a,b,c], b, S).
%= S = [a,c].
?- ord_del_element([a], z, S).
%= S = [a].
?- ord_selectchk(b, [a,b], S).
%= S = [a].
?- ord_selectchk(z, [a,b], S).
%= false.
?- ord_seteq([a], [a]).
%= true.
?- ord_subset([a,c], [a,b,c]).
%= true.
?- ord_subset([a,d], [a,b,c]).
%= false.
?- ord_disjoint([a,c], [b,d]).
%= true.
?- ord_disjoint([a,c], [c]).
%= false.
?- ord_intersect([a,c], [b,c]).
%= true.
?- ord_intersect([a,c], [b,c], S).
%= S = [c].
?- ord_intersection([a,b,c], [b,c,d], S).
%= S = [b,c].
?- ord_intersection([[a,b,c],[b,c],[c,d]], S).
%= S = [c].
?- ord_intersection([a,b], [b,c], S, Others).
%= S = [b], Others = [c].
?- ord_subtract([a,b,c,d], [b,d,e], S).
%= S = [a,c].
?- ord_symdiff([a,b], [b,c], S).
%= S = [a,c].
?- ord_union([a,c], [b,c,d], S).
%= S = [a,b,c,d].
?- ord_union([], [a], S).
%= S = [a].
?- ord_union([[c],[a,c],[b]], S).
%= S = [a,b,c].
?- ord_union([a,b], [b,c], S, New).
%= S = [a,b,c], New = [c].
% Heaps
?- empty_heap(H).
%= H = heap(nil,0).
?- singleton_heap(H, 1, a).
%= H = heap(t(a,1,[]),1).
?- list_to_heap([2-b,1-a,3-c], _H), heap_to_list(_H, L), heap_size(_H, N).
%= L = [1-a,2-b,3-c], N = 3.
?- list_to_heap([2-b,1-a], _H), get_from_heap(_H, P, K, _R), min_of_heap(_R, P2, K2).
%= P = 1, K = a, P2 = 2, K2 = b.
?- empty_heap(_H), get_from_heap(_H, P, K, R).
%= false.
?- list_to_heap([2-b], _A), add_to_heap(_A, 1, a, _B), merge_heaps(_A, _B, _C), heap_to_list(_C, L).
%= L = [1-a,2-b,2-b].
?- list_to_heap([1-a,1-b,1-c,0-d,1-e], _H), heap_to_list(_H, L).
%= L = [0-d,1-c,1-b,1-a,1-e].
% Red-black trees
?- rb_new(_T), rb_empty(_T), rb_size(_T, N).
%= N = 0.
?- tree(_T), rb_lookup(b, V, _T).
%= V = 2.
?- tree(_T), rb_insert(_T, b, new, _U), rb_visit(_U, L).
%= L = [a-1,b-new,c-3].
?- tree(_T), rb_insert_new(_T, b, new, _U).
%= false.
?- tree(_T), rb_update(_T, a, 9, _U), rb_update(_U, a, Old, 10, _V), rb_min(_V, K, New).
%= Old = 9, K = a, New = 10.
?- tree(_T), rb_apply(_T, c, succ, _U), rb_max(_U, K, V).
%= K = c, V = 4.
?- tree(_T), rb_delete(_T, a, _U), rb_delete(_U, b, V, _W), rb_keys(_W, L).
%= V = 2, L = [c].
?- tree(_T), rb_del_min(_T, K1, V1, _U), rb_del_max(_U, K2, V2, _).
%= K1 = a, V1 = 1, K2 = c, V2 = 3.
?- tree(_T), findall(K-V, rb_in(K, V, _T), L).
%= L = [a-1,b-2,c-3].
?- tree(_T), rb_map(_T, integer), rb_map(_T, succ, _U), rb_fold(add_value, _U, 0, S).
%= S = 9.
?- ord_list_to_rbtree([a-1], _T), rb_visit(_T, L).
%= L = [a-1].
% Graphs
?- graph(G).
%= G = [a-[b,c],b-[d],c-[d],d-[],e-[]].
?- graph(_G), vertices(_G, V), edges(_G, E).
%= V = [a,b,c,d,e], E = [a-b,a-c,b-d,c-d].
?- graph(_G), add_vertices(_G, [z,a], H).
%= H = [a-[b,c],b-[d],c-[d],d-[],e-[],z-[]].
?- graph(_G), del_vertices(_G, [b,e], H).
%= H = [a-[c],c-[d],d-[]].
?- graph(_G), add_edges(_G, [d-z,a-b], H).
%= H = [a-[b,c],b-[d],c-[d],d-[z],e-[],z-[]].
?- graph(_G), del_edges(_G, [a-b,x-y], H).
%= H = [a-[c],b-[d],c-[d],d-[],e-[]].
?- graph(_G), neighbours(a, _G, N), neighbors(d, _G, M).
%= N = [b,c], M = [].
?- graph(_G), neighbours(z, _G, N).
%= false.
?- graph(_G), transpose_ugraph(_G, H).
%= H = [a-[],b-[a],c-[a],d-[b,c],e-[]].
?- complement([a-[b],b-[],c-[a]], H).
%= H = [a-[c],b-[a,c],c-[b]].
?- compose([a-[b],b-[]], [b-[c],c-[]], H).
%= H = [a-[c],b-[],c-[]].
?- ugraph_union([a-[b],b-[]], [a-[c],c-[]], H).
%= H = [a-[b,c],b-[],c-[]].
?- graph(_G), reachable(b, _G, V).
%= V = [b,d].
?- graph(_G), transitive_closure(_G, H).
%= H = [a-[b,c,d],b-[d],c-[d],d-[],e-[]].
?- transitive_closure([a-[b],b-[a]], H).
%= H = [a-[a,b],b-[a,b]].
?- top_sort([a-[c],b-[a],c-[]], L).
%= L = [b,a,c].
?- graph(_G), top_sort(_G, L).
%= L = [a,c,b,d,e].
?- top_sort([a-[b],b-[a]], L).
%= false.
% Options
?- option(size(X), [colour(red), size(3), size(4)]).
%= X = 3.
?- option(size(X), [size=3]).
%= X = 3.
?- option(size(X), []).
%= false.
?- option(size(4), [size(3), size(4)]).
%= false.
?- option(size(X), t{size:5}).
%= X = 5.
?- option(size(X), [], 1).
%= X = 1.
?- option(size(X), [size(2)], 1).
%= X = 2.
?- select_option(a(X), [b(1), a(2)], Rest).
%= X = 2, Rest = [b(1)].
?- select_option(a(X), [b(1)], Rest, 0).
%= X = 0, Rest = [b(1)].
?- merge_options([b(1)], [a(2), b(3)], L).
%= L = [a(2),b(1)].
?- dict_options(t{a:1,b:2}, L).
%= L = [a(1),b(2)].
