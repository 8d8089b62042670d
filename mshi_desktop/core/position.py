"""A place on the timeline."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Position:
    """A step, and past the last step a count of merges."""

    step: int = 0
    merges: int | None = None
    """None while the step's own picture is meant; 0 for the base regions, before any merge."""
