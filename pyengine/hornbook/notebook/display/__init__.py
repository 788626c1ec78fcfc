"""Answers as plain data, in the shapes that `web/kernel/protocol.js` describes."""
