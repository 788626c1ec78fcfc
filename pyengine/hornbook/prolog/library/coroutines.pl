:- module(coroutines,
          [dif/2, freeze/2, frozen/2, when/2, copy_term/3, call_residue_vars/2]).

% A variable's attribute lists its suspensions, newest first. Each is waiting(Done, Goal), where
% Goal is the dif/2, freeze/2 or when/2 to try again. Several variables may hold one suspension,
% and the first to wake it binds Done.

%!  dif(@A, @B) is nondet, constrains
%   A and B differ, and any later unification that would make them identical fails.
dif(A, B) :-
    '$dif'(A, B, Watched),
    '$suspend'(Watched, waiting(_, dif(A, B))).

%!  freeze(@Variable, :Goal) is nondet, constrains
%   Call Goal as soon as Variable is bound.
freeze(Variable, Goal) :-
    (   var(Variable)
    ->  '$suspend'([Variable], waiting(_, freeze(Variable, Goal)))
    ;   call(Goal)
    ).

%!  when(+Condition, :Goal) is nondet, constrains
%   Call Goal as soon as Condition holds. It is made of nonvar/1, ground/1, `?=`, `,` and `;`.
when(Condition, Goal) :-
    '$when'(Condition, Remaining, Watched),
    (   Watched == []
    ->  call(Goal)
    ;   '$suspend'(Watched, waiting(_, when(Remaining, Goal)))
    ).

attr_unify_hook(Suspensions, _) :-
    reverse(Suspensions, OldestFirst),
    wake(OldestFirst).

wake([]).
wake([waiting(Done, Goal)|Suspensions]) :-
    (   var(Done)
    ->  Done = true,
        retry(Goal)
    ;   true
    ),
    wake(Suspensions).

retry(dif(A, B)) :- dif(A, B).
retry(freeze(Variable, Goal)) :- freeze(Variable, Goal).
retry(when(Condition, Goal)) :- when(Condition, Goal).

%!  frozen(@Term, -Goal)
%   Goal is the conjunction of the goals that wait on the variables of Term, or `true`.
frozen(Term, Goal) :-
    term_attvars(Term, Constrained),
    maplist(get_attrs, Constrained, Attributes),
    term_variables(Constrained-Attributes, Variables),
    findall(Variables-Residue, residue(Term, Constrained, Residue), [Copies-Goals]),
    maplist(coroutines:restore, Copies, Variables),
    (   Goals == []
    ->  Goal = true
    ;   comma_list(Conjunction, Goals),
        Goal = Conjunction
    ).

% Finding the residue binds the Done flags, whose copies must not bind the real ones.
restore(Copy, Variable) :-
    (   var(Copy)
    ->  Copy = Variable
    ;   true
    ).

%!  copy_term(+Term, -Copy, -Goals)
%   Copy is Term with fresh, unconstrained variables, and calling Goals would constrain them again.
copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Constrained),
    findall(Term-Residue, residue(Term, Constrained, Residue), [Copy-Goals]).

residue(Term, Constrained, Goals) :-
    '$linear_residue'(Term, Constrained, Constraints),
    (   Constraints == []
    ->  Goals = Others
    ;   comma_list(Conjunction, Constraints),
        Goals = [{Conjunction}|Others]
    ),
    '$solver_residue'(Constrained, Others, Waiting),
    variables_residue(Constrained, Waiting, []),
    !,
    maplist(del_attrs, Constrained).

variables_residue([]) --> [].
variables_residue([Variable|Variables]) -->
    (   { get_attrs(Variable, Attributes) }
    ->  attributes_residue(Attributes, Variable)
    ;   []
    ),
    variables_residue(Variables).

attributes_residue([], _) --> [].
attributes_residue(att(Module, Value, More), Variable) -->
    (   { Module == coroutines }
    ->  { reverse(Value, Suspensions) },
        suspensions_residue(Suspensions)
    ;   { Module == clpr ; subsumes_term('$goals'(_), Value) }
    ->  []
    ;   { current_predicate(attribute_goals/3) },
        call(attribute_goals, Variable)
    ->  []
    ;   [put_attr(Variable, Module, Value)]
    ),
    attributes_residue(More, Variable).

suspensions_residue([]) --> [].
suspensions_residue([waiting(Done, Goal)|Suspensions]) -->
    (   { var(Done), Done = true, simplified(Goal, Shown) }
    ->  [Shown]
    ;   []
    ),
    suspensions_residue(Suspensions).

% A dif/2 is shown as the bindings that it forbids, and not at all once they are impossible.
simplified(Goal, Shown) :-
    (   Goal = dif(A, B)
    ->  unifiable(A, B, Newest),
        (   Newest = [X=Y]
        ->  Shown = dif(X, Y)
        ;   reverse(Newest, Bindings),
            maplist(arg(1), Bindings, Xs),
            maplist(arg(2), Bindings, Ys),
            Left =.. [f|Xs],
            Right =.. [f|Ys],
            Shown = dif(Left, Right)
        )
    ;   Shown = Goal
    ).

%!  call_residue_vars(:Goal, -Variables) is nondet, looks
%   Call Goal; Variables lists the variables that it has newly left constrained.
call_residue_vars(Goal, Variables) :-
    '$constrained_variables'(Before),
    call(Goal),
    '$constrained_variables'(After),
    sort(Before, Old),
    sort(After, All),
    ord_subtract(All, Old, Variables).
