"""What one pass of the filter leaves for the next.

A step depends only on its window. Late in a run few pixels change, so most windows are as they
were, and the step from their centre need not be taken again.
"""

import numpy as np

from mshi_desktop.algorithms.parallel import bands, spread
from mshi_desktop.arrays import Array, Levels, Mask
from mshi_desktop.hooks import Tick


class Trail:
    """It saves work only for a pass over the last one's output, and is right for any other."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.steps = np.zeros(shape[:2], np.uint16)
        """The number, from 1, of the pixel of its own tile whose state a pixel's first step leads
        to. It is 0 if the step leads anywhere else, or is not known."""
        self.changed = np.empty(shape[:2], bool)
        """The pixels that the last pass changed."""
        self._finished: tuple[Levels, Mask, tuple[int, float]] | None = None
        self._blank = True

    def begin(self, levels: Levels, valid: Mask, radii: tuple[int, float], tick: Tick) -> None:
        """Forget the steps that may not hold in this pass."""
        last, self._finished = self._finished, None
        if last and last[0] is levels and last[1] is valid and last[2] == radii:
            spread(lambda band: self._forget(band, radii[0]), bands(levels.shape), tick)
        elif not self._blank:
            self.steps.fill(0)
        self._blank = False

    def finish(self, out: Levels, valid: Mask, radii: tuple[int, float]) -> None:
        """Note a pass that was not cancelled. Nothing may write to its `out` from now on."""
        self._finished = out, valid, radii

    def _forget(self, band: slice, radius: int) -> None:
        rows, columns = self.changed.shape
        down, across = min(radius, rows), min(radius, columns)
        top, bottom = band.start - down, band.stop + down
        padding = (max(-top, 0), max(bottom - rows, 0)), (across, across)
        near = np.pad(self.changed[max(top, 0) : bottom], padding)
        near = _any_in_runs(_any_in_runs(near, 2 * down + 1).T, 2 * across + 1).T
        self.steps[band] *= ~near


def _any_in_runs(mask: Array, length: int) -> Array:
    """Join each run of `length` rows into one. The runs double, so the rounds are few."""
    joined = 1
    while more := min(joined, length - joined):
        mask, joined = mask[:-more] | mask[more:], joined + more
    return mask
