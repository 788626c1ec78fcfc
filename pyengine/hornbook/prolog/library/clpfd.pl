:- module(clpfd,
          [ op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/),
            op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\), op(700, xfx, #>),
            op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<), op(700, xfx, #=),
            op(700, xfx, #\=), op(700, xfx, in), op(700, xfx, ins), op(450, xfx, ..),
            transpose/2, (#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2, (#<==>)/2, (#==>)/2,
            (#<==)/2, (#\/)/2, (#/\)/2, (#\)/1, (in)/2, (ins)/2, all_different/1, all_distinct/1,
            label/1, labeling/2, tuples_in/2, global_cardinality/2
          ]).

%!  transpose(+Rows, -Columns)
%   Columns lists the columns of a matrix given as a list of Rows of one length.
transpose(Rows, Columns) :-
    must_be(list(list), Rows),
    (   Rows = [First|_]
    ->  columns(First, Rows, Columns)
    ;   Columns = []
    ).

columns([], Rows, []) :- maplist(==([]), Rows).
columns([_|Others], Rows, [Column|Columns]) :-
    heads_tails(Rows, Column, Rests),
    columns(Others, Rests, Columns).

heads_tails([], [], []).
heads_tails([[X|Xs]|Rows], [X|Heads], [Xs|Tails]) :- heads_tails(Rows, Heads, Tails).

unsupported(Name/Arity) :-
    format(string(Message),
           "~w/~w is a finite-domain constraint, which Hornbook does not have. Use between/3 and \c
            is/2 for integers, dif/2 for difference, or {}/1 for linear constraints over the reals.",
           [Name, Arity]),
    throw(error(existence_error(library, clpfd), context(_, Message))).

%!  #=(?X, ?Y)
%   Not supported: raises an error that says what to use.
#=(_, _) :- unsupported((#=)/2).

%!  #\=(?X, ?Y)
%   Not supported: raises an error that says what to use.
#\=(_, _) :- unsupported((#\=)/2).

%!  #<(?X, ?Y)
%   Not supported: raises an error that says what to use.
#<(_, _) :- unsupported((#<)/2).

%!  #>(?X, ?Y)
%   Not supported: raises an error that says what to use.
#>(_, _) :- unsupported((#>)/2).

%!  #=<(?X, ?Y)
%   Not supported: raises an error that says what to use.
#=<(_, _) :- unsupported((#=<)/2).

%!  #>=(?X, ?Y)
%   Not supported: raises an error that says what to use.
#>=(_, _) :- unsupported((#>=)/2).

%!  #<==>(?X, ?Y)
%   Not supported: raises an error that says what to use.
#<==>(_, _) :- unsupported((#<==>)/2).

%!  #==>(?X, ?Y)
%   Not supported: raises an error that says what to use.
#==>(_, _) :- unsupported((#==>)/2).

%!  #<==(?X, ?Y)
%   Not supported: raises an error that says what to use.
#<==(_, _) :- unsupported((#<==)/2).

%!  #\/(?X, ?Y)
%   Not supported: raises an error that says what to use.
#\/(_, _) :- unsupported((#\/)/2).

%!  #/\(?X, ?Y)
%   Not supported: raises an error that says what to use.
#/\(_, _) :- unsupported((#/\)/2).

%!  #\(?X)
%   Not supported: raises an error that says what to use.
#\(_) :- unsupported((#\)/1).

%!  in(?X, ?Y)
%   Not supported: raises an error that says what to use.
in(_, _) :- unsupported((in)/2).

%!  ins(?X, ?Y)
%   Not supported: raises an error that says what to use.
ins(_, _) :- unsupported((ins)/2).

%!  all_different(?X)
%   Not supported: raises an error that says what to use.
all_different(_) :- unsupported(all_different/1).

%!  all_distinct(?X)
%   Not supported: raises an error that says what to use.
all_distinct(_) :- unsupported(all_distinct/1).

%!  label(?X)
%   Not supported: raises an error that says what to use.
label(_) :- unsupported(label/1).

%!  labeling(?X, ?Y)
%   Not supported: raises an error that says what to use.
labeling(_, _) :- unsupported(labeling/2).

%!  tuples_in(?X, ?Y)
%   Not supported: raises an error that says what to use.
tuples_in(_, _) :- unsupported(tuples_in/2).

%!  global_cardinality(?X, ?Y)
%   Not supported: raises an error that says what to use.
global_cardinality(_, _) :- unsupported(global_cardinality/2).
