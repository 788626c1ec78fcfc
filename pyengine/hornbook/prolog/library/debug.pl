:- module(debug, [debug/1, nodebug/1, debugging/1, debug/3, assertion/1]).

%!  debug(+Topic)
%   Turn on the messages of debug/3 about Topic.
debug(Topic) :-
    nodebug(Topic),
    recordz('$debugging', Topic).

%!  nodebug(+Topic)
%   Turn off the messages about Topic.
nodebug(Topic) :- forall(recorded('$debugging', Topic, Reference), erase(Reference)).

%!  debugging(?Topic)
%   Messages about Topic are on.
debugging(Topic) :- recorded('$debugging', Topic).

%!  debug(+Topic, +Format, +Arguments)
%   Print a line, as format/2 would, if messages about Topic are on.
debug(Topic, Format, Arguments) :-
    (   \+ \+ debugging(Topic)
    ->  format(string(Line), Format, Arguments),
        format(user_error, "~N% ~w~n", [Line])
    ;   true
    ).

%!  assertion(:Goal:negated) is det, prints
%   Raise an error unless Goal succeeds. It binds nothing.
assertion(Goal) :-
    (   \+ catch(Goal, error(Formal, _), debug:assertion_failed(Formal, Goal))
    ->  assertion_failed(fail, Goal)
    ;   true
    ).

assertion_failed(Reason, Goal) :-
    format(string(Message), "This assertion does not hold: ~p.", [Goal]),
    throw(error(assertion_error(Reason, user:Goal), context(_, Message))).
