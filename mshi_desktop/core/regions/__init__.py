"""The merge tree of a result, its cuts and their measurements."""
