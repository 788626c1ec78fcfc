:- module(proofs, [proof_tree/2, call_with_depth_limit/3]).
:- use_foreign_library('hornbook.prolog.tracer.proofs').
:- use_foreign_library('hornbook.prolog.tracer.depth').
