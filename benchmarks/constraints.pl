% The puzzles of constraints.py. Each predicate gives its first solution.
:- use_module(library(clpfd)).

sudoku(Cells) :-
    Cells = [8,_,_, _,_,_, _,_,_,   _,_,3, 6,_,_, _,_,_,   _,7,_, _,9,_, 2,_,_,
             _,5,_, _,_,7, _,_,_,   _,_,_, _,4,5, 7,_,_,   _,_,_, 1,_,_, _,3,_,
             _,_,1, _,_,_, _,6,8,   _,_,8, 5,_,_, _,1,_,   _,9,_, _,_,_, 4,_,_],
    Cells ins 1..9,
    findall(Places, house(Places), Houses),
    maplist(differ_at(Cells), Houses),
    labeling([ff], Cells).

house(Places) :-
    member(Kind, [row, column, box]),
    between(0, 8, Number),
    findall(Place, ( between(0, 80, Place), lies_in(Kind, Place, Number) ), Places).

lies_in(row, Place, Number) :- Number =:= Place // 9.
lies_in(column, Place, Number) :- Number =:= Place mod 9.
lies_in(box, Place, Number) :- Number =:= Place // 27 * 3 + Place mod 9 // 3.

differ_at(Cells, Places) :-
    maplist(cell(Cells), Places, Chosen),
    all_distinct(Chosen).

cell(Cells, Place, Cell) :- nth0(Place, Cells, Cell).

queens(Rows) :-
    length(Rows, 30),
    Rows ins 1..30,
    peaceful(Rows),
    labeling([ff], Rows).

peaceful([]).
peaceful([Row|Rows]) :-
    foldl(spares(Row), Rows, 1, _),
    peaceful(Rows).

spares(Row, Other, Distance, Next) :-
    Row #\= Other,
    abs(Row - Other) #\= Distance,
    Next #= Distance + 1.

% Solved twenty times, since once is too quick for a browser's clock.
send_more(Digits) :-
    forall(between(1, 19, _), once(letters(_))),
    letters(Digits).

letters([S,E,N,D,M,O,R,Y]) :-
    [S,M] ins 1..9,
    [E,N,D,O,R,Y] ins 0..9,
    all_different([S,E,N,D,M,O,R,Y]),
    1000*(S + M) + 100*(E + O) + 10*(N + R) + D + E #= 10000*M + 1000*O + 100*N + 10*E + Y,
    label([S,E,N,D,M,O,R,Y]).

% The shortest schedule for seven jobs, as Duration-Workers, with five workers.
schedule(End-Starts) :-
    maplist(job(End), [3-2, 4-3, 2-2, 5-1, 3-4, 2-3, 4-2], Starts, Tasks),
    Starts = [A, B, C, _, E, _, G],
    A + 3 #=< E, B + 4 #=< C, E + 3 #=< G,
    cumulative(Tasks, [limit(5)]),
    End in 0..16,
    labeling([min(End)], [End|Starts]).

job(End, Duration-Workers, Start, task(Start, Duration, _, Workers, _)) :-
    Start in 0..14,
    Start + Duration #=< End.

knights_tour(Successors) :-
    numlist(1, 64, Squares),
    maplist(jumps, Squares, Successors),
    circuit(Successors),
    labeling([ff], Successors).

jumps(Square, Next) :-
    findall(To, ( between(1, 64, To), jump(Square, To) ), [First|Others]),
    foldl(either, Others, First, Domain),
    Next in Domain.

jump(From, To) :-
    abs(((From - 1) // 8 - (To - 1) // 8) * ((From - 1) mod 8 - (To - 1) mod 8)) =:= 2.

either(Value, Domain, Domain \/ Value).
