"""The predicates that fit a model to evidence. The engine chooses the method and the count."""
