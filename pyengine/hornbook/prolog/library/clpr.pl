:- module(clpr, ['{}'/1, entailed/1, sup/2, inf/2, maximize/1, minimize/1, dump/3]).

%!  {}(+Constraints) is nondet, constrains
%   Linear equations and inequalities over the reals hold, such as `{Y = 2*X + 1, X > 0}`.
%   A variable is bound to a float as soon as they determine it. A product of unknowns waits.
{Constraints} :-
    (   nonvar(Constraints),
        Constraints = (First, Rest)
    ->  {First},
        {Rest}
    ;   nonvar(Constraints),
        Constraints = (Either ; Or)
    ->  (   {Either}
        ;   {Or}
        )
    ;   '$linear_post'(Constraints, Variables, Values),
        Variables = Values
    ).

attr_unify_hook(Waiting, Other) :-
    '$linear_wake'(Waiting, Other, Variables, Values),
    Variables = Values.

%!  entailed(+Constraint)
%   Constraint follows from the linear constraints posted so far.
entailed(Constraint) :-
    must_be(callable, Constraint),
    (   opposite(Constraint, Opposite)
    ->  \+ {Opposite}
    ;   type_error(clpr_constraint, Constraint)
    ).

opposite((A, B), (NotA ; NotB)) :- nonvar(A), nonvar(B), opposite(A, NotA), opposite(B, NotB).
opposite(A = B, A =\= B).
opposite(A =:= B, A =\= B).
opposite(A =\= B, A = B).
opposite(A < B, A >= B).
opposite(A =< B, A > B).
opposite(A > B, A =< B).
opposite(A >= B, A < B).

%!  sup(+Expression, -Supremum)
%   Supremum is the least upper bound of a linear Expression. Fails if there is none.
sup(Expression, Supremum) :-
    '$linear_supremum'(Expression, Value),
    {Supremum = Value}.

%!  inf(+Expression, -Infimum)
%   Infimum is the greatest lower bound of a linear Expression. Fails if there is none.
inf(Expression, Infimum) :-
    '$linear_supremum'(-Expression, Value),
    {Infimum = -Value}.

%!  maximize(+Expression)
%   Constrain a linear Expression to its largest value.
maximize(Expression) :- sup(Expression, Expression).

%!  minimize(+Expression)
%   Constrain a linear Expression to its smallest value.
minimize(Expression) :- inf(Expression, Expression).

%!  dump(+Variables, +Names, -Constraints)
%   Constraints lists what is known about Variables, with Names in their place.
dump(Variables, Names, Constraints) :-
    '$linear_residue'(Variables, Variables, Residue),
    copy_term_nat(Variables-Residue, Names-Constraints).
