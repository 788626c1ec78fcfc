:- module(reliability, [importance/2, cut_sets/3]).
:- use_foreign_library('hornbook.inference.exact.reliability').
