:- module(compatibility,
          [ garbage_collect/0, set_prolog_stack/2, nodebug/0, strip_module/3,
            with_mutex/2, concurrent_maplist/2, concurrent_maplist/3, checklist/2, tnot/1
          ]).

% What programs call to manage a machine that has threads, modules, stacks and a debugger.

%!  garbage_collect
%   Does nothing: memory is freed as soon as it falls out of use.
garbage_collect.

%!  set_prolog_stack(+Stack, +Setting)
%   Does nothing: there are no stacks to tune.
set_prolog_stack(_, _).

%!  nodebug
%   Does nothing.
nodebug.

%!  strip_module(+Term, -Module, -Plain)
%   Plain is Term without its `Module:` qualifiers. Module is the innermost one, or `user`.
strip_module(Term, Module, Plain) :- unqualified(Term, user, Module, Plain).

unqualified(Term, Outer, Module, Plain) :-
    (   nonvar(Term),
        Term = Inner:Rest,
        atom(Inner)
    ->  unqualified(Rest, Inner, Module, Plain)
    ;   Module = Outer,
        Plain = Term
    ).

%!  with_mutex(+Mutex, :Goal)
%   Call Goal once. There is one thread, so nothing needs locking.
with_mutex(_, Goal) :- once(Goal).

%!  concurrent_maplist(:Goal/1, +List)
%   The first answer of maplist/2, on one thread.
concurrent_maplist(Goal, Xs) :- once(maplist(Goal, Xs)).

%!  concurrent_maplist(:Goal/2, +List1, ?List2)
%   The first answer of maplist/3, on one thread.
concurrent_maplist(Goal, Xs, Ys) :- once(maplist(Goal, Xs, Ys)).

%!  checklist(:Goal/1, +List)
%   The older name of maplist/2.
checklist(Goal, Xs) :- maplist(Goal, Xs).

%!  tnot(:Goal:negated)
%   The tabled Goal has no answer. A cycle through it is an error.
tnot(Goal) :- \+ Goal.
