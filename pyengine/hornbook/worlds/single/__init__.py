"""One world at a time, on the compiled engine.

A world is drawn lazily. A variable gets its value when it is first asked for, and keeps it.
"""
