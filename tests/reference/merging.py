"""The graph and the merging, done the slow and obvious way."""

from collections import Counter

import numpy as np

from mshi_desktop.algorithms.regions import cost


def boundary_lengths(labels, connectivity=4):
    """Return {(smaller, larger): shared pixel sides} for the labels that touch."""
    lengths = Counter()
    steps = {(0, 1): 1, (1, 0): 1} | ({(1, 1): 0, (1, -1): 0} if connectivity == 8 else {})
    for (row, column), label in np.ndenumerate(labels):
        for (down, right), length in steps.items():
            if row + down < labels.shape[0] and 0 <= column + right < labels.shape[1]:
                other = labels[row + down, column + right]
                if label and other and label != other:
                    lengths[int(min(label, other)), int(max(label, other))] += length
    return dict(lengths)


def greedy_merges(edges, evidence, weights):
    """Yield (set of base regions, cost) for each merge, summing and pricing all pairs anew."""
    groups = {label: frozenset([label]) for label in range(1, len(evidence.regions))}

    def price(pair):
        members = [sorted(group) for group in pair]
        inside = np.array([np.isin(edges, group).sum(axis=1) for group in members])
        regions = np.array([evidence.regions[group].sum(axis=0) for group in members])
        regions[:, cost.PERIMETER] -= 2 * (inside == 2) @ evidence.borders[:, cost.LENGTH]
        summed = evidence._replace(
            regions=regions,
            histograms=np.array([evidence.histograms[group].sum(axis=0) for group in members]),
            borders=evidence.borders[inside.all(axis=0)].sum(axis=0, keepdims=True),
        )
        return cost.pair_cost(summed, weights, 0, 1, 0)

    while pairs := {(groups[a], groups[b]) for a, b in edges if groups[a] != groups[b]}:
        cheapest = min(pairs, key=price)
        union = cheapest[0] | cheapest[1]
        yield union, price(cheapest)
        groups.update(dict.fromkeys(union, union))
