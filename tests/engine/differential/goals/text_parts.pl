% Joining and splitting text.
?- atom_concat(ab, cd, X).
?- atom_concat(a, 1, X).
?- atom_concat(1, 2, X), atom(X).
?- atom_concat("a", "b", X).
?- atom_concat(X, Y, abc).
?- atom_concat(X, c, abc).
?- atom_concat(a, X, abc).
?- atom_concat(X, '', abc).
?- atom_concat(b, X, abc).
?- atom_concat(X, X, abab).
?- atom_concat(a, b, ab).
?- atom_concat(a, _, _).
?- atom_concat(f(x), b, _).
?- string_concat("ab", cd, X).
?- string_concat(X, Y, "ab").
?- string_concat("a", X, abc).
?- string_concat(1, 2.5, X).
?- text_concat(ab, cd, X).
?- text_concat("ab", cd, X).
?- text_concat([a], [b], X).
?- text_concat(`a`, `b`, X).
?- text_concat(X, cd, abcd).
?- sub_atom(hello, 1, 3, A, S).
?- sub_atom(hello, B, 2, 0, S).
?- sub_atom(hello, 1, L, 1, S).
?- sub_atom(abc, B, L, A, S).
?- sub_atom(abc, B, 2, A, S).
?- sub_atom(abc, 1, L, A, S).
?- sub_atom(abc, B, L, 1, S).
?- sub_atom(abracadabra, B, L, A, abra).
?- sub_atom(aaa, B, _, _, aa).
?- sub_atom(ab, B, L, A, '').
?- sub_atom(hello, 0, _, _, he).
?- sub_atom(hello, _, _, 0, lo).
?- sub_atom(hello, _, _, 0, xhello).
?- sub_atom(hello, 6, _, _, S).
?- sub_atom(hello, 2, 9, _, S).
?- sub_atom(hello, B, 9, 0, S).
?- sub_atom(hello, 1, 2, 3, S).
?- sub_atom(12345, 1, 2, _, S).
?- sub_atom(_, _, _, _, a).
?- sub_atom(abc, a, _, _, _).
?- sub_atom(f(x), _, _, _, _).
?- sub_string("hello world", 6, 5, _, S).
?- sub_string("hello", B, _, _, "l").
?- sub_string(hello, 0, 1, _, h).
?- sub_atom_icasechk('Hello', S, 'LL').
?- atom_prefix(hello, he).
?- atomic_list_concat([a,"b",1,2.5], X).
?- atomic_list_concat([], X).
?- atomic_list_concat([a,_], X).
?- atomic_list_concat([a,f(x)], X).
?- atomic_list_concat([a,b,c], ', ', X).
?- atomic_list_concat(L, ',', 'a,b,,c').
?- atomic_list_concat(L, ab, xabyab).
?- atomic_list_concat(L, ',', '').
?- atomic_list_concat(L, ',', "1,2").
?- atomic_list_concat([a,X], -, 'a-b').
?- atomic_list_concat(_, '', abc).
?- atomic_list_concat(_, ',', _).
?- atomic_list_concat([a,b], _, _).
?- concat_atom([a,b], X).
?- concat_atom([a,b], -, X).
?- atomic_concat(a, 1, X).
?- atomics_to_string([a,1,"b"], X).
?- atomics_to_string([a,1], ", ", X).
?- split_string("a,b,,c", ",", "", L).
?- split_string("a, b , c", ",", " ", L).
?- split_string("  padded  ", "", " ", L).
?- split_string("/home///jan//", "/", "", L).
?- split_string("//a//b//", "/", "/", L).
?- split_string(" a   b ", " ", " ", L).
?- split_string("a, ,b", ",", " ", L).
?- split_string("a ,  b", ", ", " ", L).
?- split_string("", ",", "", L).
?- split_string("   ", " ", " ", L).
?- split_string('a]b^c-d', "]^-", "", L).
?- split_string(_, ",", "", L).
?- string_lines("a\nb\n", L).
?- string_lines(S, ["a",b]).
?- normalize_space(atom(X), "  a \t b\n").
?- normalize_space(codes(X), ' a').
?- normalize_space(string(X), '').
