:- module(slipcover,
          [ induce/2, induce_par/2, test/7, test_prob/6, cross_validate/5, set_sc/2, setting_sc/2,
            sample/4, test_r/5
          ]).
:- use_foreign_library('hornbook.learning.fronts.settings').
:- use_foreign_library('hornbook.learning.fronts.cplint').
:- use_foreign_library('hornbook.learning.fronts.validation').

%!  test_r(+Program, +Folds, -LL, -AUCROC, -AUCPR)
%   Draw the charts of test/7, for which cplint uses R.
test_r(Program, Folds, LL, AUCROC, AUCPR) :-
    test_prob(Program, Folds, _, _, LL, Scored),
    compute_areas_diagrams_r(Scored, AUCROC, AUCPR).
