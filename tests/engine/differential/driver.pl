% Prints a goal's answers. SWI-Prolog and Hornbook both run this text, so they print alike.
% The driver's own words stand between \1 and \2, to tell them from what the goal writes.

driver_answers(Goal, Bindings) :-
    nb_setval(driver_count, 0),
    catch(driver_enumerate(Goal, Bindings), Ball, driver_ball(Ball)).

driver_enumerate(Goal, Bindings) :-
    call_cleanup(Goal, Finished = true),
    nb_getval(driver_count, Before),
    Count is Before + 1,
    nb_setval(driver_count, Count),
    (   Finished == true
    ->  driver_answer(Bindings, '.')
    ;   Count >= 12
    ->  driver_answer(Bindings, ' ; ...')
    ;   driver_answer(Bindings, ' ;'),
        fail
    ),
    !.
driver_enumerate(_, _) :-
    format("\1\false.\2\~n").

driver_ball(Ball) :-
    (   Ball = error(Formal, _)
    ->  Shown = error(Formal)
    ;   Shown = throw(Ball)
    ),
    copy_term_nat(Shown, Copy),
    driver_print([Copy], [], '.').

driver_answer(Bindings, End) :-
    driver_visible(Bindings, Visible),
    copy_term(Visible, Copy, Residue),
    driver_name(Copy, [], Names, Bound),
    lists:append(Bound, Residue, Items),
    driver_print(Items, Names, End).

driver_visible([], []).
driver_visible([Name=Value|Bindings], Visible) :-
    (   sub_atom(Name, 0, 1, _, '_')
    ->  Visible = Rest
    ;   Visible = [Name=Value|Rest]
    ),
    driver_visible(Bindings, Rest).

% An unbound variable takes the first name that it has in the goal.
driver_name([], Names, Names, []).
driver_name([Name=Value|Bindings], Known, Names, Bound) :-
    (   var(Value), \+ driver_is_named(Value, Known)
    ->  driver_name(Bindings, [Name=Value|Known], Names, Bound)
    ;   Bound = [driver_binding(Name, Value)|Rest],
        driver_name(Bindings, Known, Names, Rest)
    ).

driver_is_named(Variable, [_=Other|Names]) :-
    ( Variable == Other -> true ; driver_is_named(Variable, Names) ).

driver_number([], _, Names, Names).
driver_number([Variable|Variables], Number, Known, Names) :-
    (   driver_is_named(Variable, Known)
    ->  driver_number(Variables, Number, Known, Names)
    ;   atom_concat('_G', Number, Name),
        Next is Number + 1,
        driver_number(Variables, Next, [Name=Variable|Known], Names)
    ).

driver_print(Items, Known, End) :-
    term_variables(Items, Variables),
    driver_number(Variables, 1, Known, Names),
    format("\1\"),
    (   Items == []
    ->  write(true)
    ;   driver_items(Items, [quoted(true), priority(699), variable_names(Names)])
    ),
    format("~w\2\~n", [End]).

driver_items([Item|Items], Options) :-
    (   Item = driver_binding(Name, Value)
    ->  format("~w = ", [Name]),
        ( atom(Value) -> writeq(Value) ; write_term(Value, Options) )
    ;   write_term(Item, Options)
    ),
    (   Items == []
    ->  true
    ;   write(', '),
        driver_items(Items, Options)
    ).
