:- module(rows, ['$rows'/3]).
:- use_foreign_library('hornbook.relations.gate').
