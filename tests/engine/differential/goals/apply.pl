double(X, Y) :- Y is 2 * X.
even(X) :- X mod 2 =:= 0.
add(X, Before, After) :- After is Before + X.
add(X, Y, Before, After) :- After is Before + X * Y.
add(X, Y, Z, Before, After) :- After is Before + X * Y * Z.
add(W, X, Y, Z, Before, After) :- After is Before + W * X * Y * Z.
half(X, Y) :- even(X), Y is X // 2.
bit(0).
bit(1).

?- maplist(even, [2,4]).
%= true.
?- maplist(even, [2,3]).
%= false.
?- maplist(bit, [A,B]).
%= A = 0, B = 0 ; A = 0, B = 1 ; A = 1, B = 0 ; A = 1, B = 1.
?- maplist(=(x), L).
%= L = [] ; L = [x] ; L = [x,x] ; L = [x,x,x] ; L = [x,x,x,x] ; L = [x,x,x,x,x] ; L = [x,x,x,x,x,x] ; L = [x,x,x,x,x,x,x] ; L = [x,x,x,x,x,x,x,x] ; L = [x,x,x,x,x,x,x,x,x] ; L = [x,x,x,x,x,x,x,x,x,x] ; L = [x,x,x,x,x,x,x,x,x,x,x] ; ...
?- maplist(write, [a,b]).
%= "ab" true.
?- maplist(nothing, []).
%= true.
?- maplist(nothing, [a]).
%= error(existence_error(procedure,nothing/1)).
?- maplist(_, [a]).
%= error(instantiation_error).
?- maplist(double, [1,2,3], L).
%= L = [2,4,6].
?- maplist(succ, L, [1,2]).
%= L = [0,1].
?- maplist(double, [1], [2,4]).
%= false.
?- maplist(lists:reverse, [[1,2],[3,4]], L).
%= L = [[2,1],[4,3]].
?- maplist(maplist(double), [[1],[2,3]], L).
%= L = [[2],[4,6]].
?- maplist(plus, [1,2], [10,20], L).
%= L = [11,22].
?- maplist(add, [1,2], [3,4], [5,6], L).
%= L = [8,14].
?- maplist(add, [1], [2], [3], [4], L).
%= error(existence_error(procedure,maplist/6)).
%~ L = [10].
?- foldl(add, [1,2,3], 0, S).
%= S = 6.
?- foldl(add, [], 7, S).
%= S = 7.
?- foldl(add, [1,2], [3,4], 0, S).
%= S = 11.
?- foldl(add, [1,2], [3,4], [5,6], 0, S).
%= S = 63.
?- foldl(add, [1], [2], [3], [4], 0, S).
%= S = 24.
?- foldl(select, [a,b], [b,c,a], Rest).
%= Rest = [c] ; false.
?- scanl(add, [1,2,3], 0, L).
%= L = [0,1,3,6].
?- scanl(add, [1,2], [3,4], 0, L).
%= L = [0,3,11].
?- scanl(add, [1], [2], [3], 0, L).
%= L = [0,6].
?- include(even, [1,2,3,4], L).
%= L = [2,4].
?- include(even, [2], []).
%= false.
?- include(=(X), [a,b,a], L).
%= X = a, L = [a,a].
?- include(even, [a], L).
%= error(type_error(evaluable,a/0)).
?- exclude(even, [1,2,3,4], L).
%= L = [1,3].
?- exclude(var, [X,a,Y], L).
%= L = [a].
?- partition(even, [1,2,3,4], Yes, No).
%= Yes = [2,4], No = [1,3].
?- partition([X,O]>>compare(O, X, 2), [1,2,3,0], Less, Equal, Greater).
%= Less = [1,0], Equal = [2], Greater = [3].
?- convlist(half, [1,2,3,4], L).
%= L = [1,2].
?- apply(append, [[1], [2], L]).
%= L = [1,2].
?- apply(append([1]), [[2], L]).
%= L = [1,2].
?- apply(true, []).
%= true.
?- apply(atom, foo).
%= error(type_error(list,foo)).
% Lambdas
?- maplist([X,Y]>>(Y is X * X), [1,2,3], L).
%= L = [1,4,9].
?- N = 10, maplist([X,Y]>>(Y is X + N), [1,2], L).
%= N = 10, L = [11,12].
?- foldl([X,A,B]>>(B is A + X), [1,2,3], 0, S).
%= S = 6.
?- call([X]>>(Y = X), 1).
%= true.
?- call({Y}/[X]>>(Y = X), 1).
%= Y = 1.
?- maplist({Z}/[X]>>(Z = X), [1,2]).
%= false.
?- call([]>>true).
%= true.
?- call([X]>>atom_length(X), abc, N).
%= N = 3.
?- catch(call([_,_]>>true, 1), error(domain_error(D, _), _), true).
%= D = lambda_parameters.
?- call(foo>>true, 1).
%= error(type_error(list,foo)).
?- call(_/[X]>>true, 1).
%= error(instantiation_error).
?- call([f(X)]>>write(X), f(1)).
%= "1" true.
?- call([f(X)]>>write(X), g(1)).
%= false.
?- call([X]>>member(X, [1,2]), Y).
%= Y = 1 ; Y = 2.
?- call([X]>>(member(X, [1,2]), !), Y).
%= Y = 1.
?- call([A,B,C,D]>>(D = A-B-C), 1, 2, 3, R).
%= R = 1-2-3.
?- call([A,B,C,D,E]>>(E = A-B-C-D), 1, 2, 3, 4, R).
%= R = 1-2-3-4.
?- call([A,B,C,D,E,F]>>(F = A-B-C-D-E), 1, 2, 3, 4, 5, R).
%= R = 1-2-3-4-5.
?- call([A,B,C,D,E,F,G]>>(G = A-B-C-D-E-F), 1, 2, 3, 4, 5, 6, R).
%= R = 1-2-3-4-5-6.
?- maplist([Row,Out]>>maplist([X,Y]>>(Y is X + 1), Row, Out), [[1],[2,3]], L).
%= L = [[2],[3,4]].
?- call({F}/member(F), [1,2]).
%= F = 1 ; F = 2.
?- {X}/(X = 1, Y = 2).
%= X = 1.
?- call({}/append, [1], [2], L).
%= L = [1,2].
?- is_lambda([X]>>true).
%= true.
?- is_lambda({Y}/[X]>>true).
%= true.
?- is_lambda(foo).
%= false.
?- >>([X], write(X), 1).
%= "1" true.
?- >>([], plus, 1, 2, R).
%= R = 3.
?- >>([A,_], plus(A), 1, 2, 3, R).
%= R = 4.
?- >>([A,B,C], add(A, B, C), 1, 2, 3, 4, R).
%= R = 10.
?- >>([_], add, 0, 1, 2, 3, 4, R).
%= R = 10.
?- >>([_], add, 0, 1, 2, 3, 4, 5, R).
%= R = 29.
?- /({}, write, 1).
%= "1" true.
?- /({}, plus, 1, 2, R).
%= R = 3.
?- /({}, add, 1, 2, 3, R).
%= R = 5.
?- /({}, add, 1, 2, 3, 4, R).
%= R = 10.
?- /({}, add, 1, 2, 3, 4, 5, R).
%= R = 29.
?- /({}, call, add, 1, 2, 3, 4, 5, R).
%= R = 29.
