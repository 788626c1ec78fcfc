% Operators, flags and loading.
?- current_op(P, T, mod).
?- findall(P-T, current_op(P, T, -), _L), msort(_L, Sorted).
?- current_op(_, _, foo).
?- current_op(1201, _, _).
?- current_op(_, yfy, _).
?- current_op(_, _, 1).
?- op(700, xfx, [===>,<===]), term_string(_T, "a===>b"), _T =.. L.
?- op(700, xfx, gone), op(0, xfx, gone), current_op(_, _, gone).
?- op(1201, xfx, a).
?- op(_, xfx, a).
?- op(a, xfx, a).
?- op(200, yfy, a).
?- op(200, xfx, 1).
?- op(200, xfx, ',').
?- op(200, xfx, '|').
?- current_prolog_flag(bounded, X).
?- current_prolog_flag(max_integer, X).
?- current_prolog_flag(double_quotes, X).
?- current_prolog_flag(no_such_flag, _).
?- set_prolog_flag(bounded, true).
?- set_prolog_flag(double_quotes, nonsense).
?- set_prolog_flag(_, a).
?- create_prolog_flag(mine, 1, []), create_prolog_flag(mine, 2, [keep(true)]), current_prolog_flag(mine, X).
?- use_module(library(lists)), use_module(library(lists), [append/3]), ensure_loaded(library(apply)).
?- consult('/no/such/file').
?- style_check(-singleton), style_check(+singleton).
?- print_message(silent, anything).
