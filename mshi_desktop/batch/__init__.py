"""A recipe over many files: running it, resuming, corrections, tables and data sets."""
