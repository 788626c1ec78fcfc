:- module(viterbi, [viterbi/3, kbest/3, kbest/4]).
:- use_foreign_library('hornbook.inference.exact.proofs').
