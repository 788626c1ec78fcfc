:- module(posterior, [posterior/2, posterior_prob/3, posterior_mean/4, posterior_sample/5,
                      log_evidence/2, posterior_check/1]).
:- use_foreign_library('hornbook.inference.posterior.predicates.tables').
:- use_foreign_library('hornbook.inference.posterior.predicates.probability').
:- use_foreign_library('hornbook.inference.posterior.predicates.mean').
:- use_foreign_library('hornbook.inference.posterior.predicates.sample').
:- use_foreign_library('hornbook.inference.posterior.predicates.evidence').
