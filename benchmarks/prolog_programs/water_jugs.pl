% Depth-first search through states, with a list of those seen.
top :- findall(Moves, path(jugs(0, 0), [jugs(0, 0)], Moves), Paths), Paths = [_|_].

path(jugs(2, _), _, []) :- !.
path(State, Seen, [Move|Moves]) :-
    move(Move, State, Next),
    \+ member(Next, Seen),
    path(Next, [Next|Seen], Moves).

move(fill_big, jugs(_, B), jugs(4, B)).
move(fill_small, jugs(A, _), jugs(A, 3)).
move(empty_big, jugs(_, B), jugs(0, B)).
move(empty_small, jugs(A, _), jugs(A, 0)).
move(into_small, jugs(A, B), jugs(A1, B1)) :- Poured is min(A, 3 - B), A1 is A - Poured, B1 is B + Poured.
move(into_big, jugs(A, B), jugs(A1, B1)) :- Poured is min(B, 4 - A), A1 is A + Poured, B1 is B - Poured.
