"""Measure labelled shapes, and the background that lies around each."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.objects.relief import Relief
from mshi_desktop.arrays import Array, Labels, Mask

NEAR, FAR = 3, 8
"""The surroundings lie between these distances from a shape, in widths of the blur."""
FOOT = 0.35
"""A shape ends at this share of its contrast. People outline a blurred one low on its flank."""

FAIR_VIEW = 0.5
"""The share of its surroundings that a shape must show to be judged by them alone."""

AREA, HEIGHT = 0, 1
"""Sums over a shape's pixels."""
LENGTH, RIM, FRAME, OPEN, DROP = range(2, 7)
"""Sums over its outline. The open sides face the background, and only they have a drop."""
SEEN, GROUND, STEPS = range(7, 10)
"""Sums over its surroundings."""


@dataclass(frozen=True, eq=False)
class Standing:
    """How each label stands on its background, in levels. Entry 0 means nothing."""

    areas: Array
    lengths: Array
    """Of the outline, along pixel edges."""
    cut_off: Mask
    """Whether it touches the edge of the image, or pixels that are not valid."""
    edges: Array
    """The mean level just inside the outline."""
    slopes: Array
    """The mean drop across the outline, over one width of the blur. Infinite if none is open."""
    grounds: Array
    """The mean level of the surroundings."""
    contrasts: Array
    """The mean level inside, above the ground."""
    clutter: Array
    """How much the surroundings rise or fall over one width of the blur."""

    @property
    def feet(self) -> Array:
        """The level where each shape ends."""
        return np.minimum(self.grounds + FOOT * self.contrasts, self.edges)


def standing(labels: Labels, relief: Relief) -> Standing:
    """Measure `labels`, which have the relief's frame."""
    near, far = round(NEAR * relief.sigma), round(FAR * relief.sigma)
    sums = _sums(labels.ravel(), relief.levels.ravel(), labels.shape[1], near, far).T

    def mean(total: int, count: int) -> Array:
        return sums[total] / np.maximum(sums[count], 1)

    # What a hemmed-in shape does not show is made up with what all the shapes show together.
    hidden = np.maximum(FAIR_VIEW * (far - near) * sums[LENGTH] - sums[SEEN], 0)
    usual = sums.sum(axis=1) / max(sums[SEEN].sum(), 1)
    inside, edges = mean(HEIGHT, AREA), mean(RIM, LENGTH)
    sums[GROUND] += hidden * np.minimum(usual[GROUND], edges - (inside - edges))
    sums[STEPS] += hidden * usual[STEPS]
    sums[SEEN] += hidden
    grounds = mean(GROUND, SEEN)
    return Standing(
        areas=sums[AREA],
        lengths=sums[LENGTH],
        cut_off=sums[FRAME] > 0,
        edges=edges,
        slopes=np.where(sums[OPEN], mean(DROP, OPEN), np.inf) * relief.sigma,
        grounds=grounds,
        contrasts=np.maximum(inside - grounds, 0),
        clutter=mean(STEPS, SEEN) * relief.sigma,
    )


@kernel
def _sums(labels: Array, levels: Array, width: int, near: int, far: int) -> Array:
    """Sum over each label's pixels, the sides of its outline, and rays that leave those."""
    sums = np.zeros((labels.max() + 1, STEPS + 1))
    for pixel in range(len(labels)):
        own = labels[pixel]
        if own == 0:
            continue
        level = np.int64(levels[pixel])
        sums[own, AREA] += 1
        sums[own, HEIGHT] += level
        for step in (-1, -width, 1, width):
            if labels[pixel + step] == own:
                continue
            sums[own, LENGTH] += 1
            sums[own, RIM] += level
            sums[own, FRAME] += levels[pixel + step] == 0
            before = level
            for distance in range(1, far + 1):
                place = pixel + distance * step
                here = np.int64(levels[place])
                if labels[place] or here == 0:
                    break
                if distance == 1:
                    sums[own, OPEN] += 1
                    sums[own, DROP] += before - here
                elif distance > near:
                    sums[own, SEEN] += 1
                    sums[own, GROUND] += here
                    sums[own, STEPS] += abs(before - here)
                before = here
    return sums
