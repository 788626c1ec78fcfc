% Clauses laid out for reading.
:- dynamic counter/1, step/2, nothing/0.
counter(1).
counter('a b').
step(X, Y) :- X > 0, ( Y = 1 -> true ; \+ counter(Y) ).

?- listing(counter/1).
%= ":- dynamic counter/1.\n\ncounter(1).\ncounter('a b').\n\n" true.
?- listing(step).
%= ":- dynamic step/2.\n\nstep(X, Y) :-\n    X>0,\n    (   Y=1\n    ->  true\n    ;   \\+ counter(Y)\n    ).\n\n" true.
?- listing(nothing/0).
%= ":- dynamic nothing/0.\n\n\n" true.
?- listing([counter/1,nothing]).
%= ":- dynamic counter/1.\n\ncounter(1).\ncounter('a b').\n\n:- dynamic nothing/0.\n\n\n" true.
?- portray_clause(foo(_A,_B,_A,"s",'X',[1,2|_])).
%= "foo(A, _, A, \"s\", 'X', [1, 2|_]).\n" true.
?- portray_clause([a+b,a:b,(a,b),{a,b},-(1),a=b]).
%= "[a+b, a:b, (a, b), {a, b}, - 1, a=b].\n" true.
?- portray_clause((a:-true)).
%= "a.\n" true.
?- portray_clause((h(_A):-a,(b->c;d),\+e,_A is 1+2)).
%= "h(A) :-\n    a,\n    (   b\n    ->  c\n    ;   d\n    ),\n    \\+ e,\n    A is 1+2.\n" true.
?- portray_clause((h:-(a;b,c;d->e),(a*->b;c))).
%= "h :-\n    (   a\n    ;   b,\n        c\n    ;   d\n    ->  e\n    ),\n    (   a\n    *-> b\n    ;   c\n    ).\n" true.
?- portray_clause((h:- \+ (f,g),forall(a,(b,c)))).
%= "h :-\n    \\+ ( f,\n         g\n       ),\n    forall(a,\n           ( b,\n             c\n           )).\n" true.
?- portray_clause((h(_L):-findall(_X,(p(_X),q),_L))).
%= "h(A) :-\n    findall(B,\n            ( p(B),\n              q\n            ),\n            A).\n" true.
?- portray_clause((a:-((b->c;d)->e;f))).
%= "a :-\n    (   (   b\n        ->  c\n        ;   d\n        )\n    ->  e\n    ;   f\n    ).\n" true.
?- portray_clause((a-->b,[c])).
%= "a -->\n    b,\n    [c].\n" true.
?- with_output_to(string(_S), listing), once(sub_string(_S, _, _, _, "counter(1).")).
%= true.
