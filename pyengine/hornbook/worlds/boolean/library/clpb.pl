:- module(clpb,
          [ op(300, fy, ~), op(500, yfx, #),
            sat/1, taut/2, labeling/1, sat_count/2, weighted_maximum/3, random_labeling/2
          ]).
:- use_foreign_library('hornbook.worlds.boolean.predicates').

%!  sat(+Expression) is semidet, constrains
%!  random_labeling(+Seed, +Xs) is semidet, constrains

attr_unify_hook(Member, _) :- '$boolean_unified'(Member).

%!  labeling(+Xs) is nondet, constrains
%   Try 0 and then 1 for each of the Boolean variables Xs.
labeling(Xs) :-
    '$boolean_order'(Xs, Open),
    bits(Open).

bits([]).
bits([X|Xs]) :- bit(X), bits(Xs).

bit(X) :-
    (   var(X)
    ->  ( X = 0 ; X = 1 )
    ;   true
    ).

%!  weighted_maximum(+Weights, +Xs, -Most) is nondet, constrains
%   Bind Xs to each solution in which the Weights of those that are 1 have the greatest sum, Most.
weighted_maximum(Weights, Xs, Most) :-
    '$boolean_best'(Weights, Xs, Most),
    '$boolean_order'(Xs, Open),
    keep_best(Open, Weights, Xs, Most).

keep_best([], _, _, _).
keep_best([X|Open], Weights, Xs, Most) :-
    bit(X),
    '$boolean_best'(Weights, Xs, Most),
    keep_best(Open, Weights, Xs, Most).
