"""k-means by Lloyd's iterations, one at a time."""

import threading
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mshi_desktop.algorithms.parallel import spread
from mshi_desktop.algorithms.sorting import nearest, seeding
from mshi_desktop.algorithms.sorting.nearest import ARRIVALS, OFFSETS, SIZE, SQUARES, TURNOVER
from mshi_desktop.arrays import Array, Mask
from mshi_desktop.errors import MshiError
from mshi_desktop.hooks import Tick, no_tick

MOST_CLASSES = 64
MOST_TURNOVER = 1e6  # Times a class's scatter. Beyond it, round-off would show in the tallies.
MOST_RECOUNTS = 24  # Each brings an anchor 16 digits nearer to its class.


@dataclass(frozen=True)
class Iteration:
    """One assignment of the pixels, and the move of the centres that follows."""

    assigned_by: Array
    """(classes, channels): the centres that the pixels were given to."""
    centres: Array
    """(classes, channels): the means of that assignment."""
    sizes: Array
    error: float
    """The mean squared distance of the pixels from the mean of their class."""
    moved: int
    """How many pixels changed class. The run ends at 0."""


class Lloyd:
    """A run of k-means on the valid pixels of (rows, columns, channels), at full depth.

    `start` holds the first centres: fewer than `classes` if the distinct values are fewer.
    """

    def __init__(
        self,
        points: Array,
        valid: Mask,
        classes: int,
        seed: int = 0,
        start: Literal["k-means++", "random"] | Array = "k-means++",
        tick: Tick = no_tick,
    ) -> None:
        if not 1 <= (classes if isinstance(start, str) else len(start)) <= MOST_CLASSES:
            raise MshiError(f"k-means takes from 1 to {MOST_CLASSES} classes.")
        if not valid.any():
            raise MshiError("The image has no valid pixel to sort.")
        self._points, self._weights = seeding.weighted_points(points, valid, lambda _: tick(0))
        if max(float(self._points.max()), -float(self._points.min())) > 1e140:
            raise MshiError("k-means cannot square values beyond ±1e140; mark them as no data.")
        if isinstance(start, str):
            start = seeding.starting_centres(
                self._points, self._weights, classes, seed, start == "k-means++", tick
            )
        self.start: Array = np.array(start, float, order="C").reshape(len(start), points.shape[2])
        self._whole = points.dtype.kind != "f"
        self._pieces = nearest.pieces(len(self._points), self.start)
        count, channels = self.start.shape
        self._owners = np.full(len(self._points), count, np.uint8)
        self._limits = np.zeros(len(self._points))
        self._drifts = np.zeros(count + 1)
        # Each piece has its own tallies, so a cancelled pass can simply be run again.
        self._tallies = np.zeros((len(self._pieces), count, OFFSETS + channels))
        self._anchors = self._anchored(self.start)
        self._recounting = False
        self._arrivals = 0
        self._iterations: list[Iteration] = []
        self._lock = threading.Lock()

    def iteration(self, index: int, tick: Tick = no_tick) -> Iteration:
        """Return the iteration of that number, from 1, after working out any that come before."""
        if index > len(self._iterations):
            with self._lock:
                while index > len(self._iterations):
                    self._iterations.append(self._advance(tick))
        return self._iterations[index - 1]

    def _advance(self, tick: Tick) -> Iteration:
        before = self._iterations[-1].centres if self._iterations else self.start

        def reassign(index: int) -> None:
            piece = self._pieces[index]
            nearest.reassign(
                self._points[piece],
                self._weights[piece],
                self._owners[piece],
                self._limits[piece],
                before,
                self._drifts,
                self._anchors,
                self._tallies[index],
            )

        spread(reassign, range(len(self._pieces)), tick)
        tally, centres, scatter = self._totals(tick)
        sizes = tally[:, SIZE].astype(np.int64)
        if not sizes.all():
            centres = self._refilled(before, centres, sizes, tick)
        # Nothing below can be cancelled.
        moves = np.sqrt(np.square(centres - before).sum(axis=1))
        self._drifts[:-1] += moves + moves.max()
        moved = int(tally[:, ARRIVALS].sum()) - self._arrivals
        self._arrivals += moved
        return Iteration(before, centres, sizes, float(scatter.sum() / sizes.sum()), moved)

    def _anchored(self, centres: Array) -> Array:
        # Whole offsets add up with no round-off.
        return np.rint(centres) if self._whole else centres.copy()

    def _totals(self, tick: Tick) -> tuple[Array, Array, Array]:
        """Return each class's tally, mean and scatter, counted afresh if round-off would show."""

        def recount(index: int) -> None:
            piece = self._pieces[index]
            points, weights, owners = self._points[piece], self._weights[piece], self._owners[piece]
            nearest.recount(points, weights, owners, self._anchors, self._tallies[index])

        for _ in range(MOST_RECOUNTS):
            if self._recounting:
                spread(recount, range(len(self._pieces)), lambda _: tick(1))
                self._recounting = False
            tally = self._tallies.sum(axis=0)
            shifts = tally[:, OFFSETS:] / np.maximum(tally[:, SIZE, np.newaxis], 1)
            means = self._anchors + shifts
            scatter = np.maximum(tally[:, SQUARES] - (shifts * tally[:, OFFSETS:]).sum(axis=1), 0)
            if (tally[:, TURNOVER] <= MOST_TURNOVER * scatter).all():
                break
            self._anchors, self._recounting = self._anchored(means), True
        return tally, means, scatter

    def _refilled(self, before: Array, means: Array, sizes: Array, tick: Tick) -> Array:
        """Give the empty classes the pixels farthest from their centres, as scikit-learn does."""
        empty = np.flatnonzero(sizes == 0)
        squares = seeding.squared_distances(self._points, before, lambda _: tick(1))
        means, sizes = means.copy(), sizes.copy()
        if squares.any():
            far = np.argpartition(-squares, min(len(empty), len(squares)) - 1)[: len(empty)]
            far = far[np.lexsort((far, -squares[far]))]
            pixels = np.repeat(far, np.minimum(self._weights[far], len(empty)).astype(int))
            for taker, point in zip(empty, pixels, strict=False):
                giver = self._owners[point]
                sizes[giver] -= 1
                means[giver] += (means[giver] - self._points[point]) / max(sizes[giver], 1)
                means[taker], sizes[taker] = self._points[point], 1
        means[sizes == 0] = means[sizes.argmax()]
        return means
