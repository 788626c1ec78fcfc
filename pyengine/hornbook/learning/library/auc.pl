:- module(auc, [compute_areas/5, compute_areas_diagrams/5, compute_maxacc/2]).
:- use_foreign_library('hornbook.learning.fronts.auc').
