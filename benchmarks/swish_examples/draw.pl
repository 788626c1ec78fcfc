% Runs in SWI-Prolog. It loads a cplint program, then reads requests from standard
% input. For each it prints its results, or `unusable` if anything went wrong, and then `done`.
:- module(draw, [serve/1]).

:- dynamic load_error/0.

user:message_hook(_, error, _) :- assertz(draw:load_error), fail.

% Charts in R have no bearing on the numbers.
user:bar_r(_).
user:bar_r(_, _).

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

answer(solve(Text, Limit)) :-
    term_string(Query, Text, [variable_names(Names), module(user)]),
    forall(limit(Limit, user:Query),
           ( include([_ = Value]>>(atom(Value) ; number(Value)), Names, Simple),
             format("~nanswer ~k~n", [Simple]),
             flush_output
           )).
answer(draw(Query, Evidence, Argument, Count, Seconds)) :-
    set_random(seed(1)),
    Deadline is cputime + Seconds,
    Blocks is Count // 50,
    forall(( between(1, Blocks, _), cputime < Deadline ),
           ( % Evidence on a real number is never met.
             call_with_inference_limit(block((Query, Value = Argument), Evidence, Value, 50, Values),
                                       20_000_000, Outcome),
             Outcome \== inference_limit_exceeded,
             format("~nblock ~W~n", [Values, [quoted(true), ignore_ops(true)]]),
             flush_output
           )).

block(Query, true, Argument, Count, Values) :-
    !,
    user:mc_sample_arg(Query, Count, Argument, Values).
block(Query, Evidence, Argument, Count, Values) :-
    user:mc_rejection_sample_arg(Query, Evidence, Count, Argument, Values).
