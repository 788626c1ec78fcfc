% Operators, flags and loading.
?- current_op(P, T, mod).
%= P = 400, T = yfx.
?- findall(P-T, current_op(P, T, -), _L), msort(_L, Sorted).
%= Sorted = [200-fy,500-yfx].
?- current_op(_, _, foo).
%= false.
?- current_op(1201, _, _).
%= error(domain_error(operator_priority,1201)).
?- current_op(_, yfy, _).
%= error(domain_error(operator_specifier,yfy)).
?- current_op(_, _, 1).
%= error(type_error(atom,1)).
?- op(700, xfx, [===>,<===]), term_string(_T, "a===>b"), _T =.. L.
%= L = [===>,a,b].
?- op(700, xfx, gone), op(0, xfx, gone), current_op(_, _, gone).
%= false.
?- op(1201, xfx, a).
%= error(domain_error(operator_priority,1201)).
?- op(_, xfx, a).
%= error(instantiation_error).
?- op(a, xfx, a).
%= error(type_error(integer,a)).
?- op(200, yfy, a).
%= error(domain_error(operator_specifier,yfy)).
?- op(200, xfx, 1).
%= error(type_error(list,1)).
?- op(200, xfx, ',').
%= error(permission_error(modify,operator,',')).
?- op(200, xfx, '|').
%= error(permission_error(create,operator,'|')).
?- current_prolog_flag(bounded, X).
%= X = false.
?- current_prolog_flag(max_integer, X).
%= false.
%~ X = 9223372036854775807.
?- current_prolog_flag(double_quotes, X).
%= X = string.
?- current_prolog_flag(no_such_flag, _).
%= false.
?- set_prolog_flag(bounded, true).
%= error(permission_error(modify,flag,bounded)).
?- set_prolog_flag(double_quotes, nonsense).
%= error(domain_error(double_quotes,nonsense)).
?- set_prolog_flag(_, a).
%= error(instantiation_error).
?- create_prolog_flag(mine, 1, []), create_prolog_flag(mine, 2, [keep(true)]), current_prolog_flag(mine, X).
%= X = 1.
?- use_module(library(lists)), use_module(library(lists), [append/3]), ensure_loaded(library(apply)).
%= true.
?- consult('/no/such/file').
%= error(existence_error(source_sink,'/no/such/file')).
?- style_check(-singleton), style_check(+singleton).
%= true.
?- print_message(silent, anything).
%= true.
?- meta_predicate(twice(0)), module_transparent(twice/1).
%= true.
?- exists_source(library(lists)), \+ exists_source(library(no_such)), \+ exists_source('/no/such').
%= true.
?- module(mine, []).
%= error(existence_error(procedure,module/2)).
%~ true.
