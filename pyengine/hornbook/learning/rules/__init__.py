"""The search for rules: the language, the candidates, and the choice among them."""
