% Joining and splitting text.
?- atom_concat(ab, cd, X).
%= X = abcd.
?- atom_concat(a, 1, X).
%= X = a1.
?- atom_concat(1, 2, X), atom(X).
%= X = '12'.
?- atom_concat("a", "b", X).
%= X = ab.
?- atom_concat(X, Y, abc).
%= X = '', Y = abc ; X = a, Y = bc ; X = ab, Y = c ; X = abc, Y = ''.
?- atom_concat(X, c, abc).
%= X = ab.
?- atom_concat(a, X, abc).
%= X = bc.
?- atom_concat(X, '', abc).
%= X = abc.
?- atom_concat(b, X, abc).
%= false.
?- once(atom_concat(X, X, abab)).
%= X = ab.
?- atom_concat(a, b, ab).
%= true.
?- atom_concat(a, _, _).
%= error(instantiation_error).
?- atom_concat(f(x), b, _).
%= error(type_error(atomic,f(x))).
?- string_concat("ab", cd, X).
%= X = "abcd".
?- string_concat(X, Y, "ab").
%= X = "", Y = "ab" ; X = "a", Y = "b" ; X = "ab", Y = "".
?- string_concat("a", X, abc).
%= X = "bc".
?- string_concat(1, 2.5, X).
%= X = "12.5".
?- text_concat("ab", cd, X).
%= error(existence_error(procedure,text_concat/3)).
%~ X = "abcd".
?- sub_atom(hello, 1, 3, A, S).
%= A = 1, S = ell.
?- sub_atom(hello, B, 2, 0, S).
%= B = 3, S = lo.
?- sub_atom(hello, 1, L, 1, S).
%= L = 3, S = ell.
?- sub_atom(abc, B, L, A, S).
%= B = 0, L = 0, A = 3, S = '' ; B = 0, L = 1, A = 2, S = a ; B = 0, L = 2, A = 1, S = ab ; B = 0, L = 3, A = 0, S = abc ; B = 1, L = 0, A = 2, S = '' ; B = 1, L = 1, A = 1, S = b ; B = 1, L = 2, A = 0, S = bc ; B = 2, L = 0, A = 1, S = '' ; B = 2, L = 1, A = 0, S = c ; B = 3, L = 0, A = 0, S = ''.
?- sub_atom(abc, B, 2, A, S).
%= B = 0, A = 1, S = ab ; B = 1, A = 0, S = bc.
?- sub_atom(abc, 1, L, A, S).
%= L = 0, A = 2, S = '' ; L = 1, A = 1, S = b ; L = 2, A = 0, S = bc.
?- sub_atom(abc, B, L, 1, S).
%= B = 0, L = 2, S = ab ; B = 1, L = 1, S = b ; B = 2, L = 0, S = ''.
?- sub_atom(abracadabra, B, L, A, abra).
%= B = 0, L = 4, A = 7 ; B = 7, L = 4, A = 0.
?- sub_atom(aaa, B, _, _, aa).
%= B = 0 ; B = 1.
?- sub_atom(ab, B, L, A, '').
%= B = 0, L = 0, A = 2 ; B = 1, L = 0, A = 1 ; B = 2, L = 0, A = 0.
?- sub_atom(hello, 0, _, _, he).
%= true.
?- sub_atom(hello, _, _, 0, lo).
%= true.
?- sub_atom(hello, _, _, 0, xhello).
%= false.
?- sub_atom(hello, 6, _, _, S).
%= false.
?- sub_atom(hello, 2, 9, _, S).
%= false.
?- sub_atom(hello, B, 9, 0, S).
%= false.
?- sub_atom(hello, 1, 2, 3, S).
%= false.
?- sub_atom(12345, 1, 2, _, S).
%= S = '23'.
?- sub_atom(_, _, _, _, a).
%= error(instantiation_error).
?- sub_atom(abc, a, _, _, _).
%= error(type_error(integer,a)).
?- sub_atom(f(x), _, _, _, _).
%= error(type_error(atom,f(x))).
?- sub_string("hello world", 6, 5, _, S).
%= S = "world".
?- sub_string("hello", B, _, _, "l").
%= B = 2 ; B = 3 ; false.
?- sub_string(hello, 0, 1, _, h).
%= true.
?- sub_atom_icasechk('Hello', S, ll).
%= S = 2.
?- atom_prefix(hello, he).
%= true.
?- atomic_list_concat([a,"b",1,2.5], X).
%= X = 'ab12.5'.
?- atomic_list_concat([], X).
%= X = ''.
?- atomic_list_concat([a,_], X).
%= error(instantiation_error).
?- atomic_list_concat([a,f(x)], X).
%= error(type_error(text,f(x))).
?- atomic_list_concat([a,b,c], ', ', X).
%= X = 'a, b, c'.
?- atomic_list_concat(L, ',', 'a,b,,c').
%= L = [a,b,'',c].
?- atomic_list_concat(L, ab, xabyab).
%= L = [x,y,''].
?- atomic_list_concat(L, ',', '').
%= L = [''].
?- atomic_list_concat(L, ',', "1,2").
%= L = ['1','2'].
?- atomic_list_concat([a,X], -, 'a-b').
%= X = b.
?- atomic_list_concat(_, '', abc).
%= error(domain_error(non_empty_atom,'')).
?- atomic_list_concat(_, ',', _).
%= error(instantiation_error).
?- atomic_list_concat([a,b], _, _).
%= error(instantiation_error).
?- concat_atom([a,b], X).
%= X = ab.
?- concat_atom([a,b], -, X).
%= X = 'a-b'.
?- atomic_concat(a, 1, X).
%= X = a1.
?- atomics_to_string([a,1,"b"], X).
%= X = "a1b".
?- atomics_to_string([a,1], ", ", X).
%= X = "a, 1".
?- split_string("a,b,,c", ",", "", L).
%= L = ["a","b","","c"].
?- split_string("a, b , c", ",", " ", L).
%= L = ["a","b","c"].
?- split_string("  padded  ", "", " ", L).
%= L = ["padded"].
?- split_string("/home///jan//", "/", "", L).
%= L = ["","home","","","jan","",""].
?- split_string("//a//b//", "/", "/", L).
%= L = ["a","b"].
?- split_string(" a   b ", " ", " ", L).
%= L = ["a","b"].
?- split_string("a, ,b", ",", " ", L).
%= L = ["a","","b"].
?- split_string("a ,  b", ", ", " ", L).
%= L = ["a","","","b"].
?- split_string("", ",", "", L).
%= L = [""].
?- split_string("   ", " ", " ", L).
%= L = [""].
?- split_string('a]b^c-d', "]^-", "", L).
%= L = ["a","b","c","d"].
?- split_string(_, ",", "", L).
%= error(instantiation_error).
?- string_lines("a\nb\n", L).
%= L = ["a","b"].
?- string_lines(S, ["a",b]).
%= S = "a\nb\n".
?- normalize_space(atom(X), "  a \t b\n").
%= X = 'a b'.
?- normalize_space(codes(X), ' a').
%= X = [97].
?- normalize_space(string(X), '').
%= X = "".
