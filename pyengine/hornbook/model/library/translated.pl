:- module(translated, ['$translated_clause'/2]).

% clause/2 as a cplint program expects it: see translated.py.
'$translated_clause'(Head, Body) :-
    (   '$cplint_clauses'(Head, Body, Clauses)
    ->  member(Head-Body, Clauses)
    ;   clause(Head, Body)
    ).
