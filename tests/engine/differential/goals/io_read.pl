% Reading terms and characters.
reads(Text, Term) :- catch(term_string(Term, Text), error(syntax_error(_), _), Term = no).
parts(Text, Parts) :- term_string(Term, Text), Term =.. Parts.

?- parts("- 1", P).
%= P = [-,1].
?- parts("-1", P).
%= P = [-1].
?- parts("a- 1", P).
%= P = [-,a,1].
?- parts("a-1", P).
%= P = [-,a,1].
?- parts("a - -1", P).
%= P = [-,a,-1].
?- parts("-(1)", P).
%= P = [-,1].
?- parts("- (1,2)", P).
%= P = [-,(1,2)].
?- parts("-(1,2)", P).
%= P = [-,1,2].
?- parts("-a^b", P).
%= P = [-,a^b].
?- parts("- a*b", P).
%= P = [*,-a,b].
?- parts("\\+a=b,c", P).
%= P = [',',\+a=b,c].
?- parts("a:b+c", P).
%= P = [:,a,b+c].
?- parts("1-2-3", P).
%= P = [-,1-2,3].
?- parts("a=(b)", P).
%= P = [=,a,b].
?- parts("f(a:-b,c)", P).
%= P = [f,(a:-b),c].
?- parts("f(:-,+)", P).
%= P = [f,:-,+].
?- parts("- = +", P).
%= P = [=,-,+].
?- parts("dynamic a/1,b/2", P).
%= P = [dynamic,(a/1,b/2)].
?- parts("(a|b)", P).
%= P = ['|',a,b].
?- parts("{a,b}", P).
%= P = [{},(a,b)].
?- parts("a:-b;c->d,e", P).
%= P = [:-,a,(b;c->d,e)].
?- reads("[0'a,0' ,0''',0'\\n,0x1f,0o17,0b11,36'z,1_000_000]", T).
%= T = [97,32,39,10,31,15,3,35,1000000].
?- reads("[1.5,1.0e3,1e3,2.5E-3,1.0Inf]", T).
%= T = [1.5,1000.0,1000.0,0.0025,1.0Inf].
?- reads("123456789012345678901234567890", T).
%= T = 123456789012345678901234567890.
?- reads("['a''b','\\x41\\','\\101\\','\\u00e9','\\s']", T).
%= T = ['a\'b','A','A',é,' '].
?- reads("'a\\\nb'", T).
%= T = ab.
?- reads("[\"s\",`ab`]", T).
%= T = ["s",[97,98]].
?- reads("f( a , /* c */ b ) % d", T).
%= T = f(a,b).
?- reads("[a,b|[c]]", T).
%= T = [a,b,c].
?- reads("[ ]", T).
%= T = [].
?- reads("a. b.", T).
%= T = a.
?- reads("a = b = c", T).
%= T = no.
?- reads("f(a", T).
%= T = no.
?- reads("f(a))", T).
%= T = no.
?- reads("f(,a)", T).
%= T = no.
?- reads("[a|b,c]", T).
%= T = no.
?- reads("foo (a)", T).
%= T = no.
?- reads("a b", T).
%= T = no.
?- reads("X(a)", T).
%= T = no.
?- reads("'abc", T).
%= T = no.
?- reads("'\\q'", T).
%= T = no.
?- reads("1.0e999", T).
%= T = no.
?- reads("/* open", T).
%= T = no.
?- term_to_atom(T, 'f(X,Y,X)').
%= T = f(_G1,_G2,_G1).
?- term_to_atom(f('A',"s",[1]), A).
%= A = 'f(\'A\',"s",[1])'.
?- term_to_atom(1+2, '1 + 2').
%= true.
?- term_string(f('A'), S).
%= S = "f('A')".
?- term_string(T, "p(X)", [variable_names(N)]).
%= T = p(_G1), N = ['X'=_G1].
?- atom_to_term('p(X,Y,X,_)', T, B).
%= T = p(_G1,_G2,_G1,_G3), B = ['X'=_G1,'Y'=_G2].
?- atom_to_term(_, _, _).
%= error(instantiation_error).
?- read_term_from_atom('a+b', T, []).
%= T = a+b.
?- open_string("a. b(X). ", _S), read(_S, A), read(_S, B), read(_S, C), close(_S).
%= A = a, B = b(_G1), C = end_of_file.
?- open_string("f(X,Y,X,_Z).", _S), read_term(_S, T, [variable_names(N),singletons(O),variables(V)]).
%= T = f(_G1,_G2,_G1,_G3), N = ['X'=_G1,'Y'=_G2,'_Z'=_G3], O = ['Y'=_G2,'_Z'=_G3], V = [_G1,_G2,_G3].
?- open_string("\"ab\".", _S), read_term(_S, T, [double_quotes(codes)]).
%= T = [97,98].
?- open_string("a b. c.", _S), catch(read(_S, _), error(syntax_error(_), _), true), read(_S, T).
%= T = c.
?- open_string("a", _S), catch(read(_S, _), error(syntax_error(E), _), true).
%= E = end_of_file.
?- open_string("a. b", _S), read(_S, T), read_string(_S, _, Rest).
%= T = a, Rest = " b".
?- open_string("ab", _S), peek_char(_S, A), get_char(_S, B), peek_code(_S, C), get_code(_S, D), get_char(_S, E), at_end_of_stream(_S).
%= A = a, B = a, C = 98, D = 98, E = end_of_file.
?- open_string("", _S), get_code(_S, C).
%= C = -1.
?- open_string("one\r\ntwo", _S), read_line_to_string(_S, A), read_line_to_codes(_S, B), read_line_to_string(_S, C).
%= A = "one", B = [116,119,111], C = end_of_file.
?- open_string("abcdef", _S), read_string(_S, 2, A), skip(_S, d), read_stream_to_codes(_S, B).
%= A = "ab", B = [101,102].
?- open_string(" a , b", _S), read_string(_S, ",", " ", A, B), read_string(_S, ",", " ", C, D).
%= A = 44, B = "a", C = -1, D = "b".
?- open_string("a\nbc", _S), read_string(_S, 3, _), line_count(_S, L), line_position(_S, C).
%= L = 2, C = 1.
?- open_string("t. u. xy", _S), current_input(_I), set_input(_S), read(A), read_term(B, []), get_char(_), peek_char(_), peek_code(_), get_code(_), set_input(_I).
%= A = t, B = u.
?- open_string("a", _S), close(_S), \+ is_stream(_S).
%= true.
?- open_string("a", _S), set_stream(_S, alias(mine)), get_char(mine, C), stream_property(_S, alias(A)), close(mine, []).
%= C = a, A = mine.
?- get_char(user_output, _).
%= error(permission_error(input,stream,user_output)).
?- close(nowhere).
%= error(existence_error(stream,nowhere)).
?- open('/no/such/file', read, _).
%= error(existence_error(source_sink,'/no/such/file')).
?- open(_, read, _).
%= error(instantiation_error).
?- open(file, sideways, _).
%= error(domain_error(io_mode,sideways)).
?- exists_file('/no/such/file').
%= false.
?- read_file_to_string('/no/such/file', _, []).
%= error(existence_error(source_sink,'/no/such/file')).
?- stream_property(user_output, mode(_)), is_stream(user_error), flush_output, ttyflush.
%= true.
?- open_string("a. b.", _S), stream_property(_S, position(_P)), read(_S, A), set_stream_position(_S, _P), read(_S, B).
%= A = a, B = a.
?- open_string("a", S), get_byte(S, p).
%= false.
%~ error(type_error(in_byte,p)).
?- open_string("a", S), peek_code(S, p).
%= false.
%~ error(type_error(integer,p)).
?- absolute_file_name('/a/../b', X).
%= X = '/b'.
?- char_conversion(a, b), findall(X, (current_char_conversion(X, b), X \== b), L), char_conversion(a, a).
%= L = [a].
