:- module(ugraphs,
          [ vertices_edges_to_ugraph/3, vertices/2, edges/2, add_vertices/3, del_vertices/3,
            add_edges/3, del_edges/3, neighbours/3, neighbors/3, transpose_ugraph/2,
            complement/2, compose/3, ugraph_union/3, reachable/3, transitive_closure/2, top_sort/2
          ]).

%!  vertices_edges_to_ugraph(+Vertices, +Edges, -Graph)
%   Graph has these Vertices and these From-To Edges, with their ends. A graph is an ordered list
%   of Vertex-Neighbours, where Neighbours is an ordered set.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, Sorted),
    pairs_keys_values(Sorted, Froms, Tos),
    ord_union([Vertices, Froms, Tos], All),
    group_pairs_by_key(Sorted, Groups),
    with_neighbours(All, Groups, Graph).

with_neighbours([], _, []).
with_neighbours([Vertex|Vertices], Groups, [Vertex-Neighbours|Graph]) :-
    (   Groups = [From-Tos|Later],
        From == Vertex
    ->  Neighbours = Tos,
        with_neighbours(Vertices, Later, Graph)
    ;   Neighbours = [],
        with_neighbours(Vertices, Groups, Graph)
    ).

%!  vertices(+Graph, -Vertices)
%   Vertices is the ordered set of the vertices of Graph.
vertices(Graph, Vertices) :- pairs_keys(Graph, Vertices).

%!  edges(+Graph, -Edges)
%   Edges is the ordered set of the From-To edges of Graph.
edges([], []).
edges([From-Tos|Graph], Edges) :-
    edges_from(Tos, From, Edges, Rest),
    edges(Graph, Rest).

edges_from([], _, Edges, Edges).
edges_from([To|Tos], From, [From-To|Edges], Rest) :- edges_from(Tos, From, Edges, Rest).

%!  add_vertices(+Graph, +Vertices, -NewGraph)
%   NewGraph is Graph with these Vertices too.
add_vertices(Graph, Vertices, NewGraph) :-
    vertices_edges_to_ugraph(Vertices, [], Added),
    ugraph_union(Graph, Added, NewGraph).

%!  del_vertices(+Graph, +Vertices, -NewGraph)
%   NewGraph is Graph without these Vertices and their edges.
del_vertices(Graph, Vertices, NewGraph) :-
    sort(Vertices, Unwanted),
    convlist(ugraphs:without(Unwanted), Graph, NewGraph).

without(Unwanted, Vertex-Old, Vertex-New) :-
    \+ ord_memberchk(Vertex, Unwanted),
    ord_subtract(Old, Unwanted, New).

%!  add_edges(+Graph, +Edges, -NewGraph)
%   NewGraph is Graph with these From-To Edges too.
add_edges(Graph, Edges, NewGraph) :-
    vertices_edges_to_ugraph([], Edges, Added),
    ugraph_union(Graph, Added, NewGraph).

%!  del_edges(+Graph, +Edges, -NewGraph)
%   NewGraph is Graph without these From-To Edges. It keeps every vertex.
del_edges(Graph, Edges, NewGraph) :-
    edges(Graph, Old),
    sort(Edges, Unwanted),
    ord_subtract(Old, Unwanted, New),
    vertices(Graph, Vertices),
    vertices_edges_to_ugraph(Vertices, New, NewGraph).

%!  neighbours(+Vertex, +Graph, -Neighbours)
%   Neighbours is the ordered set of the vertices that Vertex has an edge to.
neighbours(Vertex, [Other-Tos|Graph], Neighbours) :-
    (   Vertex == Other
    ->  Neighbours = Tos
    ;   neighbours(Vertex, Graph, Neighbours)
    ).

%!  neighbors(+Vertex, +Graph, -Neighbours)
%   The same as neighbours/3.
neighbors(Vertex, Graph, Neighbours) :- neighbours(Vertex, Graph, Neighbours).

%!  transpose_ugraph(+Graph, -Reversed)
%   Reversed is Graph with each edge turned round.
transpose_ugraph(Graph, Reversed) :-
    vertices(Graph, Vertices),
    edges(Graph, Edges),
    transpose_pairs(Edges, Turned),
    vertices_edges_to_ugraph(Vertices, Turned, Reversed).

%!  complement(+Graph, -Complement)
%   Complement has the edges between different vertices that Graph lacks.
complement(Graph, Complement) :-
    vertices(Graph, Vertices),
    maplist(ugraphs:missing(Vertices), Graph, Complement).

missing(Vertices, Vertex-Present, Vertex-Absent) :-
    ord_add_element(Present, Vertex, Excluded),
    ord_subtract(Vertices, Excluded, Absent).

%!  compose(+First, +Second, -Composed)
%   Composed has an edge wherever an edge of First is followed by one of Second.
compose(First, Second, Composed) :-
    vertices(Second, Vertices),
    add_vertices(First, Vertices, Widened),
    list_to_assoc(Second, Index),
    maplist(ugraphs:followed(Index), Widened, Composed).

followed(Index, Vertex-Middles, Vertex-Ends) :- successors(Middles, Index, Ends).

successors(Vertices, Index, Successors) :-
    convlist(ugraphs:entry(Index), Vertices, Sets),
    ord_union(Sets, Successors).

entry(Index, Vertex, Value) :- get_assoc(Vertex, Index, Value).

%!  ugraph_union(+Graph1, +Graph2, -Union)
%   Union has the vertices and edges of both graphs.
ugraph_union(Graph1, Graph2, Union) :-
    append(Graph1, Graph2, Both),
    keysort(Both, Sorted),
    group_pairs_by_key(Sorted, Groups),
    pairs_keys_values(Groups, Vertices, Sets),
    maplist(ordsets:ord_union, Sets, Neighbours),
    pairs_keys_values(Union, Vertices, Neighbours).

%!  reachable(+Vertex, +Graph, -Vertices)
%   Vertices is the ordered set of Vertex and all that paths from it lead to.
reachable(Vertex, Graph, Vertices) :-
    list_to_assoc(Graph, Index),
    get_assoc(Vertex, Index, _),
    closure(Index, [Vertex], Vertices).

closure(Index, Starts, Reached) :-
    visit(Starts, Index, t, Visited),
    assoc_to_keys(Visited, Reached).

visit([], _, Visited, Visited).
visit([Vertex|Pending], Index, Before, Visited) :-
    (   \+ get_assoc(Vertex, Before, _),
        get_assoc(Vertex, Index, Neighbours)
    ->  put_assoc(Vertex, Before, true, After),
        append(Neighbours, Pending, Next),
        visit(Next, Index, After, Visited)
    ;   visit(Pending, Index, Before, Visited)
    ).

%!  transitive_closure(+Graph, -Closure)
%   Closure has an edge for each path in Graph.
transitive_closure(Graph, Closure) :-
    list_to_assoc(Graph, Index),
    pairs_keys_values(Graph, Vertices, Neighbours),
    maplist(ugraphs:closure(Index), Neighbours, Reached),
    pairs_keys_values(Closure, Vertices, Reached).

%!  top_sort(+Graph, -Sorted)
%   Sorted lists the vertices so that every edge leads forwards. Fails if Graph has a cycle.
top_sort(Graph, Sorted) :-
    list_to_assoc(Graph, Index),
    transpose_ugraph(Graph, Reversed),
    findall(Vertex, member(Vertex-[], Reversed), Sources),
    list_to_assoc(Reversed, Parents),
    map_assoc(terms:length, Parents, Waiting),
    listed(Sources, Index, Waiting, Order),
    same_length(Graph, Order),
    Sorted = Order.

% Waiting counts, for each vertex, the edges from vertices that are not yet listed.
listed([], _, _, []).
listed([Vertex|Ready], Index, Waiting, [Vertex|Later]) :-
    get_assoc(Vertex, Index, Targets),
    foldl(ugraphs:release, Targets, Waiting-Ready, StillWaiting-NowReady),
    listed(NowReady, Index, StillWaiting, Later).

release(Vertex, Before-Ready, After-NowReady) :-
    get_assoc(Vertex, Before, Count, After, Fewer),
    Fewer is Count - 1,
    (   Fewer =:= 0
    ->  NowReady = [Vertex|Ready]
    ;   NowReady = Ready
    ).
