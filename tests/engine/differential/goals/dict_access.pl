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
%= N = ann.
?- name_of(t{age:1}, _).
%= error(existence_error(key,name,t{age:1})).
?- name_of(atom, _).
%= error(type_error(dict,atom)).
?- inner(_{a:_{b:1}}, V).
%= V = 1.
?- findall(K-V, any(_{a:1,b:2}, K, V), _L), msort(_L, Sorted).
%= Sorted = [a-1,b-2].
?- got(_{a:1}, a, V).
%= V = 1.
?- got(_{a:1}, b, V).
%= false.
?- got(_{a:1}, b, 0, V).
%= V = 0.
?- got(_{a:_{b:2}}, a/b, V).
%= V = 2.
?- with(t{a:1}, a, 2, D).
%= D = t{a:2}.
?- with(t{}, a/b, 2, _D), inner(_D, V).
%= V = 2.
?- merged(t{a:1}, _{b:2}, _D), pairs(_D, P).
%= P = [a-1,b-2].
?- merged(t{a:1}, [a=3], D).
%= D = t{a:3}.
?- guarded(plain, V).
%= V = none.
?- values([_{a:1},_{a:2}], Vs).
%= Vs = [1,2].
?- t{a:X,b:2} = T{b:Y,a:1}.
%= X = 1, T = t, Y = 2.
?- _{a:1} = _{a:1,b:2}.
%= false.
?- is_dict(_{}), is_dict(t{}, T), \+ is_dict(f(x)).
%= T = t.
?- get_dict(a, _{a:1}, V).
%= V = 1.
?- get_dict(z, _{a:1}, _).
%= false.
?- get_dict(a, foo, _).
%= error(type_error(dict,foo)).
?- get_dict(f(x), _{a:1}, _).
%= error(type_error('dict-key',f(x))).
?- put_dict(b, t{a:1}, 2, _D), pairs(_D, P).
%= P = [a-1,b-2].
?- put_dict([a-5,c(3)], t{a:1}, _D), pairs(_D, P).
%= P = [a-5,c-3].
?- del_dict(a, t{a:1,b:2}, V, _D), pairs(_D, P).
%= V = 1, P = [b-2].
?- del_dict(z, t{a:1}, _, _).
%= false.
?- dict_create(_D, t, [a=1,b-2,c:3,d(4)]), pairs(_D, P).
%= P = [a-1,b-2,c-3,d-4].
?- dict_create(_, t, [a=1,a=2]).
%= error(duplicate_key(a)).
?- dict_create(_, t, [oops]).
%= error(type_error('key-value',oops)).
?- dict_pairs(t{b:1,a:2,3:c}, T, P).
%= T = t, P = [3-c,a-2,b-1].
?- dict_pairs(D, t, [k-v]).
%= D = t{k:v}.
?- dict_keys(_{b:1,a:2}, K).
%= K = [a,b].
?- dict_size(_{a:1,b:2}, N).
%= N = 2.
?- _{a:X} :< _{a:1,b:2}.
%= X = 1.
?- _{c:_} :< _{a:1}.
%= false.
?- _{a:X,c:3} >:< _{a:1,b:2}.
%= X = 1.
?- select_dict(_{a:X}, t{a:1,b:2}, _R), pairs(_R, P).
%= X = 1, P = [b-2].
?- writeq(t{a:'B c'}), writeq(t{a: -1}), writeq(t{}).
%= "t{a:'B c'}t{a: -1}t{}" true.
?- '.'(t{a:1}, a, V).
%= V = 1.
?- dicts_same_tag([p{x:1}, p{y:2}], T), \+ dicts_same_tag([p{}, q{}], _).
%= T = p.
?- dicts_same_keys([p{x:1, y:2}, q{y:0, x:3}], Keys), \+ dicts_same_keys([p{x:1}, p{y:1}], _).
%= Keys = [x,y].
?- dicts_to_same_keys([r{x:1}, r{y:2}], dict_fill(null), L), dict_fill(a, k, r{}, V).
%= L = [r{x:1,y:null},r{x:null,y:2}], V = a.
?- dicts_to_same_keys([r{x:1}, r{y:2}], dict_no_fill, L), \+ dict_no_fill(k, r{}, _).
%= error(existence_error(key,y,r{x:1})).
%~ L = [r{x:1},r{y:2}].
?- dicts_join(x, [r{x:1, y:2}, r{x:2, y:4}, r{x:1, z:3}], L).
%= L = [r{x:1,y:2,z:3},r{x:2,y:4}].
?- dicts_join(x, [r{x:1, y:1}, r{x:2, y:4}], [r{x:1, z:2}, r{x:3, z:4}], L).
%= L = [r{x:1,y:1,z:2},r{x:2,y:4},r{x:3,z:4}].
?- dicts_slice([x, z], [r{x:1, y:2}, r{x:2, z:3}], L).
%= L = [r{x:1},r{x:2,z:3}].
?- dicts_to_compounds([r{x:1}, _{y:2}], [x, y], dict_fill(null), L).
%= L = [r(1,null),row(null,2)].
?- dicts_to_compounds(L, [x, y], dict_no_fill, [p(1, 2)]).
%= L = [p{x:1,y:2}].
