"""library(clpb): Boolean constraints, kept as the decision diagrams of `worlds.diagrams`."""
