:- module(exploring, [parameters/1, sweep/3, tornado/3, draw_model/0, draw_model/1]).
:- use_foreign_library('hornbook.notebook.exploring.parameters').
:- use_foreign_library('hornbook.notebook.exploring.sweep').
:- use_foreign_library('hornbook.notebook.exploring.drawing').
