"""One axis for the whole decline: the steps, and then the merges."""

import math
from dataclasses import dataclass

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.core.result import Result

STEPS_SHARE = 0.35
USUAL_STEPS = 5


@dataclass(frozen=True)
class Position:
    """A step, or past the last step a count of merges."""

    step: int = 0
    merges: int | None = None
    """None where the step's own picture is meant; 0 for the base regions."""


@dataclass(frozen=True)
class Timeline:
    """Places positions from 0 to 1: steps evenly, then merges by the log of the regions left."""

    last: int = 0
    base_count: int = 0
    """How many base regions there are; 0 until they are built."""
    merges: int = 0

    @classmethod
    def of(cls, result: Result | None) -> Timeline:
        if result is None or result.regions is None:
            return cls(result.last if result else 0)
        return cls(result.last, result.regions.hierarchy.count, result.regions.hierarchy.merges)

    @property
    def has_merges(self) -> bool:
        """Whether there are merges, or may be. Their room is kept, so that a live curve grows."""
        return self.merges > 0 or self.base_count == 0

    @property
    def start_of_merges(self) -> float:
        """The place of the base regions, which count as one more step."""
        return STEPS_SHARE if self.has_merges else 1.0

    @property
    def step_length(self) -> float:
        return self.start_of_merges / max(self.last + 1, 0 if self.base_count else USUAL_STEPS)

    @property
    def end(self) -> Position:
        return Position(self.last, self.merges if self.base_count else None)

    def place(self, position: Position) -> float:
        if position.merges is None:
            return position.step * self.step_length
        return float(self.places_of_merges(np.array(position.merges)))

    def places_of_merges(self, merges: Array) -> Array:
        shrunk = np.log(self.base_count / (self.base_count - merges)) / self._whole_shrinking
        return self.start_of_merges + (1 - self.start_of_merges) * shrunk

    def position(self, place: float) -> Position:
        """Return the position that is nearest to a place."""
        step = max(0, round(place / self.step_length))
        if step <= self.last or not self.base_count:
            return Position(min(step, self.last))
        shrunk = min(max(place - self.start_of_merges, 0) / (1 - STEPS_SHARE), 1)
        left = round(self.base_count * math.exp(-shrunk * self._whole_shrinking))
        return Position(self.last, min(self.base_count - left, self.merges))

    def moved(self, position: Position, direction: int) -> Position:
        """Return the next (1) or the previous (−1) position worth a key press.

        That is one merge among few regions, and a tenth of the regions among many.
        """
        if position.merges is None:
            step = position.step + direction
            if step > self.last and self.base_count:
                return Position(self.last, 0)
            return Position(min(max(step, 0), self.last))
        if position.merges == 0 and direction < 0:
            return Position(self.last)
        left = self.base_count - position.merges
        merges = position.merges + direction * (1 if left <= 50 else left // 10)
        return Position(self.last, min(max(merges, 0), self.merges))

    @property
    def _whole_shrinking(self) -> float:
        return math.log(self.base_count / (self.base_count - self.merges)) or 1.0
