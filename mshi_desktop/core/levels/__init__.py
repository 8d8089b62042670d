"""The integer levels that methods work on, and the way to them and back."""
