"""What one pass of the filter leaves for the next.

A step depends only on its window. Late in a run few pixels change, so most windows are as they
were, and the step from their centre need not be taken again.
"""

from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.mean_shift.layout import Layout, enter, lay_out
from mshi_desktop.algorithms.parallel import bands, spread
from mshi_desktop.arrays import Array, Levels, Mask
from mshi_desktop.hooks import Tick


class _Pass(NamedTuple):
    out: Levels
    valid: Mask
    radii: tuple[int, float]
    layout: Layout


class Trail:
    """It saves work only for a pass over the last one's output, and is right for any other."""

    steps: Array
    """For each pixel, the number from 1 of the pixel in its own tile whose state its first step
    leads to. It is 0 if the step leads anywhere else, or is not known."""
    changed: Mask
    """The pixels that the last pass changed."""

    def __init__(self) -> None:
        self._last: _Pass | None = None

    def begin(self, levels: Levels, valid: Mask, radii: tuple[int, float], tick: Tick) -> Layout:
        """Return the layout for a pass, and forget the steps that may not hold in it."""
        last, self._last = self._last, None
        if not (last and last.out is levels and last.valid is valid and last.radii == radii):
            self.steps, self.changed = np.zeros(valid.shape, np.uint16), np.empty(valid.shape, bool)
            return lay_out(levels, valid, *radii, tick)

        def renew(band: slice) -> None:
            enter(last.layout, levels, self.changed, band)  # Means never widen the levels' span.
            self._forget(band, radii[0])

        spread(renew, bands(levels.shape), tick)
        return last.layout

    def finish(self, out: Levels, valid: Mask, radii: tuple[int, float], layout: Layout) -> None:
        """Note a pass that was not cancelled. Nothing may write to its `out` from now on."""
        self._last = _Pass(out, valid, radii, layout)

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
