"""The predicates of cplint, liftcover, ProbLog and PRISM, over one fitter and one search."""
