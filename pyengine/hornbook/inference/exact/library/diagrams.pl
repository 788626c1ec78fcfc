:- module(diagrams, [bdd_dot_string/3, map_bdd_dot_string/6, abd_bdd_dot_string/6]).
:- use_foreign_library('hornbook.inference.exact.drawing').
