:- module(why, [why/1, why/2, why/4]).
:- use_foreign_library('hornbook.inference.exact.why').
