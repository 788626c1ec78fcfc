increment(X, Y) :- integer(X), Y is X + 1.

?- functor(f(a,b), N, A).
%= N = f, A = 2.
?- functor(a, N, A).
%= N = a, A = 0.
?- functor(1.5, N, A).
%= N = 1.5, A = 0.
?- functor("s", N, A).
%= N = "s", A = 0.
?- functor([a], N, A).
%= N = '[|]', A = 2.
?- functor(T, f, 2).
%= T = f(_G1,_G2).
?- functor(T, f, 0).
%= T = f.
?- functor(T, 3, 0).
%= T = 3.
?- functor(T, '[|]', 2).
%= T = [_G1|_G2].
?- functor(f(a), f, 2).
%= false.
?- functor(T, N, 1).
%= error(instantiation_error).
?- functor(T, f, _).
%= error(instantiation_error).
?- functor(T, f(a), 1).
%= error(type_error(atomic,f(a))).
?- functor(T, 1, 1).
%= error(type_error(atom,1)).
?- functor(T, f, -1).
%= error(domain_error(not_less_than_zero,-1)).
?- functor(T, f, a).
%= error(type_error(integer,a)).
?- functor(f(), N, A).
%= error(domain_error(compound_non_zero_arity,f())).
?- arg(1, f(a,b), X).
%= X = a.
?- arg(2, f(a,X), b).
%= X = b.
?- arg(3, f(a,b), X).
%= false.
?- arg(0, f(a), X).
%= false.
?- arg(I, f(a,b), X).
%= I = 1, X = a ; I = 2, X = b.
?- arg(I, f(a,b,a), a).
%= I = 1 ; I = 3.
?- arg(2, [a,b], X).
%= X = [b].
?- arg(-1, f(a), X).
%= error(domain_error(not_less_than_zero,-1)).
?- arg(a, f(a), X).
%= error(type_error(integer,a)).
?- arg(1, a, X).
%= error(type_error(compound,a)).
?- arg(1, _, X).
%= error(instantiation_error).
?- f(a,X) =.. L.
%= L = [f,a,X].
?- a =.. L.
%= L = [a].
?- [1,2] =.. L.
%= L = ['[|]',1,[2]].
?- T =.. [f,1,Y].
%= T = f(1,Y).
?- T =.. [a].
%= T = a.
?- T =.. [1.5].
%= T = 1.5.
?- 1+2 =.. [Op|Args].
%= Op = +, Args = [1,2].
?- f(a) =.. [g|_].
%= false.
?- T =.. [].
%= error(domain_error(non_empty_list,[])).
?- T =.. [f|_].
%= error(instantiation_error).
?- T =.. [_,a].
%= error(instantiation_error).
?- T =.. [1,2].
%= error(type_error(atom,1)).
?- T =.. [f(a)].
%= error(type_error(atomic,f(a))).
?- T =.. [f(a),b].
%= error(type_error(atom,f(a))).
?- f(a) =.. foo.
%= error(type_error(list,foo)).
?- _ =.. _.
%= error(instantiation_error).
?- compound_name_arity(f(a), N, A).
%= N = f, A = 1.
?- compound_name_arity(T, f, 0).
%= T = f().
?- compound_name_arity(T, f, 2).
%= T = f(_G1,_G2).
?- compound_name_arity(a, N, A).
%= error(type_error(compound,a)).
?- compound_name_arguments(f(a,b), N, L).
%= N = f, L = [a,b].
?- compound_name_arguments(T, f, []).
%= T = f().
?- compound_name_arguments(f(), N, L).
%= N = f, L = [].
?- compound_name_arguments(1, N, L).
%= error(type_error(compound,1)).
?- copy_term(f(X,Y,X), T).
%= T = f(_G1,_G2,_G1).
?- copy_term([a,1,"s"], T).
%= T = [a,1,"s"].
?- X = g(Y), copy_term(f(X,Y), T).
%= X = g(Y), T = f(g(_G1),_G1).
?- copy_term(X, a).
%= true.
?- copy_term_nat(f(X,X), T).
%= T = f(_G1,_G1).
?- duplicate_term(f(X,a), T).
%= T = f(_G1,a).
?- term_variables(f(X,g(Y,X),Z), L).
%= L = [X,Y,Z].
?- term_variables(a, L).
%= L = [].
?- term_variables(X+Y, [A,B]).
%= A = X, B = Y.
?- term_variables(f(X), L, T).
%= L = [X|T].
?- term_singletons(f(X,Y,X), L).
%= L = [Y].
?- nonground(f(a,X,Y), V).
%= V = X.
?- nonground(f(a), V).
%= false.
?- T = f(X,Y,X), numbervars(T, 0, End).
%= T = f('$VAR'(0),'$VAR'(1),'$VAR'(0)), X = '$VAR'(0), Y = '$VAR'(1), End = 2.
?- numbervars(f(X,Y), 25, End), print(X-Y).
%= "Z-A1" X = '$VAR'(25), Y = '$VAR'(26), End = 27.
?- numbervars(a, 3, End).
%= End = 3.
?- numbervars(f(X), a, End).
%= error(type_error(integer,a)).
?- numbervars(f(X,Y,X), 0, End, [singletons(true)]).
%= X = '$VAR'(0), Y = '$VAR'('_'), End = 1.
?- numbervars(f(X), 0, End, [functor_name(v)]).
%= X = v(0), End = 1.
?- numbervars(f(X,Y)).
%= X = '$VAR'(0), Y = '$VAR'(1).
?- var_number('$VAR'(3), N).
%= N = 3.
?- var_number(a, N).
%= false.
?- varnumbers(f('$VAR'(0),'$VAR'(1),'$VAR'(0)), T).
%= T = f(_G1,_G2,_G1).
?- varnumbers(f('$VAR'(2),'$VAR'(2)), 2, T).
%= T = f(_G1,_G1).
?- max_var_number(f('$VAR'(4),'$VAR'(1)), 0, M).
%= M = 4.
?- subsumes_term(f(_), f(a)).
%= true.
?- subsumes_term(f(a), f(_)).
%= false.
?- subsumes_term(f(X,X), f(Y,Z)).
%= false.
?- subsumes_term(f(X,Y), f(Z,Z)).
%= true.
?- subsumes_term(X, f(X)).
%= false.
?- subsumes_chk(f(X), f(a)).
%= true.
?- subsumes(f(X), f(a)).
%= X = a.
?- variant(f(A), f(B)).
%= true.
?- unifiable(f(X,Y), f(1,2), L).
%= L = [Y=2,X=1].
?- unifiable(a, a, L).
%= L = [].
?- unifiable(a, b, L).
%= false.
?- ?=(a, b).
%= true.
?- ?=(X, X).
%= true.
?- ?=(X, a).
%= false.
?- unify_with_occurs_check(f(X,Y), f(a,g(Z))).
%= X = a, Y = g(Z).
?- unify_with_occurs_check(X, f(X)).
%= false.
?- unify_with_occurs_check(f(X,Y), f(Y,g(X))).
%= false.
?- f(X,b) = f(a,Y).
%= X = a, Y = b.
?- f(X,X) = f(a,b).
%= false.
?- [A,B|T] = [1,2,3].
%= A = 1, B = 2, T = [3].
?- X = Y, Y = Z.
%= Y = X, Z = X.
?- 1 = 1.0.
%= false.
?- "a" = "a".
%= true.
?- "a" = a.
%= false.
?- f() = f.
%= false.
?- a \= b.
%= true.
?- f(X) \= f(a).
%= false.
?- f(X,a) \= f(b,b).
%= true.
?- _X = f(_X), _Y = f(_Y), _X = _Y.
%= true.
?- _X = f(_X), _Y = f(f(_Y)), _X == _Y.
%= true.
?- _X = f(_X), cyclic_term(_X).
%= true.
?- cyclic_term(f(X,X)).
%= false.
?- acyclic_term([a,b]).
%= true.
?- _X = [a|_X], acyclic_term(_X).
%= false.
?- _X = f(_X,Y), term_variables(_X, L).
%= L = [Y].
?- _X = f(_X), ground(_X).
%= true.
?- _X = [a|_X], is_list(_X).
%= false.
?- X = f(a), same_term(X, X).
%= X = f(a).
?- same_term(1, 1).
%= true.
?- same_term(X, Y).
%= false.
?- term_hash(f(a), _A), term_hash(f(a), _B), _A == _B, integer(_A).
%= true.
?- term_hash(f(_), H).
%= true.
?- variant_sha1(f(X), _A), variant_sha1(f(Y), _B), _A == _B, atom_length(_A, N).
%= N = 40.
?- sub_term(S, f(a,g(b))).
%= S = f(a,g(b)) ; S = a ; S = g(b) ; S = b ; false.
?- contains_term(g(X), f(a,g(b))).
%= X = b.
?- free_of_term(c, f(a,g(b))).
%= true.
?- sub_var(X, f(a,X)).
%= true ; false.
?- contains_var(X, f(Y)).
%= false.
?- free_of_var(X, f(Y)).
%= true.
?- occurrences_of_term(a, f(a,g(a),b), N).
%= N = 2.
?- occurrences_of_var(X, f(X,Y,X), N).
%= N = 2.
?- same_functor(f(a,b), T).
%= T = f(_G1,_G2).
?- mapargs(succ, f(1,2), T).
%= T = f(2,3).
?- mapsubterms(increment, f(1,[a,2],X), T).
%= T = f(2,[a,3],X).
?- comma_list((a,b,c), L).
%= L = [a,b,c].
?- comma_list(C, [a,b]).
%= C = (a,b).
% Type tests
?- var(X).
%= true.
?- X = Y, Y = 1, var(X).
%= false.
?- nonvar(f(_)).
%= true.
?- nonvar(_).
%= false.
?- atom(a).
%= true.
?- atom("a").
%= false.
?- atom(f()).
%= false.
?- number(1.5).
%= true.
?- number(a).
%= false.
?- integer(100000000000000000000).
%= true.
?- integer(1.0).
%= false.
?- float(1.0).
%= true.
?- float(1).
%= false.
?- rational(3).
%= true.
?- rational(0.5).
%= false.
?- atomic("s").
%= true.
?- atomic(f(a)).
%= false.
?- atomic(_).
%= false.
?- compound([a]).
%= true.
?- compound([]).
%= false.
?- compound(f()).
%= true.
?- callable(a).
%= true.
?- callable(f(X)).
%= true.
?- callable(3).
%= false.
?- callable("s").
%= false.
?- string("s").
%= true.
?- string(s).
%= false.
?- is_list([a,b]).
%= true.
?- is_list([a|_]).
%= false.
?- is_list(_).
%= false.
?- ground(f(a,[1])).
%= true.
?- ground(f(_)).
%= false.
% library(error)
?- must_be(integer, 1).
%= true.
?- must_be(integer, a).
%= error(type_error(integer,a)).
?- must_be(integer, _).
%= error(instantiation_error).
?- must_be(positive_integer, 0).
%= error(type_error(positive_integer,0)).
?- must_be(negative_integer, -1).
%= true.
?- must_be(nonneg, -1).
%= error(type_error(nonneg,-1)).
?- must_be(nonneg, 1.0).
%= error(type_error(nonneg,1.0)).
?- must_be(between(1,3), 5).
%= error(type_error(between(1,3),5)).
?- must_be(between(0.0,1.0), 1).
%= true.
?- must_be(oneof([a,b]), c).
%= error(type_error(oneof([a,b]),c)).
?- must_be(list, [a|_]).
%= error(instantiation_error).
?- must_be(list, foo).
%= error(type_error(list,foo)).
?- must_be(list(integer), [1,a]).
%= error(type_error(integer,a)).
?- must_be(list(integer), foo).
%= error(type_error(list(integer),foo)).
?- must_be(list_or_partial_list, [a|_]).
%= true.
?- must_be(list_or_partial_list, [a|b]).
%= error(type_error(list,[a|b])).
?- must_be(boolean, yes).
%= error(type_error(boolean,yes)).
?- must_be(callable, 1).
%= error(type_error(callable,1)).
?- must_be(var, a).
%= error(uninstantiation_error(a)).
?- must_be(ground, f(_)).
%= error(instantiation_error).
?- must_be(chars, [a,1]).
%= error(type_error(char,1)).
?- must_be(codes, [97]).
%= true.
?- must_be(text, 1).
%= error(type_error(text,1)).
?- must_be(text, "s").
%= true.
?- must_be(pair, a).
%= error(type_error(pair,a)).
?- must_be(float, 1).
%= error(type_error(float,1)).
?- must_be(colour, red).
%= error(existence_error(type,colour)).
?- is_of_type(atom, a).
%= true.
?- is_of_type(list(atom), [a,1]).
%= false.
?- type_error(integer, a).
%= error(type_error(integer,a)).
?- domain_error(sign, 0).
%= error(domain_error(sign,0)).
?- existence_error(thing, a).
%= error(existence_error(thing,a)).
?- existence_error(key, a, b).
%= error(existence_error(key,a,b)).
?- permission_error(open, door, a).
%= error(permission_error(open,door,a)).
?- instantiation_error(_).
%= error(instantiation_error).
?- uninstantiation_error(a).
%= error(uninstantiation_error(a)).
?- resource_error(patience).
%= error(resource_error(patience)).
?- representation_error(max_arity).
%= error(representation_error(max_arity)).
?- syntax_error(oops).
%= error(syntax_error(oops)).
% Terms cannot be changed in place
?- T = f(a), setarg(1, T, b).
%= T = f(b).
%~ error(permission_error(modify,term,f(a))).
?- T = f(a), nb_setarg(1, T, b).
%= T = f(b).
%~ error(permission_error(modify,term,f(a))).
?- _X = f(_X), copy_term(_X, _Y), cyclic_term(_Y).
%= true.
%~ error(representation_error(acyclic_term)).
?- atom([]).
%= false.
?- [] == '[]'.
%= false.
%~ true.
