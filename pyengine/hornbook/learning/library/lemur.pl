:- module(lemur, [induce_lm/2, set_lm/2, setting_lm/2]).
:- use_foreign_library('hornbook.learning.fronts.settings').
:- use_foreign_library('hornbook.learning.fronts.cplint').
