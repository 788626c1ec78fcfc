:- module(liftcover,
          [ induce_lift/2, induce_par_lift/2, test_lift/7, test_prob_lift/6, prob_lift/2,
            prob_lift/3, explain_lift/2, explain_lift/3, ranked_answers/3, ranked_answers/4,
            sort_rules/2, filter_rules/2, filter_rules/3, remove_zero/2, set_lift/2,
            setting_lift/2, sample_lift/4
          ]).
:- use_foreign_library('hornbook.learning.fronts.settings').
:- use_foreign_library('hornbook.learning.fronts.cplint').
:- use_foreign_library('hornbook.learning.fronts.liftcover').

%!  prob_lift(?Atom, -Probability)
%   As prob_lift/3, under the input program.
prob_lift(Atom, Probability) :-
    '$input_program'(Program),
    prob_lift(Atom, Program, Probability).

%!  prob_lift(?Atom, +Program, -Probability)
%   The probability of each instance of Atom, whose first argument names a model.
prob_lift(Atom, Program, Probability) :-
    '$lifted_answers'(Atom, Program, Pairs),
    member(Atom-Probability, Pairs).

%!  explain_lift(+Atom, -Explanation)
%   As explain_lift/3, under the input program.
explain_lift(Atom, Explanation) :-
    '$input_program'(Program),
    explain_lift(Atom, Program, Explanation).

%!  ranked_answers(+Atom, ?Variable, -Ranked)
%   As ranked_answers/4, under the input program.
ranked_answers(Atom, Variable, Ranked) :-
    '$input_program'(Program),
    ranked_answers(Atom, Variable, Program, Ranked).

%!  ranked_answers(+Atom, ?Variable, +Program, -Ranked)
%   Ranked holds `Probability-Value` for each value of Variable in Atom, the likeliest first.
ranked_answers(Atom, Variable, Program, Ranked) :-
    findall(Probability-Variable, prob_lift(Atom, Program, Probability), Pairs),
    sort(1, @>=, Pairs, Ranked).

%!  sort_rules(+Rules, -Sorted)
%   The rules by their probabilities, the highest first.
sort_rules(Rules, Sorted) :-
    map_list_to_pairs(liftcover:rule_probability, Rules, Pairs),
    sort(1, @>=, Pairs, Ranked),
    pairs_values(Ranked, Sorted).

%!  filter_rules(+Rules, -Kept)
%   The rules whose probabilities are above the setting `min_probability`.
filter_rules(Rules, Kept) :-
    once(setting_lift(min_probability, Least)),
    filter_rules(Rules, Kept, Least).

%!  filter_rules(+Rules, -Kept, +Least)
%   The rules whose probabilities are above Least.
filter_rules(Rules, Kept, Least) :- include(liftcover:is_above(Least), Rules, Kept).

%!  remove_zero(+Rules, -Kept)
%   The rules whose probabilities are not 0.
remove_zero(Rules, Kept) :- filter_rules(Rules, Kept, 0).

is_above(Least, Rule) :- rule_probability(Rule, Probability), Probability > Least.

rule_probability((Head :- _), Probability) :- !, rule_probability(Head, Probability).
rule_probability((First ; _), Probability) :- !, rule_probability(First, Probability).
rule_probability(_:Given, Probability) :- !, Probability = Given.
rule_probability(_, 1.0).
