"""Fit the weights of the merging cost to a folder of labelled images, and print them.

    python tests/benchmarks/fit_merging.py FOLDER

Beside each image lies either STEM.mat, with several people's regions as in the Berkeley
segmentation set, or one or more label images named STEM.labels*.tif or STEM.labels*.png.
"""

import argparse
import copy
import json
from dataclasses import dataclass
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from scipy import io, sparse, special

import mshi_desktop as mshi
from mshi_desktop.algorithms.regions import cost
from mshi_desktop.algorithms.regions.cues import find_cues
from mshi_desktop.algorithms.regions.evidence import gather_evidence
from mshi_desktop.algorithms.regions.graph import trace_graph
from mshi_desktop.algorithms.regions.merging import merge_regions
from mshi_desktop.algorithms.regions.tree import cut_tree
from mshi_desktop.core.regions.hierarchy import lab_step

START = {"size": 0.5, "step": 1.0, "palette": 1.0}
ROUNDS = 3
REGIONS_LEFT = (600, 150, 60, 30, 15, 8, 4)  # Where along the merges the pairs are taken.
THRESHOLDS = np.linspace(-1.5, 1, 26)
TOLERANCE = 0.002  # Of covering, given up for a finer default: a lost object is the worse error.


@dataclass(frozen=True)
class Example:
    """The regions of an image, and how many pixels each shares with each person's segments."""

    edges: np.ndarray
    evidence: cost.Evidence
    overlaps: list[np.ndarray]

    @property
    def count(self):
        return len(self.evidence.regions) - 1

    def tree(self, weights):
        return merge_regions(self.edges, copy.deepcopy(self.evidence), weights)

    def after(self, parents, merges):
        """Return the example whose regions are those of a cut."""
        labels = cut_tree(parents, self.count, merges)
        regions, histograms, borders, *rest = self.evidence
        ends = np.sort(labels[self.edges], axis=1)
        inner = ends[:, 0] == ends[:, 1]
        regions = pooled(regions, labels)
        np.subtract.at(regions[:, cost.PERIMETER], ends[inner, 0], 2 * borders[inner, cost.LENGTH])
        edges, numbers = np.unique(ends[~inner], axis=0, return_inverse=True)
        sums = regions, pooled(histograms, labels), pooled(borders[~inner], numbers.ravel())
        overlaps = [pooled(table, labels) for table in self.overlaps]
        return Example(edges, cost.Evidence(*sums, *rest), overlaps)


def pooled(rows, groups):
    """Add up the rows of each group."""
    members = np.ones(len(groups), rows.dtype), (groups, np.arange(len(groups)))
    return sparse.csr_array(members, shape=(groups.max(initial=-1) + 1, len(groups))) @ rows


def read_truths(path):
    if path.with_suffix(".mat").exists():
        people = io.loadmat(path.with_suffix(".mat"))["groundTruth"][0]
        return [person["Segmentation"][0, 0] for person in people]
    return [iio.imread(other) for other in sorted(path.parent.glob(f"{path.stem}.labels*"))]


def read_examples(folder):
    for path in sorted(folder.iterdir()):
        if path.suffix != ".mat" and (truths := read_truths(path)):
            yield make_example(path, truths)


def make_example(source, truths):
    result = mshi.segment(source)
    base = np.array(result.cut(detail=1), np.int32)
    graph, contacts = trace_graph(base, int(base.max()))
    working = result.history.working
    evidence = gather_evidence(
        base, working.levels, find_cues(base, working.levels), lab_step(working), graph, contacts
    )
    counted = (base > 0).ravel().astype(float)
    overlaps = [sparse.coo_array((counted, (base.ravel(), t.ravel()))).toarray() for t in truths]
    return Example(graph.edges, evidence, overlaps)


def mixing(a, b):
    """Return the information that is lost by pooling two counts."""
    return special.entr(a) + special.entr(b) - special.entr(a + b)


def pairs(example):
    """Return each pair's terms, how far people keep it apart (0 to 1), and what is at stake.

    A merge changes the variation of information by stake × (2 × apart − 1).
    """
    a, b = example.edges.T
    terms = [cost.weigh_pair(example.evidence, *ends, e)[0] for e, ends in enumerate(example.edges)]
    areas = example.evidence.regions[:, cost.AREA]
    stakes = mixing(areas[a], areas[b])
    together = np.mean([mixing(t[a], t[b]).sum(axis=1) for t in example.overlaps], axis=0)
    terms = np.reshape(terms, (-1, len(cost.WEIGHTS)))
    return terms, 1 - together / stakes, stakes / example.evidence.pixels


def logistic_regression(terms, targets, importance):
    importance = importance / importance.sum()
    weights, ridge = np.zeros(terms.shape[1]), 1e-5 * np.eye(terms.shape[1])
    for _ in range(10):  # Newton's method.
        chances = special.expit(terms @ weights)
        slope = terms.T @ (importance * (chances - targets)) + ridge @ weights
        curvature = (terms.T * (importance * chances * (1 - chances))) @ terms + ridge
        weights -= np.linalg.solve(curvature, slope)
    return weights


def refit(examples, weights):
    """Fit the weights to the pairs that merging with the given ones meets."""
    found = []
    for example in examples:
        parents, costs = example.tree(weights)
        cuts = [min(max(example.count - left, 0), len(costs)) for left in REGIONS_LEFT]
        found += [pairs(example.after(parents, merges)) for merges in cuts]
    terms, apart, stakes = map(np.concatenate, zip(*found, strict=True))
    return logistic_regression(terms, apart, stakes)


def coverings(example, weights):
    """Return how well the cut at each of `THRESHOLDS` covers people's segments."""
    parents, costs = example.tree(weights)
    scores = []
    for merges in np.searchsorted(np.maximum.accumulate(costs), THRESHOLDS):
        labels = cut_tree(parents, example.count, merges)
        tables = [pooled(table, labels) for table in example.overlaps]
        best = [(t / (t.sum(0) + t.sum(1)[:, None] - t).clip(1)).max(0) @ t.sum(0) for t in tables]
        scores.append(np.mean(best) / example.evidence.pixels)
    return scores


def fit(examples):
    weights = np.array([START.get(name, 0.0) for name in cost.WEIGHTS])
    for _ in range(ROUNDS):
        weights = refit(examples, weights)
        scores = np.mean([coverings(example, weights) for example in examples], axis=0)
        default = THRESHOLDS[np.argmax(scores >= scores.max() - TOLERANCE)]
        weights[0] -= default  # The bias puts the default cut at a cost of 0.
        print(f"covering {scores.max():.3f} at best; bias moved by {-default:+.1f}", flush=True)
    return dict(zip(cost.WEIGHTS, weights.round(3).tolist(), strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    examples = list(read_examples(folder)) if folder.is_dir() else []
    if not examples:
        parser.error(f"{folder} holds no labelled images")
    print("WEIGHTS =", json.dumps(fit(examples), indent=4))
