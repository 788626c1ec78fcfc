:- module(grammar, [phrase/2, phrase/3, call_dcg/3]).

%!  phrase(:Body//, ?List)
%   The grammar Body covers the whole of List.
phrase(Body, List) :-
    '$grammar_goal'(Body, List, [], Goal),
    call(Goal).

%!  phrase(:Body//, ?List, ?Rest)
%   The grammar Body covers List up to Rest.
phrase(Body, List, Rest) :-
    '$grammar_goal'(Body, List, Rest, Goal),
    call(Goal).

%!  call_dcg(:Body//, ?State0, ?State)
%   As phrase/3, where the two states need not be lists.
call_dcg(Body, State0, State) :-
    '$grammar_goal'(Body, Before, After, Goal),
    Before = State0,
    After = State,
    call(Goal).
