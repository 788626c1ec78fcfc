:- module(clpfd,
          [ op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/),
            op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\), op(700, xfx, #>),
            op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<), op(700, xfx, #=),
            op(700, xfx, #\=), op(700, xfx, in), op(700, xfx, ins),
            op(450, xfx, ..), op(150, fx, #),
            (#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2, (#<==>)/2, (#==>)/2, (#<==)/2,
            (#\/)/2, (#/\)/2, (#\)/2, (#\)/1, (in)/2, (ins)/2, sum/3, scalar_product/4,
            all_different/1, all_distinct/1, circuit/1, global_cardinality/2, global_cardinality/3,
            tuples_in/2, element/3, serialized/2, cumulative/1, cumulative/2, disjoint2/1,
            automaton/3, automaton/8, chain/2, lex_chain/1, zcompare/3,
            label/1, labeling/2, indomain/1, transpose/2,
            fd_var/1, fd_inf/2, fd_sup/2, fd_size/2, fd_dom/2, fd_degree/2
          ]).
:- use_foreign_library('hornbook.prolog.finite.predicates').
:- use_foreign_library('hornbook.prolog.finite.reflection').

%!  #=(?X, ?Y) is semidet, constrains
%!  #\=(?X, ?Y) is semidet, constrains
%!  #<(?X, ?Y) is semidet, constrains
%!  #>(?X, ?Y) is semidet, constrains
%!  #=<(?X, ?Y) is semidet, constrains
%!  #>=(?X, ?Y) is semidet, constrains
%!  #<==>(?X, ?Y) is semidet, constrains
%!  #==>(?X, ?Y) is semidet, constrains
%!  #<==(?X, ?Y) is semidet, constrains
%!  #\/(?X, ?Y) is semidet, constrains
%!  #/\(?X, ?Y) is semidet, constrains
%!  #\(?X, ?Y) is semidet, constrains
%!  #\(?X) is semidet, constrains
%!  in(?X, +Domain) is semidet, constrains
%!  ins(+Xs, +Domain) is semidet, constrains
%!  sum(+Xs, +Relation, ?Expression) is semidet, constrains
%!  scalar_product(+Factors, +Xs, +Relation, ?Expression) is semidet, constrains
%!  all_different(+Xs) is semidet, constrains
%!  all_distinct(+Xs) is semidet, constrains
%!  circuit(+Successors) is semidet, constrains
%!  global_cardinality(+Xs, +Pairs) is semidet, constrains
%!  tuples_in(+Tuples, +Relation) is semidet, constrains
%!  element(?Index, +Xs, ?Value) is semidet, constrains
%!  serialized(+Starts, +Durations) is semidet, constrains
%!  cumulative(+Tasks, +Options) is semidet, constrains

attr_unify_hook(Unknown, Other) :- '$fd_unified'(Unknown, Other).

%!  label(+Xs) is nondet, constrains
%   Try the values of each variable in Xs, from the left and upwards.
label(Xs) :-
    '$fd_require_finite'(Xs),
    search(leftmost, Xs, up, step).

%!  indomain(?X) is nondet, constrains
%   Try the values of X, upwards.
indomain(X) :- label([X]).

%!  labeling(+Options, +Xs) is nondet, constrains
%   Try values for the variables in Xs. Options say which variable comes next (`leftmost`, `ff`
%   for the fewest values, `ffc`, `min`, `max`), which value (`up`, `down`), and how to branch
%   (`step`, `enum`, `bisect`). `min(Expression)` and `max(Expression)` give the best first.
labeling(Options, Xs) :-
    must_be(list, Options),
    '$fd_require_finite'(Xs),
    options(Options, Options, strategy(Selection, Order, Branching), Costs),
    default(Selection, leftmost),
    default(Order, up),
    default(Branching, step),
    cheapest_first(Costs, search(Selection, Xs, Order, Branching)).

options([], _, _, []).
options([Option|Options], All, Strategy, Costs) :-
    must_be(nonvar, Option),
    (   cost(Option, Cost)
    ->  Costs = [Cost|Others]
    ;   choice(Option, Position)
    ->  arg(Position, Strategy, Chosen),
        (   var(Chosen)
        ->  Chosen = Option
        ;   Chosen == Option
        ->  domain_error(nonrepeating_labeling_options, All)
        ;   domain_error(consistent_labeling_options, All)
        ),
        Costs = Others
    ;   domain_error(labeling_option, Option)
    ),
    options(Options, All, Strategy, Others).

cost(min(Expression), Expression).
cost(max(Expression), -Expression).

choice(leftmost, 1).
choice(ff, 1).
choice(ffc, 1).
choice(min, 1).
choice(max, 1).
choice(up, 2).
choice(down, 2).
choice(step, 3).
choice(enum, 3).
choice(bisect, 3).

default(Chosen, Usual) :-
    (   var(Chosen)
    ->  Chosen = Usual
    ;   true
    ).

start(search(Selection, Xs, Order, Branching)) :- search(Selection, Xs, Order, Branching).

search(Selection, Xs, Order, Branching) :-
    (   next_variable(Selection, Xs, X, Open)
    ->  branch(Branching, Order, X),
        search(Selection, Open, Order, Branching)
    ;   true
    ).

next_variable(Selection, Xs, X, Open) :-
    (   Selection == leftmost
    ->  leftmost(Xs, X, Open)
    ;   '$fd_select'(Xs, Selection, X, Open)
    ).

leftmost([First|Xs], X, Open) :-
    (   var(First)
    ->  X = First,
        Open = [First|Xs]
    ;   leftmost(Xs, X, Open)
    ).

branch(step, Order, X) :-
    first_value(Order, X, Value),
    (   '$fd_fix'(X, Value)
    ;   '$fd_remove'(X, Value)
    ).
branch(enum, Order, X) :-
    branch(step, Order, X),
    (   var(X)
    ->  branch(enum, Order, X)
    ;   true
    ).
branch(bisect, Order, X) :-
    fd_inf(X, Low),
    fd_sup(X, High),
    Middle is min((Low + High) // 2, High - 1),
    (   Order == up
    ->  ( X #=< Middle ; X #> Middle )
    ;   ( X #> Middle ; X #=< Middle )
    ).

first_value(up, X, Value) :- fd_inf(X, Value).
first_value(down, X, Value) :- fd_sup(X, Value).

cheapest_first([], Search) :- start(Search).
cheapest_first([Expression|Expressions], Search) :-
    Cost #= Expression,
    some_cost(Search, Cost, Cost, Known),
    fd_inf(Cost, Low),
    least_cost(Low, Known, Search, Cost, Least),
    (   Cost = Least,
        cheapest_first(Expressions, Search)
    ;   Cost #> Least,
        cheapest_first([Cost|Expressions], Search)
    ).

% The least cost is found by halving the range between a bound and the best that is known.
least_cost(Low, Known, Search, Cost, Least) :-
    (   Low == Known
    ->  Least = Known
    ;   (   Low == inf
        ->  Middle is Known - 1
        ;   Middle is (Low + Known) div 2
        ),
        (   some_cost(Search, Cost, Middle, Better)
        ->  least_cost(Low, Better, Search, Cost, Least)
        ;   Above is Middle + 1,
            least_cost(Above, Known, Search, Cost, Least)
        )
    ).

some_cost(Search, Cost, Most, Found) :-
    findall(Cost, once(( Cost #=< Most, start(Search), must_be(integer, Cost) )), [Found]).

%!  cumulative(+Tasks) is semidet, constrains
%   As cumulative/2, with a limit of 1.
cumulative(Tasks) :- cumulative(Tasks, []).

%!  global_cardinality(+Xs, +Pairs, +Options) is semidet, constrains
%   As global_cardinality/2. With `cost(Cost, Matrix)`, Cost sums an entry of each row of Matrix:
%   the one in the column of the key that this row's element of Xs has.
global_cardinality(Xs, Pairs, Options) :-
    must_be(list, Options),
    global_cardinality(Xs, Pairs),
    (   memberchk(cost(Cost, Matrix), Options)
    ->  pairs_keys(Pairs, Keys),
        maplist(clpfd:priced(Keys), Xs, Matrix, Prices),
        sum(Prices, #=, Cost)
    ;   true
    ).

priced(Keys, X, Row, Price) :-
    element(Column, Keys, X),
    element(Column, Row, Price).

%!  chain(+Xs, +Relation) is semidet, constrains
%   Each element of Xs stands in Relation, such as `#<` or `#>=`, to the next.
chain(Xs, Relation) :-
    must_be(list, Xs),
    must_be(nonvar, Relation),
    (   memberchk(Relation, [#=, #=<, #>=, #<, #>])
    ->  Xs ins inf..sup,
        neighbours(Xs, Relation)
    ;   domain_error(chain_relation, Relation)
    ).

neighbours(Xs, Relation) :-
    (   Xs = [X, Y|Others]
    ->  call(Relation, X, Y),
        neighbours([Y|Others], Relation)
    ;   true
    ).

%!  lex_chain(+Lists) is semidet, constrains
%   The Lists, of one length, are in dictionary order. Neighbours may be equal.
lex_chain(Lists) :-
    must_be(list(list), Lists),
    neighbours(Lists, clpfd:not_after(1)).

not_after(_, [], []).
not_after(Tied, [X|Xs], [Y|Ys]) :-
    Tied #==> X #=< Y,
    StillTied #<==> Tied #/\ X #= Y,
    not_after(StillTied, Xs, Ys).

%!  zcompare(?Order, ?X, ?Y) is semidet, constrains
%   As compare/3, for integers that need not be known yet.
zcompare(Order, X, Y) :-
    (   nonvar(Order)
    ->  must_be(oneof([<, =, >]), Order),
        ordered(Order, X, Y)
    ;   integer(X), integer(Y)
    ->  compare(Order, X, Y)
    ;   X #< Y #<==> Less,
        X #> Y #<==> Greater,
        Sign #= Greater - Less,
        freeze(Sign, compare(Order, Sign, 0)),
        freeze(Order, zcompare(Order, X, Y))
    ).

ordered(<, X, Y) :- X #< Y.
ordered(=, X, Y) :- X #= Y.
ordered(>, X, Y) :- X #> Y.

%!  disjoint2(+Rectangles) is semidet, constrains
%   No two Rectangles overlap. Each is a term such as `r(X, Width, Y, Height)`.
disjoint2(Rectangles) :-
    must_be(list, Rectangles),
    (   Rectangles = [First|Others]
    ->  maplist(clpfd:apart(First), Others),
        disjoint2(Others)
    ;   true
    ).

apart(One, Other) :-
    One =.. [_, X1, W1, Y1, H1],
    Other =.. [_, X2, W2, Y2, H2],
    X1 + W1 #=< X2 #\/ X2 + W2 #=< X1 #\/ Y1 + H1 #=< Y2 #\/ Y2 + H2 #=< Y1.

%!  automaton(+Xs, +Nodes, +Arcs) is semidet, constrains
%   An automaton accepts Xs. Nodes lists `source(Node)` and `sink(Node)`, and Arcs lists
%   `arc(From, Integer, To)`.
automaton(Xs, Nodes, Arcs) :- automaton(Xs, _, Xs, Nodes, Arcs, [], [], _).

%!  automaton(?Sequence, ?Template, +Xs, +Nodes, +Arcs, +Counters, +Initials, ?Finals) is semidet, constrains
%   As automaton/3, with Counters that go from Initials to Finals. An `arc(From, Integer, To,
%   Expressions)` gives their next values, from Counters and from Template, which stands for the
%   current element of Sequence.
automaton(Sequence, Template, Xs, Nodes, Arcs, Counters, Initials, Finals) :-
    must_be(list, Xs),
    must_be(list, Nodes),
    must_be(list, Arcs),
    default(Sequence, Xs),
    maplist(clpfd:full_arc(Counters), Arcs, Ends, Updates),
    findall(Node, ( member(End, Nodes), arg(1, End, Node)
                  ; member(arc(From, _, To), Ends), member(Node, [From, To]) ), Named),
    sort(Named, States),
    findall([N, F, Symbol, T],
            ( nth1(N, Ends, arc(From, Symbol, To)), nth1(F, States, From), nth1(T, States, To) ),
            Table),
    marked(source, Nodes, States, First),
    foldl(clpfd:transition(Table, Template-Counters-Updates), Xs, Sequence,
          First-Initials, Last-Finals),
    marked(sink, Nodes, States, Last).

full_arc(Counters, Arc, arc(From, Symbol, To), Next) :-
    (   Arc = arc(From, Symbol, To)
    ->  Next = Counters
    ;   Arc = arc(From, Symbol, To, Next)
    ).

marked(Mark, Nodes, States, State) :-
    findall([N], ( nth1(N, States, Node), End =.. [Mark, Node], memberchk(End, Nodes) ), Rows),
    tuples_in([[State]], Rows).

transition(Table, Rules, X, Element, From-Before, To-After) :-
    tuples_in([[Arc, From, X, To]], Table),
    copy_term_nat(Rules, Element-Before-Updates),
    same_length(Before, After),
    (   Before == []
    ->  true
    ;   transpose(Updates, ByCounter),
        maplist(clpfd:updated(Arc), ByCounter, After)
    ).

updated(Arc, Expressions, Value) :-
    maplist(#=, Values, Expressions),
    element(Arc, Values, Value).

%!  transpose(+Rows, -Columns)
%   Columns lists the columns of a matrix given as a list of Rows of one length.
transpose(Rows, Columns) :-
    must_be(list(list), Rows),
    (   Rows = [First|_]
    ->  columns(First, Rows, Columns)
    ;   Columns = []
    ).

columns([], Rows, []) :- maplist(==([]), Rows).
columns([_|Others], Rows, [Column|Columns]) :-
    heads_tails(Rows, Column, Rests),
    columns(Others, Rests, Columns).

heads_tails([], [], []).
heads_tails([[X|Xs]|Rows], [X|Heads], [Xs|Tails]) :- heads_tails(Rows, Heads, Tails).
