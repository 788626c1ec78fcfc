% Classes of characters.
members(Type, Text) :- findall(C, (between(1, 127, C), code_type(C, Type)), Cs), string_codes(Text, Cs).

?- members(alnum, T).
%= T = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz".
?- members(alpha, T).
%= T = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz".
?- members(csym, T).
%= T = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz".
?- members(csymf, T).
%= T = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz".
?- members(white, T).
%= T = "\t ".
?- members(space, T).
%= T = "\t\n\v\f\r ".
?- members(cntrl, _T), string_codes(_T, Codes).
%= Codes = [1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,127].
?- members(digit, T).
%= T = "0123456789".
?- members(graph, T).
%= T = "!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~".
?- members(print, T).
%= T = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~".
?- members(upper, T).
%= T = "ABCDEFGHIJKLMNOPQRSTUVWXYZ".
?- members(lower, T).
%= T = "abcdefghijklmnopqrstuvwxyz".
?- members(punct, T).
%= T = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~".
?- members(end_of_line, T).
%= T = "\n\v\f\r".
?- members(newline, T).
%= T = "\n".
?- members(period, T).
%= T = "!.?".
?- members(quote, T).
%= T = "\"'`".
?- members(prolog_symbol, T).
%= T = "#$&*+-./:<=>?@\\^~".
?- members(prolog_var_start, T).
%= T = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_".
?- members(digit(_), T).
%= T = "0123456789".
?- members(xdigit(_), T).
%= T = "0123456789ABCDEFabcdef".
?- char_type(é, lower).
%= true.
?- char_type('É', upper(L)).
%= L = é.
?- char_type(a, upper(L)).
%= false.
?- char_type(U, upper(a)).
%= U = 'A'.
?- char_type(a, lower(U)).
%= U = 'A'.
?- char_type(L, lower('A')).
%= L = a.
?- char_type(a, to_lower(X)).
%= X = 'A'.
?- char_type('A', to_upper(X)).
%= X = a.
?- char_type(X, to_lower('A')).
%= X = a.
?- char_type(X, to_upper(a)).
%= X = 'A'.
?- char_type(a, to_lower('A')).
%= true.
?- char_type('A', to_lower(a)).
%= false.
?- char_type('1', to_lower(X)).
%= X = '1'.
?- char_type('7', digit(W)).
%= W = 7.
?- char_type(X, digit(5)).
%= X = '5'.
?- char_type(f, xdigit(W)).
%= W = 15.
?- char_type(X, digit(12)).
%= false.
?- code_type(0'a, lower(U)).
%= U = 65.
?- code_type(a, alpha).
%= true.
?- code_type(-1, end_of_file).
%= true.
?- char_type(a, nonsense).
%= error(type_error(char_type,nonsense)).
?- char_type(_, _).
%= error(instantiation_error).
?- char_type(ab, alpha).
%= error(type_error(character,ab)).
