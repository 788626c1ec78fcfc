:- module(networks, [network/0, network/1, network/2]).
:- use_foreign_library('hornbook.inference.exact.network_view').
