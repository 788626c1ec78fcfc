% Converting between atoms, strings, numbers and lists.
?- atom_length(hello, N).
?- atom_length('', N).
?- atom_length(12.5, N).
?- atom_length("héllo", N).
?- atom_length(_, N).
?- atom_length(f(x), N).
?- atom_length(abc, foo).
?- atom_length(abc, -1).
?- atom_length(abc, 4).
?- string_length("abc", N).
?- string_length(1234, N).
?- string_length(_, N).
?- atom_codes(abc, L).
?- atom_codes(A, [104,105]).
?- atom_codes(A, "hi").
?- atom_codes(A, []).
?- atom_codes(-12, L).
?- atom_codes(A, [49,50]), atom(A).
?- atom_codes(_, _).
?- atom_codes(_, [104|_]).
?- atom_codes(_, [104,_]).
?- atom_codes(abc, [X|T]).
?- atom_codes(abc, "abc").
?- atom_codes(f(x), L).
?- atom_codes(A, [955,8594]).
?- atom_chars(hello, L).
?- atom_chars(A, [a,'B',' ']).
?- atom_chars(1.0e10, L).
?- atom_chars(A, [a,bc]).
?- atom_chars(A, [a|b]).
?- atom_chars([], L).
?- atom_chars(abc, [a,X,c]).
?- string_codes("ab", L).
?- string_codes(S, [97,98]).
?- string_codes(abc, L).
?- string_codes(S, abc).
?- string_chars("ab", L).
?- string_chars(S, [a,b]).
?- string_chars(S, []).
?- atom_string(abc, S).
?- atom_string(A, "abc").
?- atom_string(42, S).
?- atom_string(A, "42"), atom(A).
?- atom_string(_, _).
?- string_to_atom("abc", A).
?- string_to_atom(S, abc).
?- string_to_atom([104,105], A).
?- text_to_string(abc, S).
?- text_to_string([a,b], S).
?- text_to_string([], S).
?- text_to_string(f(x), S).
?- name(X, `12`).
?- name(X, `1.5e3`).
?- name(X, `ab`).
?- name(X, `-7`).
?- name(foo, L).
?- char_code(a, X).
?- char_code(X, 955).
?- char_code(_, _).
?- char_code(ab, _).
?- char_code(_, a).
?- number_codes(X, `42`).
?- number_codes(X, `  42`).
?- number_codes(X, `42 `).
?- number_codes(X, `-3.5`).
?- number_codes(X, `+3`).
?- number_codes(X, `0x1A`).
?- number_codes(X, `0'a`).
?- number_codes(X, `abc`).
?- number_codes(X, []).
?- number_codes(1.5, L).
?- number_codes(1, `01`).
?- number_codes(_, _).
?- number_chars(X, ['1','.','5']).
?- number_chars(123456789012345678901234567890, L).
?- number_chars(X, ['1',e,'2']).
?- number_chars(X, ['1','.']).
?- atom_number('3.14', X).
?- atom_number('-5', X).
?- atom_number('+5', X).
?- atom_number('0b101', X).
?- atom_number(abc, X).
?- atom_number('', X).
?- atom_number(' 1', X).
?- atom_number('1 ', X).
?- atom_number("12", X).
?- atom_number(A, 12).
?- atom_number(_, _).
?- atom_number(12, X).
?- number_string(X, " 42 ").
?- number_string(X, "4x").
?- number_string(2.5, S).
?- upcase_atom('hello wörld', X).
?- upcase_atom(straße, X).
?- downcase_atom('HeLLo É', X).
?- upcase_atom(_, X).
?- string_upper("abc", X).
?- string_lower('ABC', X).
?- string_code(1, "abc", X).
?- string_code(4, "abc", X).
?- string_code(0, abc, X).
?- string_code(-1, abc, X).
