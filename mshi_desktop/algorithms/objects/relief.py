"""A channel as a relief: smooth, in whole levels, with its noise known."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.objects.components import looked_up
from mshi_desktop.algorithms.objects.smoothing import gaussian, local_means
from mshi_desktop.arrays import Array, Mask
from mshi_desktop.hooks import Tick, no_tick

TOP_LEVEL = 16383
"""High enough that a hot pixel leaves levels for the faint objects beside it."""
LEAST_TERRACE = 3
"""Levels. Closer thresholds would only outline the noise."""
TERRACES_PER_STEP = 10
"""Thresholds within one step of a steep edge, so that far fainter objects still get some."""
SAMPLES = 1 << 12
GOLDEN = 0.6180339887
NOISE_CAP = 0.98
"""The quantile at which samples of the noise are capped, since the rest may be edges."""


@dataclass(frozen=True, eq=False)
class Relief:
    """Heights in which objects stand out upwards.

    One level is the typical step that noise makes between neighbours.
    """

    levels: Array
    """uint16 from 1, in a frame one pixel wide. The frame and pixels that are not valid are 0."""
    sigma: float
    """The blur, in pixels."""
    low: float
    step: float
    """A value v of the channel lies at the level 1 + (v − low) / step."""
    grain: float
    """The standard deviation of the noise before the blur, in levels."""
    roughness: float
    """The median step between neighbours, in levels. Texture and shading add to it."""
    steepness: float
    """A step that only the edges of objects reach."""
    middle: float
    """The median level, which is the background's unless objects fill the image."""

    @property
    def bright(self) -> bool:
        """Whether the heights are the channel's bright parts."""
        return self.step > 0

    def inverted(self) -> Self:
        """Return the relief in which dark objects stand out."""
        top = int(self.levels.max())
        levels = (top + 1 - self.levels) * (self.levels > 0)
        return replace(
            self,
            levels=levels,
            low=self.low + (top - 1) * self.step,
            step=-self.step,
            middle=top + 1 - self.middle,
        )

    def terraces(self) -> Array:
        """Return the levels in groups, from 1: the thresholds that are worth trying.

        An even background falls in the middle of one terrace, which keeps the tree small.
        """
        height = max(LEAST_TERRACE, self.steepness / TERRACES_PER_STEP)
        table = np.round((np.arange(int(self.levels.max()) + 1) - self.middle) / height)
        table[1:] += 1 - table[1:].min(initial=0)
        table[0] = 0
        return looked_up(table.astype(np.uint16), self.levels)

    def utmost(self, values: Array) -> Array:
        """Return the highest level that each unblurred pixel can have, given the noise.

        Where an edge is sharp, this tells which pixels the blur alone has raised.
        """
        heights = np.pad(values, 1)
        heights *= 1 / self.step
        heights += 1 + 2 * self.grain - self.low / self.step
        return heights


def relief_of(
    values: Array, valid: Mask, sigma: float, least_noise: float, tick: Tick = no_tick
) -> Relief:
    """Blur float32 `values` by `sigma` pixels, and round them to levels."""
    smooth = local_means(values, valid, sigma, tick)
    heights = smooth if valid.all() else smooth[valid]
    low, high = float(heights.min()), float(heights.max())
    noise = max(pixel_noise(values, valid), least_noise)
    # White noise passes through the blur along one axis, and through its slope along the other.
    weights = gaussian(sigma)
    passed = np.linalg.norm(weights) * np.linalg.norm(np.diff(weights, prepend=0, append=0))
    step = max(noise * float(passed), (high - low) / (TOP_LEVEL - 1))
    a, b, c, _ = (_squares(smooth, valid) - low) / step + 1
    steps = np.abs([a - b, a - c])
    return Relief(
        _rounded(smooth, valid, low, step),
        sigma,
        low,
        step,
        grain=noise / step,
        roughness=_quantile(steps, 0.5),
        steepness=_quantile(steps, 0.99),
        middle=_quantile(a, 0.5),
    )


def pixel_noise(values: Array, valid: Mask) -> float:
    """Estimate the standard deviation of white noise.

    A median would call sparse photon counts noiseless, so this is a capped root mean square.
    """
    a, b, c, d = _squares(values, valid)
    twists = np.abs(a - b - c + d) / 2  # Slopes and upright edges cancel; noise keeps its size.
    capped = np.minimum(twists, _quantile(twists, NOISE_CAP))
    return float(np.sqrt(np.sum(capped**2) / max(len(capped), 1)))


def _quantile(sample: Array, share: float) -> float:
    """Return a quantile in a fraction of numpy's time, or 0 if there is no sample."""
    rank = int(share * sample.size)
    return float(np.partition(sample, rank, axis=None)[rank]) if sample.size else 0.0


@kernel
def _squares(values: Array, valid: Mask) -> Array:
    """Return the corners of an even sample of squares of four valid pixels, as four rows."""
    across = values.shape[1] - 1
    squares = (values.shape[0] - 1) * across
    samples = min(squares, SAMPLES)
    corners, count = np.empty((4, samples), np.float32), 0
    for sample in range(samples):
        # Each sample lies somewhere else in its stretch, so that they never fall in line.
        y, x = divmod(int((sample + sample * GOLDEN % 1) * squares / samples), across)
        if valid[y, x] & valid[y, x + 1] & valid[y + 1, x] & valid[y + 1, x + 1]:
            for corner in range(4):
                corners[corner, count] = values[y + corner // 2, x + corner % 2]
            count += 1
    return corners[:, :count]


@kernel
def _rounded(values: Array, valid: Mask, low: float, step: float) -> Array:
    rows, columns = values.shape
    levels = np.zeros((rows + 2, columns + 2), np.uint16)
    for row in range(rows):
        target = levels[row + 1, 1:]
        for column in range(columns):
            level = np.int32((values[row, column] - low) * (1 / step) + 1.5)
            target[column] = level if valid[row, column] else 0
    return levels
