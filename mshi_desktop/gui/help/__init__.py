"""About, the list of keys, and what happens on an unexpected error."""
