% Clauses laid out for reading.
:- dynamic counter/1, rule/2, nothing/0.
counter(1).
counter('a b').
rule(X, Y) :- X > 0, ( Y = 1 -> true ; \+ counter(Y) ).

?- listing(counter/1).
?- listing(rule).
?- listing(nothing/0).
?- listing([counter/1,nothing]).
?- portray_clause(foo(_A,_B,_A,"s",'X',[1,2|_])).
?- portray_clause([a+b,a:b,(a,b),{a,b},-(1),a=b]).
?- portray_clause((a:-true)).
?- portray_clause((h(_A):-a,(b->c;d),\+e,_A is 1+2)).
?- portray_clause((h:-(a;b,c;d->e),(a*->b;c))).
?- portray_clause((h:- \+ (f,g),forall(a,(b,c)))).
?- portray_clause((h(_L):-findall(_X,(p(_X),q),_L))).
?- portray_clause((a:-((b->c;d)->e;f))).
?- portray_clause((a-->b,[c])).
