"""Display items as static HTML, for `hornbook run --html` and for Jupyter."""
