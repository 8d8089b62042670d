"""The mean shift filter: exact integer arithmetic, in explicit vectors, on every core."""
