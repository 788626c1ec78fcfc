% Runs in SWI-Prolog. It loads a program for cplint's sampler, then reads requests from standard
% input. For each it prints blocks of samples, or `unusable` if anything went wrong, and `done`.
:- module(draw, [serve/1]).

:- dynamic load_error/0.

user:message_hook(_, error, _) :- assertz(draw:load_error), fail.

serve(File) :-
    load_files(user:File, [encoding(utf8)]),
    prompt(_, ''),
    repeat,
    catch(read_term(Request, [module(user)]), _, Request = unreadable),
    (   Request == end_of_file
    ->  !
    ;   (   \+ load_error, catch(answer(Request), _, fail)
        ->  true
        ;   format("~nunusable~n")
        ),
        format("done~n"),
        flush_output,
        fail
    ).

answer(draw(Query, Evidence, Argument, Count, Seconds)) :-
    set_random(seed(1)),
    Deadline is cputime + Seconds,
    Blocks is Count // 50,
    forall(( between(1, Blocks, _), cputime < Deadline ),
           ( block((Query, Value = Argument), Evidence, Value, 50, Values),
             format("~nblock ~W~n", [Values, [quoted(true), ignore_ops(true)]]),
             flush_output
           )).

block(Query, true, Argument, Count, Values) :-
    !,
    user:mc_sample_arg(Query, Count, Argument, Values).
block(Query, Evidence, Argument, Count, Values) :-
    user:mc_rejection_sample_arg(Query, Evidence, Count, Argument, Values).
