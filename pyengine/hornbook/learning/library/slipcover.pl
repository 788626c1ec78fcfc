:- module(slipcover,
          [ induce/2, induce_par/2, test/7, test_prob/6, cross_validate/5, set_sc/2, setting_sc/2,
            sample/4
          ]).
:- use_foreign_library('hornbook.learning.fronts.settings').
:- use_foreign_library('hornbook.learning.fronts.cplint').
:- use_foreign_library('hornbook.learning.fronts.validation').
