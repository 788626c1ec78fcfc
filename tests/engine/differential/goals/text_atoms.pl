% Converting between atoms, strings, numbers and lists.
?- atom_length(hello, N).
%= N = 5.
?- atom_length('', N).
%= N = 0.
?- atom_length(12.5, N).
%= N = 4.
?- atom_length("héllo", N).
%= N = 5.
?- atom_length(_, N).
%= error(instantiation_error).
?- atom_length(f(x), N).
%= error(type_error(text,f(x))).
?- atom_length(abc, foo).
%= error(type_error(integer,foo)).
?- atom_length(abc, -1).
%= false.
?- atom_length(abc, 4).
%= false.
?- string_length("abc", N).
%= N = 3.
?- string_length(1234, N).
%= N = 4.
?- string_length(_, N).
%= error(instantiation_error).
?- atom_codes(abc, L).
%= L = [97,98,99].
?- atom_codes(A, [104,105]).
%= A = hi.
?- atom_codes(A, "hi").
%= A = hi.
?- atom_codes(A, []).
%= A = ''.
?- atom_codes(-12, L).
%= L = [45,49,50].
?- atom_codes(A, [49,50]), atom(A).
%= A = '12'.
?- atom_codes(_, _).
%= error(instantiation_error).
?- atom_codes(_, [104|_]).
%= error(instantiation_error).
?- atom_codes(_, [104,_]).
%= error(instantiation_error).
?- atom_codes(abc, [X|T]).
%= X = 97, T = [98,99].
?- atom_codes(abc, "abc").
%= true.
?- atom_codes(f(x), L).
%= error(type_error(atom,f(x))).
?- atom_codes(A, [955,8594]).
%= A = 'λ→'.
?- atom_chars(hello, L).
%= L = [h,e,l,l,o].
?- atom_chars(A, [a,'B',' ']).
%= A = 'aB '.
?- atom_chars(1.0e10, L).
%= L = ['1','0','0','0','0','0','0','0','0','0','0','.','0'].
?- atom_chars(A, [a,bc]).
%= error(type_error(character,bc)).
?- atom_chars(A, [a|b]).
%= error(type_error(list,[a|b])).
?- atom_chars([], L).
%= error(type_error(atom,[])).
%~ L = ['[',']'].
?- atom_chars(abc, [a,X,c]).
%= X = b.
?- string_codes("ab", L).
%= L = [97,98].
?- string_codes(S, [97,98]).
%= S = "ab".
?- string_codes(abc, L).
%= L = [97,98,99].
?- string_codes(S, abc).
%= error(type_error(list,abc)).
%~ S = "abc".
?- string_chars("ab", L).
%= L = [a,b].
?- string_chars(S, [a,b]).
%= S = "ab".
?- string_chars(S, []).
%= S = "".
?- atom_string(abc, S).
%= S = "abc".
?- atom_string(A, "abc").
%= A = abc.
?- atom_string(42, S).
%= S = "42".
?- atom_string(A, "42"), atom(A).
%= A = '42'.
?- atom_string(_, _).
%= error(instantiation_error).
?- string_to_atom("abc", A).
%= A = abc.
?- string_to_atom(S, abc).
%= S = "abc".
?- string_to_atom([104,105], A).
%= A = hi.
?- text_to_string(abc, S).
%= S = "abc".
?- text_to_string([a,b], S).
%= S = "ab".
?- text_to_string([], S).
%= S = "".
?- text_to_string(f(x), S).
%= error(type_error(text,f(x))).
?- name(X, `12`).
%= X = 12.
?- name(X, `1.5e3`).
%= X = 1500.0.
?- name(X, `ab`).
%= X = ab.
?- name(X, `-7`).
%= X = -7.
?- name(foo, L).
%= L = [102,111,111].
?- char_code(a, X).
%= X = 97.
?- char_code(X, 955).
%= X = λ.
?- char_code(_, _).
%= error(instantiation_error).
?- char_code(ab, _).
%= error(type_error(character,ab)).
?- char_code(_, a).
%= error(type_error(integer,a)).
?- number_codes(X, `42`).
%= X = 42.
?- number_codes(X, `  42`).
%= X = 42.
?- number_codes(X, `42 `).
%= error(syntax_error(illegal_number)).
?- number_codes(X, `-3.5`).
%= X = -3.5.
?- number_codes(X, `+3`).
%= X = 3.
?- number_codes(X, `0x1A`).
%= X = 26.
?- number_codes(X, `0'a`).
%= X = 97.
?- number_codes(X, `abc`).
%= error(syntax_error(illegal_number)).
?- number_codes(X, []).
%= error(syntax_error(illegal_number)).
?- number_codes(1.5, L).
%= L = [49,46,53].
?- number_codes(1, `01`).
%= true.
?- number_codes(_, _).
%= error(instantiation_error).
?- number_chars(X, ['1','.','5']).
%= X = 1.5.
?- number_chars(123456789012345678901234567890, L).
%= L = ['1','2','3','4','5','6','7','8','9','0','1','2','3','4','5','6','7','8','9','0','1','2','3','4','5','6','7','8','9','0'].
?- number_chars(X, ['1',e,'2']).
%= X = 100.0.
?- number_chars(X, ['1','.']).
%= error(syntax_error(illegal_number)).
?- atom_number('3.14', X).
%= X = 3.14.
?- atom_number('-5', X).
%= X = -5.
?- atom_number('+5', X).
%= X = 5.
?- atom_number('0b101', X).
%= X = 5.
?- atom_number(abc, X).
%= false.
?- atom_number('', X).
%= false.
?- atom_number(' 1', X).
%= false.
?- atom_number('1 ', X).
%= false.
?- atom_number("12", X).
%= X = 12.
?- atom_number(A, 12).
%= A = '12'.
?- atom_number(_, _).
%= error(instantiation_error).
?- atom_number(12, X).
%= error(type_error(atom,12)).
?- number_string(X, " 42 ").
%= false.
%~ X = 42.
?- number_string(X, "4x").
%= false.
?- number_string(2.5, S).
%= S = "2.5".
?- upcase_atom('hello wörld', X).
%= X = 'HELLO WÖRLD'.
?- upcase_atom(straße, X).
%= X = 'STRAßE'.
?- downcase_atom('HeLLo É', X).
%= X = 'hello é'.
?- upcase_atom(_, X).
%= error(instantiation_error).
?- string_upper("abc", X).
%= X = "ABC".
?- string_lower('ABC', X).
%= X = "abc".
?- string_code(1, "abc", X).
%= X = 97.
?- string_code(4, "abc", X).
%= false.
?- string_code(0, abc, X).
%= false.
?- string_code(-1, abc, X).
%= error(domain_error(not_less_than_zero,-1)).
