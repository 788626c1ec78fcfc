:- module(option,
          [option/2, option/3, select_option/3, select_option/4, merge_options/3, dict_options/2]).

%!  option(?Option, +Options)
%   The first option in Options with the name of Option unifies with it. Options is a dict, or a
%   list of `Name(Value)` or `Name = Value`.
option(Option, Options) :- select_option(Option, Options, _).

%!  option(?Option, +Options, +Default)
%   As option/2, giving Option the value Default if Options does not name it.
option(Option, Options, Default) :- select_option(Option, Options, _, Default).

%!  select_option(?Option, +Options, -Rest)
%   As option/2, where Rest holds the other options.
select_option(Option, Options, Rest) :-
    named(Option, Options, Found, Rest),
    Option = Found.

%!  select_option(?Option, +Options, -Rest, +Default)
%   As option/3, where Rest holds the other options.
select_option(Option, Options, Rest, Default) :-
    (   named(Option, Options, Found, Others)
    ->  Option = Found,
        Rest = Others
    ;   arg(1, Option, Default),
        Rest = Options
    ).

named(Option, Options, Found, Rest) :-
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    (   is_dict(Options)
    ->  Found =.. [Name, Value],
        get_dict(Name, Options, Value),
        del_dict(Name, Options, _, Rest)
    ;   selectchk(Found, Options, Others)
    ->  Rest = Others
    ;   Found =.. [Name, Value],
        selectchk(Name = Value, Options, Rest)
    ).

%!  merge_options(+New, +Old, -Merged)
%   Merged has the options in New, and those in Old that New does not name, in order of name.
merge_options(New, Old, Merged) :-
    append(New, Old, Options),
    maplist(option:keyed, Options, Pairs),
    sort(1, @<, Pairs, Sorted),
    pairs_values(Sorted, Merged).

keyed(Written, Name-Option) :-
    (   Written = (Name = Value)
    ->  Option =.. [Name, Value]
    ;   functor(Written, Name, _),
        Option = Written
    ).

%!  dict_options(?Dict, ?Options)
%   Options lists `Key(Value)` for each entry of Dict.
dict_options(Dict, Options) :-
    (   nonvar(Dict)
    ->  dict_pairs(Dict, _, Pairs),
        maplist(option:entry, Pairs, Options)
    ;   merge_options(Options, [], Distinct),
        maplist(option:entry, Pairs, Distinct),
        dict_pairs(Dict, _, Pairs)
    ).

entry(Key-Value, Option) :- Option =.. [Key, Value].
