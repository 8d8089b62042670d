"""Methods whose step can be watched while it is computed."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from mshi_desktop.arrays import Levels
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.method import Method, State
from mshi_desktop.hooks import Tick


class Gradual(Method):
    """A method that fills in a step's picture from the top down."""

    @abstractmethod
    def advance_into(self, out: Levels, working: Working, state: State, tick: Tick) -> State:
        """Compute the next step, with `out` as its picture. What `out` held does not matter."""

    def advance(self, working: Working, state: State, tick: Tick) -> State:
        return self.advance_into(np.empty_like(working.levels), working, state, tick)


@dataclass(frozen=True, eq=False)
class Unfinished:
    """The step under way. It is only to be looked at: another thread is writing to it."""

    index: int
    levels: Levels
    """The step before, which this one is replacing from the top down."""
