:- module(statistics, [time/1, call_time/2, format_time/3]).

%!  time(:Goal) is nondet, looks, prints
%   Call Goal, and print how long it took at each answer, on failure and on an error.
time(Goal) :-
    clocks(Start),
    (   catch(call_cleanup(Goal, Finished = true), Error, (statistics:report(Start), throw(Error))),
        report(Start),
        (   Finished == true
        ->  !
        ;   true
        )
    ;   report(Start),
        fail
    ).

%!  call_time(:Goal, -Time) is nondet, looks
%   Call Goal. Time is a dict with the `cpu` and `wall` seconds that it has taken.
call_time(Goal, Time) :-
    clocks(Start),
    call(Goal),
    elapsed(Start, Cpu, Wall),
    dict_pairs(Time, time, [cpu-Cpu, wall-Wall]).

clocks(Cpu-Wall) :-
    statistics(cputime, Cpu),
    get_time(Wall).

elapsed(CpuBefore-WallBefore, Cpu, Wall) :-
    clocks(CpuNow-WallNow),
    Cpu is CpuNow - CpuBefore,
    Wall is WallNow - WallBefore.

report(Start) :-
    elapsed(Start, Cpu, Wall),
    format(user_error, "~N% ~3f CPU in ~3f seconds~n", [Cpu, Wall]).

%!  format_time(+Output, +Format, +When)
%   Write a time stamp or a `date` term by a `strftime` Format, to any Output of format/3.
format_time(Output, Format, When) :-
    '$time_text'(Format, When, Text),
    format(Output, "~w", [Text]).
