% format/1,2,3.
?- format("plain").
?- format('~w and ~w~n', [a,'B c']).
?- format("~w", hello).
?- format("~w", [[1,2]]).
?- format("~w", "text").
?- format(`~q`, ['A b']).
?- format("~p ~k", ['A',1+2]).
?- format("~a~a~a", [a,"b",1]).
?- format("~a", [f(x)]).
?- format("~a", [_]).
?- format("~s and ~s", [[104,105],"there"]).
?- format("~s", [42]).
?- format("~c~c", [104,105]).
?- format("~3c", [42]).
?- format("~*c", [2,42]).
?- format("~c", [a]).
?- format("~d ~d", [42,-7]).
?- format("~d", [1.5]).
?- format("~d", [a]).
?- format("~d", [_]).
?- format("~2d ~2d ~3d", [1234,5,-5]).
?- format("~D ~D ~D", [1234567,-1234,12]).
?- format("~2D", [123456789]).
?- format("~I ~2I", [1000000,12345]).
?- format("~8r ~16r ~16R ~2r", [64,255,255,-5]).
?- format("~r", [5]).
?- format("~f ~2f ~0f", [1.5,3.14159,2.7]).
?- format("~2f ~0f", [3,3]).
?- format("~2f", [1/3]).
?- format("~0f ~0f ~0f", [0.5,1.5,2.5]).
?- format("~1f ~2f ~2f", [0.25,0.125,1.005]).
?- format("~2f", [-0.001]).
?- format("~3f", [1.0e20]).
?- format("~20f", [0.1]).
?- format("~2f", [100000000000000000000000]).
?- format("~2f", [a]).
?- format("~2f ~2f", [inf,nan]).
?- format("~e ~3e", [1234.5,0.00012]).
?- format("~g ~g", [0.1,100000000.0]).
?- format("~2e", [5]).
?- format("~i~w", [a,b]).
?- format("~~ ~2n").
?- format("a~Nb~n~Nc").
?- format("~W", [f('A',b),[quoted(true),spacing(next_argument)]]).
?- format("<~@>", [write(x)]).
?- format("~w~10|~w", [a,b]).
?- format("~t~w~10|~w", [a,b]).
?- format("~t~w~t~10|~w", [a,b]).
?- format("~t~w~t~11|~w", [ab,c]).
?- format("~`-t~20|").
?- format("~w ~`.t ~w~20|", [left,right]).
?- format("~w~t~5+~w~t~5+~w", [a,b,c]).
?- format("~w~+~w~+~w", [a,b,c]).
?- format("~w~3|~w~t~5+~w", [toolong,b,c]).
?- format("~t~2f~8|~t~d~6+~n~t~2f~8|", [3.14159,42,10]).
?- format("~`0t~d~4|", [7]).
?- format("~t~w~*|", [a,6]).
?- format("ab~|~t~w~4+", [c]).
?- format("~ta~tb~tc~11|").
?- write(abc), format("~t~w~8|", [x]).
?- write(abc), format("~t~w~8+", [x]).
?- format("a\tb~t~12|c").
?- format("~w ~w", [a]).
?- format("~w", [a,b]).
?- format("no directives", [a]).
?- format("~y", [a]).
?- format("~*c", [a,42]).
?- format(_, []).
?- format(atom(A), "~w-~w", [a,1]).
?- format(string(S), "~t~w~4|", [a]).
?- format(codes(C), "ab", []), format(codes(D,T), "c", []), format(chars(E), "d", []).
?- current_output(_S), format(_S, "~w", [a]).
?- format(nowhere, "a", []).
?- ansi_format([bold], "~w", [a]).
