by_length(Order, A, B) :- atom_length(A, X), atom_length(B, Y), compare(Order, X, Y).
descending(Order, A, B) :- compare(Order, B, A).

?- sort([c,a,b,a], L).
%= L = [a,b,c].
?- sort([], L).
%= L = [].
?- sort([3,1,2,1], L).
%= L = [1,2,3].
?- sort([1,1.0,2.0,0.5], L).
%= L = [0.5,1.0,1,2.0].
?- sort([f(b),g(a),f(a,a),f(a),z,"s",1,2.5], L).
%= L = [1,2.5,"s",z,f(a),f(b),g(a),f(a,a)].
?- sort([[b],[a,c],[a],[]], L).
%= L = [[],[a],[a,c],[b]].
?- sort(['B',a,'A',b,'é',z], L).
%= L = ['A','B',a,b,z,é].
?- sort([X,a,X], L).
%= L = [X,a].
?- sort([b,a], [b,a]).
%= false.
?- sort([b|_], L).
%= error(instantiation_error).
?- sort(foo, L).
%= error(type_error(list,foo)).
?- sort([a|b], L).
%= error(type_error(list,[a|b])).
?- sort([100000000000000000000,1.0e19,-3], L).
%= L = [-3,1.0e+19,100000000000000000000].
?- sort([0.0,-0.0], L).
%= L = [-0.0,0.0].
%~ L = [0.0].
?- msort([c,a,b,a], L).
%= L = [a,a,b,c].
?- msort([2,1.0,1,2.0], L).
%= L = [1.0,1,2.0,2].
?- msort(["b",a,"a",b], L).
%= L = ["a","b",a,b].
?- msort([a-2,a-1,a-2], L).
%= L = [a-1,a-2,a-2].
?- msort(_, L).
%= error(instantiation_error).
?- keysort([b-1,a-2,b-0,a-1], L).
%= L = [a-2,a-1,b-1,b-0].
?- keysort([], L).
%= L = [].
?- keysort([2-a,1.0-b,1-c], L).
%= L = [1.0-b,1-c,2-a].
?- keysort([f(X)-1,f(X)-0], L).
%= L = [f(X)-1,f(X)-0].
?- keysort([a], L).
%= error(type_error(pair,a)).
?- keysort([_], L).
%= error(instantiation_error).
?- keysort([a-1|_], L).
%= error(instantiation_error).
?- sort(0, @>=, [1,3,2,3], L).
%= L = [3,3,2,1].
?- sort(0, @>, [1,3,2,3], L).
%= L = [3,2,1].
?- sort(0, @=<, [b,a,b], L).
%= L = [a,b,b].
?- sort(0, @<, [b,a,b], L).
%= L = [a,b].
?- sort(1, @<, [f(2,a),f(1,b),f(2,c)], L).
%= L = [f(1,b),f(2,a)].
?- sort(1, @>, [f(2,a),f(1,b),f(2,c)], L).
%= L = [f(2,a),f(1,b)].
?- sort(1, @>=, [f(2,a),f(1,b),f(2,c)], L).
%= L = [f(2,a),f(2,c),f(1,b)].
?- sort(2, @=<, [a-2,b-1,c-2], L).
%= L = [b-1,a-2,c-2].
?- sort([1,1], @<, [f(g(2)),f(g(1))], L).
%= L = [f(g(1)),f(g(2))].
?- sort(k, @<, [t{k:2},t{k:1}], L).
%= L = [t{k:1},t{k:2}].
?- sort(1, @<, [a], L).
%= error(type_error(compound,a)).
?- sort(2, @<, [f(a)], L).
%= error(existence_error(argument,2,f(a))).
?- sort(0, up, [], L).
%= error(domain_error(order,up)).
?- sort(-1, @<, [f(a)], L).
%= error(domain_error(not_less_than_one,-1)).
?- predsort(by_length, [ccc,a,bb,dd], L).
%= L = [a,bb,ccc].
?- predsort(descending, [1,3,2,3], L).
%= L = [3,2,1].
?- predsort(compare, [], L).
%= L = [].
?- predsort(compare, [x], L).
%= L = [x].
?- predsort([_,_,_]>>fail, [1,2], L).
%= false.
?- predsort([O,A,B]>>(A < B -> O = (<) ; O = (>)), [2,1,2,5,4], L).
%= L = [1,2,2,4,5].
% The standard order
?- compare(O, 1, 2).
%= O = <.
?- compare(O, 1, 1.0).
%= O = >.
?- compare(O, 2.5, 2).
%= O = >.
?- compare(O, a, 1).
%= O = >.
?- compare(O, a, "a").
%= O = >.
?- compare(O, "z", f(a)).
%= O = <.
?- compare(O, f(b), g(a)).
%= O = <.
?- compare(O, z(a), a(a,a)).
%= O = <.
?- compare(O, f(a,b), f(a,c)).
%= O = <.
?- compare(O, _, 0).
%= O = <.
?- compare(O, X, X).
%= O = =.
?- compare(=, f(X), f(X)).
%= true.
?- compare(<, 2, 1).
%= false.
?- compare(foo, 1, 2).
%= error(domain_error(order,foo)).
?- compare(1, 1, 2).
%= error(type_error(atom,1)).
?- compare(O, 9007199254740993, 9007199254740992.0).
%= O = >.
?- a @< b.
%= true.
?- b @< a.
%= false.
?- f(a) @> z.
%= true.
?- 1 @=< 1.
%= true.
?- 1.0 @>= 1.
%= false.
?- f(X) == f(X).
%= true.
?- f(X) == f(Y).
%= false.
?- 1 == 1.0.
%= false.
?- "a" == a.
%= false.
?- X \== Y.
%= true.
?- a \== a.
%= false.
?- f(A,B) =@= f(C,D).
%= true.
?- f(A,A) =@= f(C,D).
%= false.
?- f(A,B) =@= f(B,A).
%= true.
?- x(A,1) \=@= x(B,1.0).
%= true.
