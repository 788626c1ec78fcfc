:- module(decisions, [dt_solve/2, dt_solve/3]).
:- use_foreign_library('hornbook.inference.decisions.predicates').
