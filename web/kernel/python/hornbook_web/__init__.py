"""The Python side of the browser's worker: all that the engine need not know about it."""
