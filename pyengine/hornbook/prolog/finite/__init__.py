"""library(clpfd): constraints over integers. Start at `store`; `predicates` is the way in."""
