:- module(lpad, [db/1, (~=)/2]).

%!  db(:Goal)
%   Call Goal. cplint needs this around a predicate from outside the LPAD section; Hornbook does not.
db(Goal) :- call(Goal).

%!  ~=(+Variable, ?Value)
%   The random Variable of a distributional clause has Value.
'~='(Variable, Value) :- call(Variable, Value).
