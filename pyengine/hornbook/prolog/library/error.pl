:- module(error,
          [ must_be/2, is_of_type/2, type_error/2, domain_error/2, existence_error/2,
            existence_error/3, permission_error/3, instantiation_error/1,
            uninstantiation_error/1, resource_error/1, representation_error/1, syntax_error/1
          ]).

%!  type_error(+Type, +Culprit)
%   Throw the error that says Culprit is not of this Type.
type_error(Type, Culprit) :- throw(error(type_error(Type, Culprit), _)).

%!  domain_error(+Domain, +Culprit)
%   Throw the error that says Culprit has the right type but lies outside Domain.
domain_error(Domain, Culprit) :- throw(error(domain_error(Domain, Culprit), _)).

%!  existence_error(+Kind, +Culprit)
%   Throw the error that says there is no Culprit of this Kind.
existence_error(Kind, Culprit) :- throw(error(existence_error(Kind, Culprit), _)).

%!  existence_error(+Kind, +Culprit, +Where)
%   Throw the error that says Where holds no Culprit of this Kind.
existence_error(Kind, Culprit, Where) :- throw(error(existence_error(Kind, Culprit, Where), _)).

%!  permission_error(+Action, +Kind, +Culprit)
%   Throw the error that says Action is not allowed on Culprit.
permission_error(Action, Kind, Culprit) :-
    throw(error(permission_error(Action, Kind, Culprit), _)).

%!  instantiation_error(+Culprit)
%   Throw the error that says an argument is not bound enough.
instantiation_error(_) :- throw(error(instantiation_error, _)).

%!  uninstantiation_error(+Culprit)
%   Throw the error that says Culprit should have been a variable.
uninstantiation_error(Culprit) :- throw(error(uninstantiation_error(Culprit), _)).

%!  resource_error(+Resource)
%   Throw the error that says Resource has run out.
resource_error(Resource) :- throw(error(resource_error(Resource), _)).

%!  representation_error(+Limit)
%   Throw the error that says a value goes past Limit.
representation_error(Limit) :- throw(error(representation_error(Limit), _)).

%!  syntax_error(+Reason)
%   Throw a syntax error.
syntax_error(Reason) :- throw(error(syntax_error(Reason), _)).

%!  must_be(+Type, @Term)
%   Raise the fitting error unless Term is of Type, such as `integer`, `positive_integer`,
%   `between(Low, High)`, `oneof(Values)` or `list(Type)`.
must_be(Type, Term) :-
    (   is_of_type(Type, Term)
    ->  true
    ;   complain(Type, Term)
    ).

complain(var, Term) :- !, uninstantiation_error(Term).
complain(_, Term) :- var(Term), !, instantiation_error(Term).
complain(ground, Term) :- !, instantiation_error(Term).
complain(acyclic, Term) :- !, domain_error(acyclic_term, Term).
complain(cyclic, Term) :- !, domain_error(cyclic_term, Term).
complain(list_or_partial_list, Term) :- !, type_error(list, Term).
complain(Type, Term) :-
    (   element_type(Type, Element)
    ->  '$list_front'(Term, _, Tail),
        (   var(Tail)
        ->  instantiation_error(Tail)
        ;   Tail == []
        ->  maplist(error:must_be(Element), Term)
        ;   type_error(Type, Term)
        )
    ;   type_error(Type, Term)
    ).

element_type(list, any).
element_type(proper_list, any).
element_type(list(Type), Type).
element_type(chars, char).
element_type(codes, code).

%!  is_of_type(+Type, @Term)
%   Term is of Type, one of the types that must_be/2 knows.
is_of_type(Type, Term) :-
    (   var(Type)
    ->  instantiation_error(Type)
    ;   Type == list
    ->  is_list(Term)
    ;   Type == list_or_partial_list
    ->  '$list_front'(Term, _, Tail),
        ( var(Tail) -> true ; Tail == [] )
    ;   type_test(Type, Term, Test)
    ->  \+ \+ call(error:Test)
    ;   existence_error(type, Type)
    ).

type_test(any, _, true).
type_test(acyclic, X, acyclic_term(X)).
type_test(atom, X, atom(X)).
type_test(atomic, X, atomic(X)).
type_test(between(Low, High), X, is_between(Low, High, X)).
type_test(bool, X, is_one_of([true, false], X)).
type_test(boolean, X, is_one_of([true, false], X)).
type_test(callable, X, callable(X)).
type_test(char, X, is_char(X)).
type_test(chars, X, is_list_of(char, X)).
type_test(code, X, is_between(0, 0x10ffff, X)).
type_test(codes, X, is_list_of(code, X)).
type_test(compound, X, compound(X)).
type_test(constant, X, atomic(X)).
type_test(cyclic, X, cyclic_term(X)).
type_test(dict, X, is_dict(X)).
type_test(float, X, float(X)).
type_test(ground, X, ground(X)).
type_test(integer, X, integer(X)).
type_test(list(Type), X, is_list_of(Type, X)).
type_test(negative_integer, X, is_negative(X)).
type_test(nonneg, X, is_between(0, inf, X)).
type_test(nonvar, X, nonvar(X)).
type_test(number, X, number(X)).
type_test(oneof(Values), X, is_one_of(Values, X)).
type_test(pair, X, subsumes_term(_-_, X)).
type_test(positive_integer, X, is_between(1, inf, X)).
type_test(proper_list, X, is_list(X)).
type_test(rational, X, rational(X)).
type_test(string, X, string(X)).
type_test(symbol, X, atom(X)).
type_test(text, X, is_text(X)).
type_test(var, X, var(X)).

is_between(Low, High, X) :-
    (   integer(Low), ( integer(High) ; High == inf ; High == infinite )
    ->  integer(X)
    ;   number(X)
    ),
    X >= Low,
    ( atom(High) -> true ; X =< High ).

is_negative(X) :- integer(X), X < 0.

is_one_of(Values, X) :- nonvar(X), memberchk(X, Values).

is_char(X) :- atom(X), atom_length(X, 1).

is_list_of(Type, X) :- is_list(X), maplist(error:is_of_type(Type), X).

is_text(X) :- ( atom(X) ; string(X) ; is_list_of(char, X) ; is_list_of(code, X) ).
