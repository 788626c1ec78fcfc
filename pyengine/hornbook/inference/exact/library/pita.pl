:- module(pita,
          [ prob/2, prob/3, prob/4, log_prob/2, log_prob/3, prob_ind/2, prob_ind/3,
            prob_meta/2, prob_meta/3, check_exactly/2, bdd_dot_file/3, abd_bdd_dot_string/4
          ]).

%!  prob(?Query, -Probability)
%   The exact Probability of Query. If Query has variables, each of its answers comes in turn.
prob(Query, Probability) :- prob(Query, true, Probability).

%!  prob(?Query, ?Evidence, -Probability)
%   The exact Probability of Query given Evidence, which may hold actions such as `do(drug)`.
%   The evidence may be a list, and `prob(A | B, P)` is A given B.
prob(Written, Given, Probability) :-
    '$question'(Written, Given, Query, Evidence),
    '$probabilities'(Query, Evidence, Rows),
    '$evidence_text'(Evidence, Text),
    member(Query-Evidence-Found, Rows),
    Probability = Found,
    '$report_probability'(Query, Evidence, Text, Found).

%!  prob(?Query, ?Evidence, -Probability, +Options)
%   As prob/3. The option `bar(Chart)` draws the result.
prob(Query, Evidence, Probability, Options) :-
    (   is_list(Options)
    ->  true
    ;   throw(error(type_error(list, Options),
                    context(_, "The last argument of prob/4 is a list of options. To give several observations, join them: prob(q, (e1, e2), P).")))
    ),
    prob(Query, Evidence, Probability),
    (   memberchk(bar(Chart), Options)
    ->  bar(Probability, Chart)
    ;   true
    ).

%!  log_prob(?Query, -Logarithm)
%   The natural Logarithm of Query's probability, which may be far too small for a float.
log_prob(Query, Logarithm) :- log_prob(Query, true, Logarithm).

%!  log_prob(?Query, ?Evidence, -Logarithm)
%   As log_prob/2, given Evidence.
log_prob(Written, Given, Logarithm) :-
    '$question'(Written, Given, Query, Evidence),
    '$log_probabilities'(Query, Evidence, Rows),
    member(Query-Evidence-Logarithm, Rows).

%!  prob_ind(?Query, -Probability)
%   The same as prob/2. It assumes no independence, unless `set_pitaind(or, exc)` says to.
prob_ind(Query, Probability) :- prob(Query, Probability).

%!  prob_ind(?Query, ?Evidence, -Probability)
%   The same as prob/3.
prob_ind(Query, Evidence, Probability) :- prob(Query, Evidence, Probability).

%!  prob_meta(?Query, -Probability)
%   The same as prob/2, which may itself be called from a model's clause.
prob_meta(Query, Probability) :- prob(Query, Probability).

%!  prob_meta(?Query, ?Evidence, -Probability)
%   The same as prob/3.
prob_meta(Query, Evidence, Probability) :- prob(Query, Evidence, Probability).

%!  check_exactly(:Sampling, -Exact)
%   Run a Sampling goal that estimates a probability or a mean, such as `mc_sample(wet, 1000, P)`,
%   and give the Exact number beside it.
check_exactly(Sampling, Exact) :-
    must_be(callable, Sampling),
    Sampling =.. [Name|Arguments],
    (   exact_goal(Name, Arguments, Exact, Goal)
    ->  call(Goal),
        call(Sampling)
    ;   domain_error(estimate_of_probability_or_mean, Sampling)
    ).

exact_goal(mc_prob, [Query|_], P, exact_prob(Query, true, P)).
exact_goal(Name, [Query, Count|_], P, exact_prob(Query, true, P)) :-
    memberchk(Name, [mc_sample, mc_gibbs_sample]),
    number(Count).
exact_goal(Name, [Query, Count, Argument|_], Mean, exact_expectation(Query, Argument, Mean)) :-
    memberchk(Name, [mc_expectation, mc_gibbs_expectation]),
    number(Count).
exact_goal(Name, [Query, Given|Rest], Exact, Goal) :-
    member(Method, [mc_rejection, mc_lw, mc_mh, mc_gibbs, mc_particle]),
    atom_concat(Method, Quantity, Name),
    as_goal(Given, Evidence),
    (   Quantity == '_sample'
    ->  Goal = exact_prob(Query, Evidence, Exact)
    ;   Quantity == '_expectation',
        Rest = [_, Argument|_],
        Goal = exact_expectation(Query, Evidence, Argument, Exact)
    ).

as_goal([], true) :- !.
as_goal([Goal|Goals], (Goal, Rest)) :- !, as_goal(Goals, Rest).
as_goal(Goal, Goal).

%!  bdd_dot_file(?Query, +File, -Variables)
%   As bdd_dot_string/3, writing the Graphviz text to File.
bdd_dot_file(Query, File, Variables) :-
    bdd_dot_string(Query, dot(Text), Variables),
    setup_call_cleanup(open(File, write, Stream), write(Stream, Text), close(Stream)).

%!  abd_bdd_dot_string(?Query, -Drawing, -Variables, -Abducibles)
%   As abd_bdd_dot_string/6, for the diagram alone.
abd_bdd_dot_string(Query, Drawing, Variables, Abducibles) :-
    abd_bdd_dot_string(Query, Drawing, Variables, Abducibles, _, _).
