% Reading terms and characters.
reads(Text, Term) :- catch(term_string(Term, Text), error(syntax_error(_), _), Term = no).
parts(Text, Parts) :- term_string(Term, Text), Term =.. Parts.

?- parts("- 1", P).
?- parts("-1", P).
?- parts("a- 1", P).
?- parts("a-1", P).
?- parts("a - -1", P).
?- parts("-(1)", P).
?- parts("- (1,2)", P).
?- parts("-(1,2)", P).
?- parts("-a^b", P).
?- parts("- a*b", P).
?- parts("\\+a=b,c", P).
?- parts("a:b+c", P).
?- parts("1-2-3", P).
?- parts("a=(b)", P).
?- parts("f(a:-b,c)", P).
?- parts("f(:-,+)", P).
?- parts("- = +", P).
?- parts("dynamic a/1,b/2", P).
?- parts("(a|b)", P).
?- parts("{a,b}", P).
?- parts("a:-b;c->d,e", P).
?- reads("[0'a,0' ,0''',0'\\n,0x1f,0o17,0b11,36'z,1_000_000]", T).
?- reads("[1.5,1.0e3,1e3,2.5E-3,1.0Inf]", T).
?- reads("123456789012345678901234567890", T).
?- reads("['a''b','\\x41\\','\\101\\','\\u00e9','\\e','\\s']", T).
?- reads("'a\\\nb'", T).
?- reads("[\"s\",`ab`]", T).
?- reads("f( a , /* c */ b ) % d", T).
?- reads("[a,b|[c]]", T).
?- reads("[ ]", T).
?- reads("a. b.", T).
?- reads("a = b = c", T).
?- reads("f(a", T).
?- reads("f(a))", T).
?- reads("f(,a)", T).
?- reads("[a|b,c]", T).
?- reads("foo (a)", T).
?- reads("a b", T).
?- reads("X(a)", T).
?- reads("'abc", T).
?- reads("'\\q'", T).
?- reads("1.0e999", T).
?- reads("/* open", T).
?- term_to_atom(T, 'f(X,Y,X)').
?- term_to_atom(f('A',"s",[1]), A).
?- term_to_atom(1+2, '1 + 2').
?- term_string(f('A'), S).
?- term_string(T, "p(X)", [variable_names(N)]).
?- atom_to_term('p(X,Y,X,_)', T, B).
?- atom_to_term(_, _, _).
?- read_term_from_atom('a+b', T, []).
?- open_string("a. b(X). ", _S), read(_S, A), read(_S, B), read(_S, C), close(_S).
?- open_string("f(X,Y,X,_Z).", _S), read_term(_S, T, [variable_names(N),singletons(O),variables(V)]).
?- open_string("\"ab\".", _S), read_term(_S, T, [double_quotes(codes)]).
?- open_string("a b. c.", _S), catch(read(_S, _), error(syntax_error(_), _), true), read(_S, T).
?- open_string("a", _S), catch(read(_S, _), error(syntax_error(E), _), true).
?- open_string("a. b", _S), read(_S, T), read_string(_S, _, Rest).
?- open_string("ab", _S), peek_char(_S, A), get_char(_S, B), peek_code(_S, C), get_code(_S, D), get_char(_S, E), at_end_of_stream(_S).
?- open_string("", _S), get_code(_S, C).
?- open_string("one\r\ntwo", _S), read_line_to_string(_S, A), read_line_to_codes(_S, B), read_line_to_string(_S, C).
?- open_string("abcdef", _S), read_string(_S, 2, A), skip(_S, d), read_stream_to_codes(_S, B).
?- open_string(" a , b", _S), read_string(_S, ",", " ", A, B), read_string(_S, ",", " ", C, D).
?- open_string("a\nbc", _S), read_string(_S, 3, _), line_count(_S, L), line_position(_S, C).
?- open_string("t. u. xy", _S), current_input(_I), set_input(_S), read(A), read_term(B, []), get_char(_), peek_char(_), peek_code(_), get_code(_), set_input(_I).
?- open_string("a", _S), close(_S), \+ is_stream(_S).
?- open_string("a", _S), set_stream(_S, alias(mine)), get_char(mine, C), stream_property(_S, alias(A)), close(mine, []).
?- get_char(user_output, _).
?- close(nowhere).
?- open('/no/such/file', read, _).
?- open(_, read, _).
?- open(file, sideways, _).
?- exists_file('/no/such/file').
?- read_file_to_string('/no/such/file', _, []).
?- stream_property(user_output, mode(_)), is_stream(user_error), flush_output, ttyflush.
