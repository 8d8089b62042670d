"""Figures for each label of a label image: sums, shape, and statistics of values."""

from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.histograms import FLOAT_BINS
from mshi_desktop.algorithms.jit import inline, kernel
from mshi_desktop.arrays import Array, Labels, Levels


class Shapes(NamedTuple):
    """One entry for each label from 1. (0, 0) is the top left corner of the first pixel."""

    pixels: Array
    centres: Array
    """(n, 2): x and y, in pixels."""
    boxes: Array
    """(n, 4): left, top, width and height, in pixels."""
    perimeters: Array
    axes: Array
    """(n, 2): the long and the short axis of the ellipse with the same second moments."""


class Statistics(NamedTuple):
    """Of one channel, with one entry for each label from 1."""

    mean: Array
    median: Array
    sum: Array
    deviation: Array
    minimum: Array
    maximum: Array
    saturated: Array
    entropy: Array


@kernel
def level_sums(labels: Labels, count: int, levels: Levels) -> Array:
    """Return (count + 1, 1 + channels): each label's area, and then its sum in each channel."""
    sums = np.zeros((count + 1, 1 + levels.shape[2]), np.int64)
    for row in range(labels.shape[0]):
        for column in range(labels.shape[1]):
            label = np.uint32(labels[row, column])
            sums[label, 0] += 1
            for channel in range(levels.shape[2]):
                sums[label, 1 + channel] += levels[row, column, channel]
    return sums


def measure_shapes(labels: Labels, count: int, width: float = 1, height: float = 1) -> Shapes:
    """Measure labels 1 to `count`, whose pixels are `width` by `height`."""
    moments, boxes, crossings = (table[1:] for table in _shape_sums(labels, count))
    pixels = moments[:, 0]
    x, y, xx, yy, xy = (moments[:, 1:] / pixels[:, np.newaxis]).T
    xx, yy, xy = (xx - x * x) * width**2, (yy - y * y) * height**2, (xy - x * y) * width * height
    spread = np.hypot((xx - yy) / 2, xy)
    variances = np.maximum(0, (xx + yy)[:, np.newaxis] / 2 + np.outer(spread, [1, -1]))

    # Crofton's formula: count crossings by lines in four directions. Each counts for the gap
    # between its lines, and for the range of angles that are nearer to it than to the others.
    slope, slanted_gap = np.arctan2(height, width), width * height / np.hypot(width, height)
    weights = [height * slope, width * (np.pi / 2 - slope), slanted_gap * np.pi / 4]
    return Shapes(
        pixels=pixels.astype(np.int64),
        centres=np.column_stack([x, y]) + 0.5,
        boxes=np.column_stack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]]),
        perimeters=crossings @ np.array(weights),
        axes=4 * np.sqrt(variances),
    )


@kernel
def _shape_sums(labels: Labels, count: int) -> tuple[Array, Array, Array]:
    """Sum along each run of equal labels, and count where lines enter each label."""
    rows, columns = labels.shape
    moments = np.zeros((count + 1, 6))
    boxes = np.zeros((count + 1, 4), np.int64)
    entries = np.zeros((count + 1, 3))
    for row in range(rows):
        start = 0
        while start < columns:
            label, end = labels[row, start], start
            from_above = slanted = 0
            while end < columns and labels[row, end] == label:
                from_above += _differs(labels, label, row - 1, end)
                slanted += _differs(labels, label, row - 1, end - 1)
                slanted += _differs(labels, label, row - 1, end + 1)
                end += 1
            if moments[label, 0] == 0:
                boxes[label, 0], boxes[label, 1] = start, row
            boxes[label, 0] = min(boxes[label, 0], start)
            boxes[label, 2], boxes[label, 3] = max(boxes[label, 2], end), row + 1
            length, middle = float(end - start), (start + end - 1) / 2
            moments[label, 0] += length
            moments[label, 1] += length * middle
            moments[label, 2] += length * row
            moments[label, 3] += length * (middle * middle + (length * length - 1) / 12)
            moments[label, 4] += length * row * row
            moments[label, 5] += length * middle * row
            entries[label, 0] += 1
            entries[label, 1] += from_above
            entries[label, 2] += slanted
            start = end
    return moments, boxes, entries


@inline
def _differs(labels: Labels, label: int, row: int, column: int) -> bool:
    return row < 0 or column < 0 or column >= labels.shape[1] or labels[row, column] != label


def measure_values(
    labels: Array, count: int, values: Array, span: tuple[float, float]
) -> Statistics:
    """Describe `values` by their `labels`: flat arrays of valid pixels, labelled 1 to `count`.

    `span` is the whole image's least and greatest value, which decide bins and saturation.
    """
    if count == 0:
        return Statistics(*[np.zeros(0)] * len(Statistics._fields))
    codes, table = _ranks(values)
    owners, codes, counts = _tally(labels, count, codes, len(table))
    numbers = table[codes].astype(float)
    firsts = np.searchsorted(owners, np.arange(1, count + 2))
    areas = np.add.reduceat(counts, firsts[:-1])

    def summed(terms: Array) -> Array:
        return np.add.reduceat(terms * counts, firsts[:-1])

    sums = summed(numbers)
    reached, before = np.cumsum(counts), np.cumsum(areas) - areas
    middles = np.searchsorted(reached, before + np.array([areas - 1, areas]) // 2, side="right")
    return Statistics(
        mean=sums / areas,
        median=numbers[middles].mean(axis=0),
        sum=sums,
        deviation=np.sqrt(summed((numbers - (sums / areas)[owners - 1]) ** 2) / areas),
        minimum=table[codes[firsts[:-1]]],
        maximum=table[codes[firsts[1:] - 1]],
        saturated=summed(numbers == _ceiling(span[1], values.dtype.kind == "f")) / areas,
        entropy=_entropies(owners, _bins(table, *span)[codes], counts, areas),
    )


def _ranks(values: Array) -> tuple[Array, Array]:
    """Return small integers that sort as `values` do, and the table that turns them back."""
    if values.dtype.kind == "f" or values.itemsize > 2:
        table, codes = np.unique(values, return_inverse=True)
        return codes, table
    values = np.ascontiguousarray(values)
    low, high = int(values.min()), int(values.max())
    return (values - values.dtype.type(low)).view(f"u{values.itemsize}"), np.arange(low, high + 1)


def _tally(labels: Array, count: int, codes: Array, size: int) -> tuple[Array, Array, Array]:
    """Return each (label, code) pair that occurs, in order, and how often it does."""
    if (count + 1) * size <= 2 * len(labels):
        table = np.zeros((count + 1, size), np.int32)
        _count_pairs(labels.astype(np.int32, copy=False), codes, table)
        found = np.flatnonzero(table)
        counts = table.ravel()[found].astype(np.intp)
    else:
        found, counts = np.unique(labels * np.int64(size) + codes, return_counts=True)
    return found // size, found % size, counts


@kernel
def _count_pairs(labels: Array, codes: Array, counts: Array) -> None:
    """Unlike `bincount`, this needs no key of eight bytes for each pixel."""
    for index in range(len(labels)):
        counts[np.uint32(labels[index]), codes[index]] += 1


def _ceiling(top: float, floats: bool) -> float:
    """Return the value at which a sensor clips, judged from the largest value there is."""
    depths = [2.0**bits - 1 for bits in (8, 10, 12, 14, 15, 16)]
    return top if top in depths or (top == 1 and floats) else np.inf


def _bins(table: Array, low: float, high: float) -> Array:
    """Return the histogram bin of each value: floats share 256 over the image's range."""
    if table.dtype.kind != "f" or low == high:
        return np.arange(len(table))
    places = (table.astype(float) - low) / (high - low)
    return np.minimum(places * FLOAT_BINS, FLOAT_BINS - 1).astype(np.intp)


def _entropies(owners: Array, bins: Array, counts: Array, areas: Array) -> Array:
    starts = np.flatnonzero(np.diff(owners, prepend=0) | np.diff(bins, prepend=0))
    shares = np.add.reduceat(counts, starts) / areas[owners[starts] - 1]
    return np.bincount(owners[starts] - 1, abs(shares * np.log2(shares)))
