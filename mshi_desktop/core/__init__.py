"""The values that every layer shares, and the loop that runs a method."""
