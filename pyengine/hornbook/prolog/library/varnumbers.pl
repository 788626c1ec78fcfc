:- module(varnumbers, [numbervars/1, varnumbers/2, varnumbers/3, max_var_number/3]).

%!  numbervars(+Term)
%   Bind the variables of Term to `'$VAR'(0)` and onwards.
numbervars(Term) :- numbervars(Term, 0, _).

%!  varnumbers(+Term, -Copy)
%   Undo numbervars/1: Copy is Term with a fresh variable for each `'$VAR'(N)`.
varnumbers(Term, Copy) :- varnumbers(Term, 0, Copy).

%!  varnumbers(+Term, +Start, -Copy)
%   As varnumbers/2, for the numbers from Start upwards.
varnumbers(Term, Start, Copy) :-
    findall(N-_, (numbered(Term, N), N >= Start), Pairs),
    sort(1, @<, Pairs, Distinct),
    list_to_assoc(Distinct, Variables),
    mapsubterms(varnumbers:variable(Variables), Term, Copy).

variable(Variables, '$VAR'(N), Variable) :- get_assoc(N, Variables, Variable).

%!  max_var_number(+Term, +Start, -Max)
%   Max is the largest of Start and each N in a `'$VAR'(N)` of Term.
max_var_number(Term, Start, Max) :-
    findall(N, numbered(Term, N), Numbers),
    max_list([Start|Numbers], Max).

numbered(Term, N) :-
    sub_term(Part, Term),
    var_number(Part, N),
    integer(N).
