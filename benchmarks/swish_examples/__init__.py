"""The parts of `public_examples.py`: what an answer claims, cplint, and the verdict."""
