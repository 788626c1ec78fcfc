"""Goals whose only choices are switches, as in a grammar or a PRISM program.

Two readings of switches along one proof are independent. So if a goal's proofs exclude each other,
its probability is a sum of products over the *forest* of its proofs, whose size is that of its
tables: cubic in the length of a sentence, where the proofs themselves are exponentially many.

`grounding` runs the solver with `sets` that record proofs, `exclusion` checks that they do exclude
each other, and `forest` evaluates the result.
"""
