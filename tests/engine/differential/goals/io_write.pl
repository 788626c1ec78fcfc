% Writing terms.
:- op(700, xfx, likes).
:- op(200, xfy, ~).
:- op(100, xf, percent).
portray(secret(_)) :- write('<hidden>').

?- write('hello world'), nl, writeln("s"), tab(3), put_char(x).
%= "hello world\ns\n   x" true.
?- writeq(['A',b,'c d',"s",[],{},'',!,;,',','|']).
%= "['A',b,'c d',\"s\",[],{},'',!,;,',','|']" true.
?- writeq(['a\nb','\t','it''s','\\',"q\"q",'\x1\']).
%= "['a\\nb','\\t','it\\'s',\\,\"q\\\"q\",'\\x1\\']" true.
?- writeq([- 1,-(-(1)),-(-1),-a,-(-a),1 - -1,-(2)+3,-(2+3),-(3)^2,(-3)^2]).
%= "[- 1,- - 1,- -1,-a,- -a,1- -1,- 2+3,- (2+3),(- 3)^2,-3^2]" true.
?- writeq([1-(2-3),1-2-3,2^3^4,(2^3)^4,1*(2+3),-(a*b),2**(-1)]).
%= "[1-(2-3),1-2-3,2^3^4,(2^3)^4,1*(2+3),- (a*b),2** -1]" true.
?- writeq([\+a,\+ (a,b),\+[a],\+ (-),a=(\+b),(a=b)=c,- {a}]).
%= "[\\+a,\\+ (a,b),\\+[a],\\+ (-),a=(\\+b),(a=b)=c,- {a}]" true.
?- writeq(f((a:-b),(a,b),(a;b),(a->b),:-,(:- a))).
%= "f((a:-b),(a,b),(a;b),(a->b),:-,(:-a))" true.
?- writeq([a mod b,(a,b) mod c,a mod (b,c),f(x) is 1,a is -1,'A' mod 'B']).
%= "[a mod b,(a,b)mod c,a mod (b,c),f(x)is 1,a is -1,'A'mod'B']" true.
?- writeq((a:-b,c;d->e)).
%= "a:-b,c;d->e" true.
?- writeq([a|b]), writeq([a,b|[c]]), writeq({a,b}), writeq('{}'(a,b)).
%= "[a|b][a,b,c]{a,b}{}(a,b)" true.
?- writeq([-,+]), writeq((-)-(-)), writeq(f(+)), writeq(a=(:-)).
%= "[-,+](-)-(-)f(+)a=(:-)" true.
?- writeq([1.0,-0.0,1.0e10,1.0e15,1.0e-4,1.0e-5,1.5e300,0.1,123456.789]).
%= "[1.0,-0.0,10000000000.0,1.0e+15,0.0001,1.0e-5,1.5e+300,0.1,123456.789]" true.
?- X is inf, writeq(X), _Y is -X, writeq(_Y), _Z is nan, writeq(_Z).
%= "1.0Inf-1.0Inf1.5NaN" X = 1.0Inf.
?- X is 7**80, writeq(X).
%= "40536215597144386832065866109016673800875222251012083746192454448001" X = 40536215597144386832065866109016673800875222251012083746192454448001.
?- writeq([john likes mary,(a likes b) likes c,5 percent,a~b,percent]).
%= "[john likes mary,(a likes b)likes c,5 percent,a~b,percent]" true.
?- writeq('$VAR'(1)+'$VAR'(27)), print('$VAR'(0)), write_canonical('$VAR'(1)).
%= "B+B1A'$VAR'(1)" true.
?- writeq([é,'É','日本','a.b','/*','%',a:b:c]).
%= "[é,'É',日本,'a.b','/*','%',a:b:c]" true.
?- writeq(f()), writeq('a b'(c)), writeq([](a)).
%= "f()'a b'(c)[](a)" true.
?- writeq((:- dynamic a/1)), writeq((dynamic a,b)).
%= ":-dynamic a/1dynamic a,b" true.
?- print([a,secret(1),'B']).
%= "[a,<hidden>,'B']" true.
?- print_message_lines(user_output, '> ', ['a ~w'-[1],nl,b]).
%= "> a 1\n> b\n" true.
?- write_canonical([a+b,'X',"s",1.0]).
%= "[+(a,b),'X',\"s\",1.0]" true.
?- write_canonical(f(_X,_Y,_X)).
%= "f(A,_,A)" true.
?- write_term(1+2*3, [ignore_ops(true)]).
%= "+(1,*(2,3))" true.
?- write_term('a b', [quoted(true)]), write_term('a b', []).
%= "'a b'a b" true.
?- write_term('$VAR'(1), [numbervars(true)]), write_term('$VAR'(1), []).
%= "B$VAR(1)" true.
?- write_term([1,2,3,4,5,6], [max_depth(3)]).
%= "[1,2|...]" true.
?- write_term(f(g(h(i(j))),[a,b,c]), [max_depth(3)]).
%= "f(g(h(...)),[a|...])" true.
?- write_term(f(a,[b,c],(d,e)), [spacing(next_argument)]).
%= "f(a, [b, c], (d, e))" true.
?- write_term(a+b, [priority(200)]).
%= "(a+b)" true.
?- write_term(f(_X,_Y), [variable_names(['X'=_X,'Y'=_Y])]).
%= "f(X,Y)" true.
?- write_term(a, [fullstop(true),nl(true)]), write_term(+, [fullstop(true)]).
%= "a.\n+ . " true.
?- write_term(secret(1), [portray(true)]).
%= "<hidden>" true.
?- write_term(a, _).
%= error(instantiation_error).
?- write_term(a, [quoted(maybe)]).
%= error(type_error(bool,maybe)).
?- write_term(a, foo).
%= error(type_error(list,foo)).
?- _X = f(_X), writeq(_X).
%= "@(S_1,[S_1=f(S_1)])" true.
?- _X = [a|_X], writeq(_X).
%= "@(S_1,[S_1=[a|S_1]])" true.
?- current_output(_S), write(_S, a), writeq(_S, 'B'), print(_S, c), nl(_S), writeln(_S, d), tab(_S, 2).
%= "a'B'c\nd\n  " true.
?- current_output(_S), write_canonical(_S, 1+2), write_term(_S, 'A', [quoted(true)]), portray_clause(_S, a).
%= "+(1,2)'A'a.\n" true.
?- current_output(_S), put_char(_S, a), put_code(_S, 98), put(_S, 99), put_code(100), put(101), flush_output(_S).
%= "abcde" true.
?- write(nowhere, a).
%= error(existence_error(stream,nowhere)).
?- write(_, a).
%= error(instantiation_error).
?- write(f(x), a).
%= error(domain_error(stream_or_alias,f(x))).
?- write(user_input, a).
%= error(permission_error(output,stream,user_input)).
?- put_char(_).
%= error(instantiation_error).
?- put_char(ab).
%= error(type_error(character,ab)).
?- tab(1+1), write(a), tab(-1).
%= "  a" true.
?- tab(a).
%= error(type_error(evaluable,a/0)).
?- with_output_to(atom(A), write(f(x))).
%= A = 'f(x)'.
?- with_output_to(string(S), (write(a), with_output_to(atom(_), write(b)), write(c))).
%= S = "ac".
?- with_output_to(codes(C), write(ab)), with_output_to(chars(D,[z]), write(ab)).
%= C = [97,98], D = [a,b,z].
?- with_output_to(atom(A), (member(X,[1,2]), write(X))).
%= A = '1', X = 1.
?- with_output_to(atom(_), fail).
%= false.
?- catch(with_output_to(atom(_), (write(lost), throw(up))), up, write(kept)).
%= "kept" true.
?- with_output_to(nowhere, true).
%= error(existence_error(stream,nowhere)).
?- writef('%w and %s\\n', [f('A'),`b`]), writef('plain %w').
%= "f(A) and b\nplain %w" true.
