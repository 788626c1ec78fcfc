:- module(map, [map/3, abd_prob/3]).
:- use_foreign_library('hornbook.inference.exact.likeliest').
:- use_foreign_library('hornbook.inference.exact.abduction').
