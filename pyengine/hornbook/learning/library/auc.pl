:- module(auc,
          [ compute_areas/5, compute_areas_diagrams/5, compute_areas_diagrams_r/3, compute_maxacc/2
          ]).
:- use_foreign_library('hornbook.learning.fronts.auc').

%!  compute_areas_diagrams_r(+Scored, -AUCROC, -AUCPR)
%   Draw the charts of compute_areas_diagrams/5, for which cplint uses R.
compute_areas_diagrams_r(Scored, AUCROC, AUCPR) :-
    compute_areas_diagrams(Scored, AUCROC, ROC, AUCPR, PR),
    render(ROC),
    render(PR).
