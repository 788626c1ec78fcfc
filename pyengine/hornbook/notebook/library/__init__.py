"""The predicates that need a notebook. Each `.py` and `.pl` file here is found by itself."""
