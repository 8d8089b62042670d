"""Compare: several results side by side, with their scores."""
