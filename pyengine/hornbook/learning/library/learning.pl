:- module(learning, [learn/0, learn/1, '$learn_text'/2]).
:- use_foreign_library('hornbook.learning.fronts.models').
