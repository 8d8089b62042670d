"""How well two labellings of an image agree, over its valid pixels."""

from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.histograms import entropy_of_counts
from mshi_desktop.algorithms.sorting.values import run_starts
from mshi_desktop.arrays import Array, Labels, Mask
from mshi_desktop.errors import MshiError

LARGEST_TABLE = 1 << 22


class Agreement(NamedTuple):
    """The region measures of the Berkeley benchmark."""

    covering: float
    """Each reference region's best Jaccard index, weighted by area. 1 is best."""
    rand: float
    """The share of pixel pairs that both put together, or both apart. 1 is best."""
    variation: float
    """The variation of information, in bits. 0 is best."""


class _Overlaps:
    """The pairs of regions that share pixels. Regions are long runs, so runs are counted."""

    def __init__(self, first: Array, second: Array, valid: Mask) -> None:
        _check_shapes(first, second)
        ours, theirs = (each.ravel() if valid.all() else each[valid] for each in (first, second))
        starts = run_starts(ours, theirs)
        self.run_lengths = np.diff(starts, append=len(ours))
        rows, columns = _indices(ours[starts]), _indices(theirs[starts])
        width = int(columns.max(initial=0)) + 1
        pairs, self.run_pairs = _compacted(rows * width + columns)
        self.rows, self.columns = np.divmod(pairs, width)
        self.shared = np.bincount(self.run_pairs, self.run_lengths)
        self.row_sizes = np.bincount(self.rows, self.shared)
        self.column_sizes = np.bincount(self.columns, self.shared)
        either = self.row_sizes[self.rows] + self.column_sizes[self.columns] - self.shared
        self.jaccard = self.shared / either


def _check_shapes(labels: Array, reference: Array) -> None:
    if labels.shape != reference.shape:
        theirs, ours = (" × ".join(map(str, each.shape[::-1])) for each in (reference, labels))
        raise MshiError(f"The reference is {theirs} pixels, but the image is {ours}.")


def _fits_table(labels: Array) -> bool:
    largest = max(LARGEST_TABLE, len(labels))
    whole = labels.dtype.kind != "f"
    return bool(whole and labels.min(initial=0) >= 0 and int(labels.max(initial=0)) <= largest)


def _indices(labels: Array) -> Array:
    """Return small numbers from 0 that are equal where the labels are."""
    return labels.astype(np.int64) if _fits_table(labels) else _compacted(labels)[1]


def _compacted(keys: Array) -> tuple[Array, Array]:
    """Return the distinct keys, and the place of each key among them."""
    if not _fits_table(keys):
        return np.unique(keys, return_inverse=True)
    present = np.bincount(keys) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[keys]


def agreement(labels: Array, reference: Array, valid: Mask) -> Agreement:
    """Score `labels` against `reference`. In both, 0 is a label like any other."""
    table = _Overlaps(labels, reference, valid)
    shared, rows, columns = table.shared, table.row_sizes, table.column_sizes
    total = shared.sum()
    if total < 2:
        return Agreement(1.0, 1.0, 0.0)
    best = np.zeros(len(columns))
    np.maximum.at(best, table.columns, table.jaccard)
    split_pairs = (rows**2).sum() + (columns**2).sum() - 2 * (shared**2).sum()
    variation = 2 * entropy_of_counts(shared) - entropy_of_counts(rows) - entropy_of_counts(columns)
    return Agreement(
        covering=float((best * columns).sum() / total),
        rand=float(1 - split_pairs / (total * (total - 1))),
        variation=max(0.0, variation),
    )


def disagreement(first: Array, second: Array, valid: Mask) -> Array:
    """Return float32: 1 − the Jaccard index of the two regions at each pixel; 0 if not valid."""
    table = _Overlaps(first, second, valid)
    found = np.zeros(valid.shape, np.float32)
    by_pair = (1 - table.jaccard).astype(np.float32)
    found[valid] = np.repeat(by_pair[table.run_pairs], table.run_lengths)
    return found


def overlap(mask: Mask, reference_mask: Mask, valid: Mask) -> tuple[float, float]:
    """Return the Dice and Jaccard indices of two masks. Two empty masks agree fully."""
    _check_shapes(mask, reference_mask)
    ours, theirs = np.logical_and(mask, valid), np.logical_and(reference_mask, valid)
    both, either = int(np.count_nonzero(ours & theirs)), int(np.count_nonzero(ours | theirs))
    return (2 * both / (both + either), both / either) if either else (1.0, 1.0)


def best_match(labels: Labels, reference_mask: Mask, valid: Mask) -> Array:
    """Return, by label, whether more than half of its valid pixels lie inside the mask."""
    _check_shapes(labels, reference_mask)
    flat, inside, counted = labels.ravel(), reference_mask.ravel(), valid.ravel()
    starts = run_starts(flat, inside, counted)
    votes = np.diff(starts, append=len(flat)) * counted[starts] * np.where(inside[starts], 1, -1)
    return np.bincount(flat[starts], votes) > 0
