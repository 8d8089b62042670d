"""Otsu by trying every cut, and k-means and the overlap of regions pixel by pixel."""

from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np


def otsu(distinct, counts, classes):
    values, counts = [Fraction(value) for value in distinct.tolist()], counts.tolist()

    def scatter(start, end):
        levels = list(zip(values[start:end], counts[start:end], strict=True))
        mean = sum(value * count for value, count in levels) / sum(counts[start:end])
        return sum(count * (value - mean) ** 2 for value, count in levels)

    table = {span: scatter(*span) for span in combinations(range(len(values) + 1), 2)}
    best = min(
        combinations(range(1, len(values)), min(classes, len(values)) - 1),
        key=lambda cuts: sum(table[span] for span in pairwise([0, *cuts, len(values)])),
    )
    return tuple(distinct[cut - 1].item() for cut in best)


def nearest(points, centres):
    return np.square(points[:, np.newaxis] - centres).sum(axis=2).argmin(axis=1)


def lloyd(points, centres):
    """Return each point's nearest centre, the means of those classes, and the error."""
    points = points.astype(float)
    owners = nearest(points, centres)
    means = np.array([points[owners == index].mean(axis=0) for index in range(len(centres))])
    return owners, means, np.square(points - means[owners]).sum(axis=1).mean()


def jaccards(labels, reference):
    """Return, for each pixel, the Jaccard index of the two regions that hold it."""
    ours, theirs = labels[:, np.newaxis] == labels, reference[:, np.newaxis] == reference
    return (ours & theirs).sum(axis=1) / (ours | theirs).sum(axis=1)
