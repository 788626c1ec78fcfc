:- module(dashboard, [parameters/1]).
:- use_foreign_library('hornbook.notebook.exploring.parameters').
