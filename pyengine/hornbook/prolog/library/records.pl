:- module(records, [recorda/2, recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, instance/2]).

% A record is a clause of '$record'(Key, Term), so erase/1 and its references serve both.

%!  recorda(+Key, +Term)
%   Keep a copy of Term as the first record under Key.
recorda(Key, Term) :- recorda(Key, Term, _).

%!  recorda(+Key, +Term, -Reference)
%   As recorda/2, where Reference names the record for erase/1.
recorda(Key, Term, Reference) :-
    stored_key(Key, Stored),
    asserta('$record'(Stored, Term), Reference).

%!  recordz(+Key, +Term)
%   Keep a copy of Term as the last record under Key.
recordz(Key, Term) :- recordz(Key, Term, _).

%!  recordz(+Key, +Term, -Reference)
%   As recordz/2, where Reference names the record for erase/1.
recordz(Key, Term, Reference) :-
    stored_key(Key, Stored),
    assertz('$record'(Stored, Term), Reference).

% Only the name and arity of a compound key count.
stored_key(Key, Stored) :- same_functor(Key, Stored).

%!  recorded(?Key, ?Term)
%   Term is recorded under Key.
recorded(Key, Term) :- clause('$record'(Key, Term), true).

%!  recorded(?Key, ?Term, ?Reference)
%   Term is recorded under Key, and Reference names the record.
recorded(Key, Term, Reference) :- clause('$record'(Key, Term), true, Reference).

%!  instance(+Reference, -Term)
%   Term is the record or the clause that Reference names.
instance(Reference, Term) :-
    must_be(nonvar, Reference),
    clause(Head, Body, Reference),
    (   Head = '$record'(_, Record)
    ->  Term = Record
    ;   Term = (Head :- Body)
    ).
