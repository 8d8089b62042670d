"""The histogram and the entropy curves, as plain numbers."""

import math
from dataclasses import dataclass

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.core.levels.sampling import RARE_SHARE
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.method import ENTROPY
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.result import Result
from mshi_desktop.core.timeline import Position, Timeline
from mshi_desktop.core.views import Thresholds
from mshi_desktop.drawing.plots.panels import Ticks
from mshi_desktop.drawing.scene import shows_merges

MOST_CURVE_POINTS = 300


@dataclass(frozen=True, eq=False)
class Bars:
    """One channel's histogram, in per cent of the valid pixels."""

    name: str
    edges: Array
    original: Array
    current: Array

    @property
    def usual_top(self) -> float:
        """A height for the axis that holds still while spikes grow, and ignores a lone peak."""
        heights = np.sort(self.original[self.original > 0])
        return float(heights[-1 - min(2, len(heights) // 8)])


@dataclass(frozen=True, eq=False)
class Decline:
    """The image's entropy along the timeline."""

    step_places: Array
    step_entropies: Array
    merge_places: Array
    merge_entropies: Array
    ticks: Ticks


def histogram(working: Working, original: Array, current: Array, bins: int | None) -> list[Bars]:
    """Bin two sets of level counts alike, in about `bins` bins or one a level.

    A bin holds a whole number of levels; otherwise the bars would form a comb.
    """
    occupied = np.flatnonzero((original + current).any(axis=0))
    span = occupied[-1] + 1 - occupied[0]
    width = max(1, round(span / bins)) if bins else 1
    grid, bars = working.grid, []
    for channel, name in enumerate(working.space.channel_names):
        counts = np.array([original[channel], current[channel]])
        used = np.flatnonzero(counts.any(axis=0))
        edges = np.arange(used[0] // width, used[-1] // width + 2) * width
        shares = np.add.reduceat(counts, edges[:-1], axis=1) * (100 / counts[0].sum())
        bars.append(
            Bars(name, grid.origins[channel] + (edges - 0.5) * grid.steps[channel], *shares)
        )
    return bars


def value_histogram(thresholds: Thresholds, bins: int) -> Bars:
    """Bin the values that were divided. They are at full depth, so a hot pixel is left out."""
    values, counts = thresholds.values.astype(float), thresholds.counts
    shares = np.cumsum(counts) / counts.sum()
    first, last = values[np.searchsorted(shares, [RARE_SHARE, 1 - RARE_SHARE])]
    reach = 4 * (last - first) or np.inf
    low, high = values[(values >= first - reach) & (values <= last + reach)][[0, -1]]
    spacing = np.diff(values).min(initial=high - low) or 1.0
    width = spacing * max(1, round((high - low) / spacing / bins))
    edges = low - spacing / 2 + width * np.arange(int((high - low + spacing / 2) / width) + 2)
    heights = np.histogram(values, edges, weights=counts)[0] * (100 / counts.sum())
    return Bars(thresholds.name, edges, heights, heights)


def entropy_at(result: Result, position: Position) -> float:
    """Return the entropy of the picture that the timeline shows there."""
    regions, merges = result.regions, position.merges
    if regions and merges is not None and shows_merges(Cut(regions, merges), result):
        return float(regions.entropies[merges])
    return result.history.records[position.step].quantities[ENTROPY.key]


def decline(result: Result) -> Decline:
    """Return the entropy of each step, and then of the region means as the regions merge."""
    timeline = Timeline.of(result)
    merges, entropies = np.zeros(0, int), np.zeros(0)
    if result.regions:
        left = np.geomspace(
            timeline.base_count, timeline.base_count - timeline.merges, MOST_CURVE_POINTS
        )
        merges = np.unique(timeline.base_count - np.rint(left).astype(int))
        entropies = np.array([entropy_at(result, Position(result.last, n)) for n in merges])
    return Decline(
        np.arange(result.last + 1) * timeline.step_length,
        np.array([step.entropy for step in result.steps]),
        timeline.places_of_merges(merges) if result.regions else entropies,
        entropies,
        timeline_ticks(timeline),
    )


def timeline_ticks(timeline: Timeline) -> Ticks:
    """Return round step numbers, and then powers of ten of the regions that are left."""
    steps = round_numbers(timeline.last, 3 if timeline.has_merges else 8)
    ticks = [(step * timeline.step_length, str(step)) for step in steps]
    for power in range(9, -1, -1):
        merges = timeline.base_count - 10**power
        if timeline.merges and 0 <= merges <= timeline.merges:
            place = float(timeline.places_of_merges(np.array(merges)))
            if place - ticks[-1][0] > 0.09:
                ticks.append((place, f"{10 ** (power % 3)}{['', 'k', 'M', 'G'][power // 3]}"))
    return ticks


def round_numbers(last: int, most: int) -> range:
    """Return 0 and at most `most` more round numbers up to `last`."""
    unit = 10 ** math.floor(math.log10(max(1, last / most)))
    return range(0, last + 1, next(n * unit for n in (1, 2, 5, 10) if last // (n * unit) <= most))
