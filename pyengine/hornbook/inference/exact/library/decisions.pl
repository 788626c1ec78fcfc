:- module(decisions, [dt_solve/2]).
:- use_foreign_library('hornbook.inference.exact.decisions').
