"""Drawing from a log density with a gradient. Points are columns, and chains run in step."""
