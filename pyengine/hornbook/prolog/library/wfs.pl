:- module(wfs, [tnot/1, undefined/0, call_delays/2]).
:- use_foreign_library('hornbook.prolog.negation').

%!  tnot(:Goal:negated)
%   The tabled Goal has no answer. In a cycle this follows the well-founded semantics, under which
%   an answer may be undefined.
tnot(Goal) :- '$tnot'(Goal).
