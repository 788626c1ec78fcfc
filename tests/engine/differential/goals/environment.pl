:- encoding(utf8).
:- initialization(nb_setval(loaded, after)).
:- initialization(nb_setval(loading, now), now).
:- public shown/1.
:- thread_local scratch/1.
:- det(shown/1).
:- meta_predicate twice(0).
:- module_transparent twice/1.
:- table reached/1.
twice(Goal) :- Goal, Goal.
shown(1).
reached(a).
save(File, Text) :- open(File, write, S, [encoding(utf8)]), write(S, Text), close(S).

?- nb_getval(loaded, A), nb_getval(loading, B).
%= A = after, B = now.
?- twice(write(a)).
%= "aa" true.
?- shown(X).
%= X = 1.
?- assert(scratch(1), _R), scratch(X), erase(_R), \+ scratch(_).
%= X = 1.
?- assertz(gone(1)), abolish(gone, 1), \+ catch(gone(_), _, fail).
%= true.
?- otherwise.
%= true.
?- call(call, call, call, call, call, call, call, call, =, X, 1).
%= error(existence_error(procedure,call/10)).
%~ X = 1.
?- tnot(reached(b)).
%= true.
?- tnot(reached(a)).
%= false.
?- garbage_collect, notrace, nodebug.
%= true.
?- set_prolog_stack(global, min_free(1024)).
%= true.
?- strip_module(a:b:c, M, T).
%= M = b, T = c.
?- strip_module(c, M, T).
%= M = user, T = c.
?- with_mutex(lock, member(X, [1,2])).
%= X = 1.
?- concurrent_maplist(integer, [1,2]).
%= true.
?- concurrent_maplist(succ, [1,2], L).
%= L = [2,3].
?- checklist(atom, [a,b]).
%= true.
% Files
?- save('a.txt', 'hé'), read_file_to_codes('a.txt', Codes, [encoding(utf8)]).
%= Codes = [104,233].
?- save('b.pl', 'f(1). g(X, X).'), read_file_to_terms('b.pl', Terms, []).
%= Terms = [f(1),g(_G1,_G1)].
?- see('b.pl'), read(A), read(_), ( at_end_of_stream -> End = yes ; End = no ), seeing(_S), is_stream(_S), seen.
%= A = f(1), End = yes.
?- tell('c.pl'), write('h(2).'), telling(_S), is_stream(_S), told, load_files('c.pl', []), h(X).
%= X = 2.
?- current_output(_Old), open('d.txt', write, _S), set_output(_S), write(x), set_output(_Old), close(_S), read_file_to_codes('d.txt', Codes, []).
%= Codes = [120].
?- open('e.bin', write, _S, [type(binary)]), put_byte(_S, 200), current_output(_Old), set_output(_S), put_byte(7), set_output(_Old), close(_S).
%= true.
?- open('e.bin', read, _S, [type(binary)]), peek_byte(_S, A), get_byte(_S, B), current_input(_Old), set_input(_S), peek_byte(C), get_byte(D), get_byte(E), set_input(_Old), close(_S).
%= A = 200, B = 200, C = 7, D = 7, E = -1.
?- message_to_string(format("~w", [hello]), S).
%= S = "hello".
?- findall(K-V, (member(K, [year, time, time_zone]), date_time_value(K, date(2020,1,2,3,4,5.0,0,-,-), V)), L).
%= L = [year-2020,time-time(3,4,5.0)].
