:- module(tracer, [trace/0, gtrace/0, notrace/0, '$trace'/2, '$trace_from'/3]).
:- use_foreign_library('hornbook.notebook.display.traces').

%!  trace is det, prints
%   Show each step of the goals that follow it in its query or clause, as in `trace, Goal`. The
%   page steps through them; a terminal prints the ports Call, Exit, Redo, Fail and Exception.
trace :-
    Advice = "Write trace before the goal to follow, as in: trace, Goal. It cannot follow ~w.",
    print_message(warning, format(Advice, ['the goal of prob/2 or of a sampler'])).

%!  gtrace is det, prints
%   The same as trace/0.
gtrace :- trace.

%!  notrace
%   Show no further steps, until the next trace/0.
notrace.
