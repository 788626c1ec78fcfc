% format/1,2,3.
?- format("plain").
%= "plain" true.
?- format('~w and ~w~n', [a,'B c']).
%= "a and B c\n" true.
?- format("~w", hello).
%= "hello" true.
?- format("~w", [[1,2]]).
%= "[1,2]" true.
?- format("~w", "text").
%= "text" true.
?- format(`~q`, ['A b']).
%= "'A b'" true.
?- format("~p ~k", ['A',1+2]).
%= "'A' +(1,2)" true.
?- format("~a~a~a", [a,"b",1]).
%= "ab1" true.
?- format("~a", [f(x)]).
%= error(format_argument_type(a,f(x))).
?- format("~a", [_]).
%= error(format_argument_type(a,_G1)).
?- format("~s and ~s", [[104,105],"there"]).
%= "hi and there" true.
?- format("~s", [42]).
%= error(format_argument_type(s,42)).
?- format("~c~c", [104,105]).
%= "hi" true.
?- format("~3c", [42]).
%= "***" true.
?- format("~*c", [2,42]).
%= "**" true.
?- format("~c", [a]).
%= error(format_argument_type(c,a)).
?- format("~d ~d", [42,-7]).
%= "42 -7" true.
?- format("~d", [1.5]).
%= error(format_argument_type(d,1.5)).
?- format("~d", [a]).
%= error(type_error(evaluable,a/0)).
?- format("~d", [_]).
%= error(instantiation_error).
?- format("~2d ~2d ~3d", [1234,5,-5]).
%= "12.34 0.05 -0.005" true.
?- format("~D ~D ~D", [1234567,-1234,12]).
%= "1,234,567 -1,234 12" true.
?- format("~2D", [123456789]).
%= "1,234,567.89" true.
?- format("~I ~2I", [1000000,12345]).
%= "1_000_000 1_23_45" true.
?- format("~8r ~16r ~16R ~2r", [64,255,255,-5]).
%= "100 ff FF -101" true.
?- format("~r", [5]).
%= "5" true.
?- format("~f ~2f ~0f", [1.5,3.14159,2.7]).
%= "1.500000 3.14 3" true.
?- format("~2f ~0f", [3,3]).
%= "3.00 3" true.
?- format("~2f", [1/3]).
%= "0.33" true.
?- format("~0f ~0f ~0f", [0.5,1.5,2.5]).
%= "0 2 2" true.
?- format("~1f ~2f ~2f", [0.25,0.125,1.005]).
%= "0.2 0.12 1.00" true.
?- format("~2f", [-0.001]).
%= "-0.00" true.
?- format("~3f", [1.0e20]).
%= "100000000000000000000.000" true.
?- format("~20f", [0.1]).
%= "0.10000000000000000555" true.
?- format("~2f", [100000000000000000000000]).
%= "100000000000000000000000.00" true.
?- format("~2f", [a]).
%= error(type_error(evaluable,a/0)).
?- format("~2f ~2f", [inf,nan]).
%= "inf nan" true.
?- format("~e ~3e", [1234.5,0.00012]).
%= "1.234500e+03 1.200e-04" true.
?- format("~g ~g", [0.1,100000000.0]).
%= "0.1 1e+08" true.
?- format("~2e", [5]).
%= "5.00e+00" true.
?- format("~i~w", [a,b]).
%= "b" true.
?- format("~~ ~2n").
%= "~ \n\n" true.
?- format("a~Nb~n~Nc").
%= "a\nb\nc" true.
?- format("~W", [f('A',b),[quoted(true),spacing(next_argument)]]).
%= "f('A', b)" true.
?- format("<~@>", [write(x)]).
%= "<x>" true.
?- format("~w~10|~w", [a,b]).
%= "a         b" true.
?- format("~t~w~10|~w", [a,b]).
%= "         ab" true.
?- format("~t~w~t~10|~w", [a,b]).
%= "    a     b" true.
?- format("~t~w~t~11|~w", [ab,c]).
%= "    ab     c" true.
?- format("~`-t~20|").
%= "--------------------" true.
?- format("~w ~`.t ~w~20|", [left,right]).
%= "left ......... right" true.
?- format("~w~t~5+~w~t~5+~w", [a,b,c]).
%= "a    b    c" true.
?- format("~w~+~w~+~w", [a,b,c]).
%= "a       b       c" true.
?- format("~w~3|~w~t~5+~w", [toolong,b,c]).
%= "toolongb    c" true.
?- format("~t~2f~8|~t~d~6+~n~t~2f~8|", [3.14159,42,10]).
%= "    3.14    42\n   10.00" true.
?- format("~`0t~d~4|", [7]).
%= "0007" true.
?- format("~t~w~*|", [a,6]).
%= "     a" true.
?- format("ab~|~t~w~4+", [c]).
%= "ab   c" true.
?- format("~ta~tb~tc~11|").
%= "  a   b   c" true.
?- write(abc), format("~t~w~8|", [x]).
%= "abc    x" true.
?- write(abc), format("~t~w~8+", [x]).
%= "abc    x" true.
?- format("~w ~w", [a]).
%= "a " error(format('not enough arguments')).
%~ error(format('not enough arguments')).
?- format("~w", [a,b]).
%= "a" error(format('too many arguments')).
%~ error(format('too many arguments')).
?- format("~y", [a]).
%= error(existence_error(format_character,y)).
?- format("~*c", [a,42]).
%= error(format('no or negative integer for `*\' argument')).
?- format(_, []).
%= error(instantiation_error).
?- format(atom(A), "~w-~w", [a,1]).
%= A = 'a-1'.
?- format(string(S), "~t~w~4|", [a]).
%= S = "   a".
?- format(codes(C), "ab", []), format(codes(D,T), "c", []), format(chars(E), "d", []).
%= C = [97,98], D = [99|T], E = [d].
?- current_output(_S), format(_S, "~w", [a]).
%= "a" true.
?- format(nowhere, "a", []).
%= error(existence_error(stream,nowhere)).
?- ansi_format([bold], "~w", [a]).
%= "a" true.
