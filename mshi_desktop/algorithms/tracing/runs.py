"""The run lengths of every label, from one pass over the image."""

from itertools import pairwise

import numpy as np

from mshi_desktop.arrays import Array, Labels


def run_lengths(labels: Labels, count: int) -> list[Array]:
    """Return for labels 1 to `count` the runs down the columns: outside, inside, outside, …

    >>> [runs.tolist() for runs in run_lengths(np.array([[1, 0], [1, 2]]), 2)]
    [[0, 2, 2], [3, 1]]
    """
    flat = labels.T.ravel()
    edges = np.concatenate([[0], np.flatnonzero(flat[1:] != flat[:-1]) + 1, [flat.size]])
    owners = flat[edges[:-1]]
    order = np.argsort(owners, kind="stable")
    marks = np.column_stack([edges[:-1][order], edges[1:][order]]).ravel()
    firsts = (2 * np.searchsorted(owners[order], np.arange(1, count + 2))).tolist()
    runs = []
    for first, after in pairwise(firsts):
        own = np.concatenate([[0], marks[first:after], [flat.size]])
        lengths = own[1:] - own[:-1]
        runs.append(lengths if lengths[-1] else lengths[:-1])
    return runs
