"""The search at full size: outline, fill, split and judge."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.objects.clumps import connected, solidify
from mshi_desktop.algorithms.objects.judging import judge
from mshi_desktop.algorithms.objects.outlines import best_shapes
from mshi_desktop.algorithms.objects.relief import relief_of
from mshi_desktop.algorithms.objects.splitting import split
from mshi_desktop.algorithms.objects.surroundings import standing
from mshi_desktop.algorithms.objects.survey import Prospect
from mshi_desktop.algorithms.parallel import part
from mshi_desktop.arrays import Array, Labels, Mask
from mshi_desktop.hooks import Tick, no_tick


@dataclass(frozen=True, eq=False)
class Pieces:
    """All that might be objects. Each array but the first is indexed by label."""

    labels: Labels
    """0 is background. Numbers may be skipped, and have no order."""
    areas: Array
    cut_off: Mask
    """Whether a piece touches the edge of the image, or pixels that are not valid."""
    convincing: Mask
    least_area: float
    """Any smaller piece is a speck."""


def separate_objects(prospect: Prospect, split_touching: bool, tick: Tick = no_tick) -> Pieces:
    """Search an image in the way that its survey calls for."""
    values, valid = prospect.values, prospect.valid
    relief = relief_of(values, valid, prospect.sigma, prospect.least_noise, part(tick, 0, 0.1))
    relief = relief if prospect.bright else relief.inverted()
    tick(0.1)
    labels = best_shapes(relief, part(tick, 0.1, 0.5))
    tick(0.5)
    clumps = standing(labels, relief)
    tick(0.55)
    solidify(labels, clumps, relief, values, part(tick, 0.55, 0.7))
    tick(0.7)
    if split_touching:
        labels = split(labels, clumps.grounds, relief, part(tick, 0.7, 0.9))
    else:
        labels = connected(labels > 0)
    tick(0.9)
    pieces = standing(labels, relief)
    return Pieces(labels[1:-1, 1:-1], pieces.areas, pieces.cut_off, *judge(pieces, relief))


@kernel
def renumbered(labels: Labels, wanted: Mask, valid: Mask) -> tuple[Labels, int]:
    """Number the valid pixels of the wanted labels from 1 in reading order, and count them."""
    out = np.zeros(labels.shape, np.int32)
    numbers, count = np.zeros(len(wanted), np.int32), 0
    for row in range(labels.shape[0]):
        for column in range(labels.shape[1]):
            label = labels[row, column]
            if label and wanted[label] and valid[row, column]:
                if numbers[label] == 0:
                    numbers[label] = count = count + 1
                out[row, column] = numbers[label]
    return out, count
