:- module(compatibility,
          [ garbage_collect/0, set_prolog_stack/2, nodebug/0, put_attr/2, get_attr/2,
            date_time_value/3, strip_module/3,
            with_mutex/2, concurrent_maplist/2, concurrent_maplist/3, checklist/2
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

%!  put_attr(?Var, ?Value) is det, constrains
%   SWISH's form of put_attr/3, for the program's own module.
put_attr(Var, Value) :- put_attr(Var, user, Value).

%!  get_attr(?Var, -Value)
%   SWISH's form of get_attr/3, for the program's own module.
get_attr(Var, Value) :- get_attr(Var, user, Value).

%!  date_time_value(?Key, +Date, -Value)
%   Value is a part of a `date/9` term: its `year`, `month`, `day`, `hour`, `minute`, `second`,
%   `utc_offset`, `time_zone`, `daylight_saving`, `date` or `time`.
date_time_value(Key, date(Y, M, D, H, Mn, S, Offset, Zone, Summer), Value) :-
    member(Key-Found, [ year-Y, month-M, day-D, hour-H, minute-Mn, second-S, utc_offset-Offset,
                        time_zone-Zone, daylight_saving-Summer, date-date(Y, M, D),
                        time-time(H, Mn, S) ]),
    Found \== (-),
    Value = Found.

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
