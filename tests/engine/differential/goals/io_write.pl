% Writing terms.
:- op(700, xfx, likes).
:- op(200, xfy, ~).
:- op(100, xf, percent).
portray(secret(_)) :- write('<hidden>').

?- write('hello world'), nl, writeln("s"), tab(3), put_char(x).
?- writeq(['A',b,'c d',"s",[],{},'',!,;,',','|']).
?- writeq(['a\nb','\t','it''s','\\',"q\"q",'\x1\']).
?- writeq([- 1,-(-(1)),-(-1),-a,-(-a),1 - -1,-(2)+3,-(2+3),-(3)^2,(-3)^2]).
?- writeq([1-(2-3),1-2-3,2^3^4,(2^3)^4,1*(2+3),-(a*b),2**(-1)]).
?- writeq([\+a,\+ (a,b),\+[a],\+ (-),a=(\+b),(a=b)=c,- {a}]).
?- writeq(f((a:-b),(a,b),(a;b),(a->b),:-,(:- a))).
?- writeq([a mod b,(a,b) mod c,a mod (b,c),f(x) is 1,a is -1,'A' mod 'B']).
?- writeq((a:-b,c;d->e)).
?- writeq([a|b]), writeq([a,b|[c]]), writeq({a,b}), writeq('{}'(a,b)).
?- writeq([-,+]), writeq((-)-(-)), writeq(f(+)), writeq(a=(:-)).
?- writeq([1.0,-0.0,1.0e10,1.0e15,1.0e-4,1.0e-5,1.5e300,0.1,123456.789]).
?- X is inf, writeq(X), _Y is -X, writeq(_Y), _Z is nan, writeq(_Z).
?- X is 7**80, writeq(X).
?- writeq([john likes mary,(a likes b) likes c,5 percent,a~b,percent]).
?- writeq('$VAR'(1)+'$VAR'(27)), print('$VAR'(0)), write_canonical('$VAR'(1)).
?- writeq([é,'É','日本','a.b','/*','%',a:b:c]).
?- writeq(f()), writeq('a b'(c)), writeq([](a)).
?- writeq((:- dynamic a/1)), writeq((dynamic a,b)).
?- print([a,secret(1),'B']).
?- print_message_lines(user_output, '> ', ['a ~w'-[1],nl,b]).
?- write_canonical([a+b,'X',"s",1.0]).
?- write_canonical(f(_X,_Y,_X)).
?- write_term(1+2*3, [ignore_ops(true)]).
?- write_term('a b', [quoted(true)]), write_term('a b', []).
?- write_term('$VAR'(1), [numbervars(true)]), write_term('$VAR'(1), []).
?- write_term([1,2,3,4,5,6], [max_depth(3)]).
?- write_term(f(g(h(i(j))),[a,b,c]), [max_depth(3)]).
?- write_term(f(a,[b,c],(d,e)), [spacing(next_argument)]).
?- write_term(a+b, [priority(200)]).
?- write_term(f(_X,_Y), [variable_names(['X'=_X,'Y'=_Y])]).
?- write_term(a, [fullstop(true),nl(true)]), write_term(+, [fullstop(true)]).
?- write_term(secret(1), [portray(true)]).
?- write_term(a, _).
?- write_term(a, [quoted(maybe)]).
?- write_term(a, foo).
?- _X = f(_X), writeq(_X).
?- _X = [a|_X], writeq(_X).
?- current_output(_S), write(_S, a), writeq(_S, 'B'), print(_S, c), nl(_S), writeln(_S, d), tab(_S, 2).
?- current_output(_S), write_canonical(_S, 1+2), write_term(_S, 'A', [quoted(true)]), portray_clause(_S, a).
?- current_output(_S), put_char(_S, a), put_code(_S, 98), put(_S, 99), put_code(100), put(101), flush_output(_S).
?- write(nowhere, a).
?- write(_, a).
?- write(f(x), a).
?- write(user_input, a).
?- put_char(_).
?- put_char(ab).
?- tab(1+1), write(a), tab(-1).
?- tab(a).
?- with_output_to(atom(A), write(f(x))).
?- with_output_to(string(S), (write(a), with_output_to(atom(_), write(b)), write(c))).
?- with_output_to(codes(C), write(ab)), with_output_to(chars(D,[z]), write(ab)).
?- with_output_to(atom(A), (member(X,[1,2]), write(X))).
?- with_output_to(atom(_), fail).
?- catch(with_output_to(atom(_), (write(lost), throw(up))), up, write(kept)).
?- with_output_to(nowhere, true).
