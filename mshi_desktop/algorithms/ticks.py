"""Progress through work that has several parts."""

from mshi_desktop.hooks import Tick


def part_of(tick: Tick, start: float, end: float) -> Tick:
    """Return the tick of the part that lies between these shares of the whole."""
    return lambda done: tick(start + (end - start) * done)
