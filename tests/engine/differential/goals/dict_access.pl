% Dicts.
name_of(D, D.name).
inner(D, V) :- V = D.a.b.
any(D, K, V) :- V = D.K.
got(D, K, V) :- V = D.get(K).
got(D, K, Default, V) :- V = D.get(K, Default).
with(D, K, V, New) :- New = D.put(K, V).
merged(D, E, New) :- New = D.put(E).
guarded(D, V) :- ( is_dict(D) -> V = D.a ; V = none ).
values(Ds, Vs) :- findall(V, (member(D, Ds), V = D.a), Vs).
pairs(D, P) :- dict_pairs(D, _, P).

?- name_of(_{name:ann}, N).
?- name_of(t{age:1}, _).
?- name_of(atom, _).
?- inner(_{a:_{b:1}}, V).
?- findall(K-V, any(_{a:1,b:2}, K, V), _L), msort(_L, Sorted).
?- got(_{a:1}, a, V).
?- got(_{a:1}, b, V).
?- got(_{a:1}, b, 0, V).
?- got(_{a:_{b:2}}, a/b, V).
?- with(t{a:1}, a, 2, D).
?- with(t{}, a/b, 2, _D), inner(_D, V).
?- merged(t{a:1}, _{b:2}, _D), pairs(_D, P).
?- merged(t{a:1}, [a=3], D).
?- guarded(plain, V).
?- values([_{a:1},_{a:2}], Vs).
?- t{a:X,b:2} = T{b:Y,a:1}.
?- _{a:1} = _{a:1,b:2}.
?- is_dict(_{}), is_dict(t{}, T), \+ is_dict(f(x)).
?- get_dict(a, _{a:1}, V).
?- get_dict(z, _{a:1}, _).
?- get_dict(a, foo, _).
?- get_dict(f(x), _{a:1}, _).
?- put_dict(b, t{a:1}, 2, _D), pairs(_D, P).
?- put_dict([a-5,c(3)], t{a:1}, _D), pairs(_D, P).
?- del_dict(a, t{a:1,b:2}, V, _D), pairs(_D, P).
?- del_dict(z, t{a:1}, _, _).
?- dict_create(_D, t, [a=1,b-2,c:3,d(4)]), pairs(_D, P).
?- dict_create(_, t, [a=1,a=2]).
?- dict_create(_, t, [oops]).
?- dict_pairs(t{b:1,a:2,3:c}, T, P).
?- dict_pairs(D, t, [k-v]).
?- dict_keys(_{b:1,a:2}, K).
?- dict_size(_{a:1,b:2}, N).
?- _{a:X} :< _{a:1,b:2}.
?- _{c:_} :< _{a:1}.
?- _{a:X,c:3} >:< _{a:1,b:2}.
?- select_dict(_{a:X}, t{a:1,b:2}, _R), pairs(_R, P).
?- writeq(t{a:'B c'}), writeq(t{a: -1}), writeq(t{}).
