"""Flat zones: the 4-connected sets of pixels that share one value."""

import numpy as np

from mshi_desktop.algorithms.jit import inline, kernel
from mshi_desktop.arrays import Array, Labels, Levels, Mask


@kernel
def flat_zones(levels: Levels, valid: Mask) -> Labels:
    """Number the zones from 1, in the reading order of their first pixels; 0 is not valid."""
    rows, columns, _ = levels.shape
    labels = np.zeros((rows, columns), np.int32)
    parents = np.zeros(rows * columns + 1, np.int32)
    count = 0
    for row in range(rows):
        for column in range(columns):
            if not valid[row, column]:
                continue
            left = above = 0
            if column and _equal(levels, row, column, row, column - 1):
                left = labels[row, column - 1]
            if row and _equal(levels, row, column, row - 1, column):
                above = labels[row - 1, column]
            if left and above and left != above:
                join_sets(parents, left, above)
            elif not (left or above):
                count += 1
                left = parents[count] = count
            labels[row, column] = left or above

    number_sets(parents[: count + 1])
    for row in range(rows):
        for column in range(columns):
            labels[row, column] = parents[labels[row, column]]
    return labels


@inline
def join_sets(parents: Array, label: int, other: int) -> None:
    """Unite the sets of two labels. The smallest label of a set is its root."""
    root, other_root = root_of(parents, label), root_of(parents, other)
    parents[max(root, other_root)] = min(root, other_root)


@kernel
def number_sets(parents: Array) -> int:
    """Replace each label's parent by the number of its set, from 1, and return their count."""
    count = 0
    for label in range(1, len(parents)):  # A parent is smaller, so it has its number already.
        is_root = parents[label] == label
        count += is_root
        parents[label] = count if is_root else parents[parents[label]]
    return count


@inline
def _equal(levels: Levels, row: int, column: int, other_row: int, other_column: int) -> bool:
    same = True
    for channel in range(levels.shape[2]):
        same &= levels[row, column, channel] == levels[other_row, other_column, channel]
    return same


@inline
def root_of(roots: Array, member: int) -> int:
    """Follow `roots` to the member that points at itself, and shorten the way for next time."""
    node = member
    while roots[node] != node:
        roots[node] = roots[roots[node]]
        node = roots[node]
    return node
