"""Help on predicates, distributions, options and the Python API, for the editor and the manual."""
