"""Watching a step while it is computed."""

from collections.abc import Callable
from dataclasses import dataclass

from mshi_desktop import algorithms
from mshi_desktop.arrays import Levels
from mshi_desktop.core.method import State
from mshi_desktop.hooks import Tick


@dataclass(frozen=True, kw_only=True)
class Watched(State):
    """A state whose successor somebody would like to see as it fills in."""

    show: Callable[[Levels], None]


@dataclass(frozen=True, eq=False)
class Unfinished:
    """The step under way. It is only to be looked at: another thread is writing to it."""

    index: int
    levels: Levels
    """The step before, which this one is replacing from the top down."""


def canvas(state: State, tick: Tick) -> Levels:
    """Return a copy of a state's picture, for a method to turn into the next one in full view."""
    levels = algorithms.copied(state.levels, algorithms.held(tick, 0.0))
    if isinstance(state, Watched):
        state.show(levels)
    return levels
