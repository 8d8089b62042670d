"""Fit the weights of click selection again, and write them to algorithms/selection/weights.py.

    python tests/benchmarks/fit_selection.py BERKELEY NUCLEI GRABCUT [--score-only]

BERKELEY holds .jpg photographs with their .mat labels. NUCLEI holds images/ and labels/, half of
which are for fitting and half for scoring. GRABCUT holds images/ and masks/, only for scoring.
A simulated user clicks each object; the weights are fitted to the questions that come up, and the
user then tries again with them.
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import io, ndimage, optimize
from scipy.special import expit

import mshi_desktop as mshi
from mshi_desktop.algorithms.selection import bounds, weights
from mshi_desktop.algorithms.selection.chooser import Chooser, weighed
from mshi_desktop.algorithms.selection.pieces import Pieces, measure_pieces
from mshi_desktop.algorithms.selection.proposals import edge_terms, piece_terms, propose, take_walk
from mshi_desktop.algorithms.selection.question import (
    Kind,
    click_question,
    frame_question,
    framed_pieces,
)
from mshi_desktop.algorithms.selection.ranking import proposal_terms

ROUNDS = 2
DRAWINGS = 60
MOST_CLICKS = 6
CARELESS_SHARE = 0.5  # Of clicks, which fall anywhere fairly well inside an error.
SHARPNESS = 12  # How strongly the better proposals are preferred as the answer to learn.
FIGURE, SEGMENT, NUCLEUS, SHAPE = 1.0, 0.35, 0.4, 0.3  # How much each sort of object counts.


@dataclass
class Example:
    """An object to select, and how much of each piece it covers."""

    pieces: Pieces
    covered: np.ndarray
    weight: float

    @property
    def wanted(self):
        return 2 * self.covered > self.pieces.areas

    def overlap(self, chosen):
        return (
            chosen
            @ self.covered
            / (self.covered.sum() + chosen @ (self.pieces.areas - self.covered))
        )


def overlap(mask, other):
    return (mask & other).sum() / (mask | other).sum()


def figures(people):
    """Return up to three clumps of segments that stand clear of the border, as people agree."""
    found = []
    for labels in people:
        areas = np.bincount(labels.ravel())
        border = np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]]
        clear = np.bincount(border, minlength=len(areas)) < 0.6 * np.sqrt(areas)
        clumps, _ = ndimage.label(clear[labels])
        shares = np.bincount(clumps.ravel())[1:] / clumps.size
        masks = (clumps == label + 1 for label in np.flatnonzero((shares > 0.015) & (shares < 0.5)))
        found += [m for m in masks if ndimage.binary_erosion(m, iterations=3).sum() > 0.7 * m.sum()]
    support = [sum(o for b in found if (o := overlap(a, b)) > 0.7) for a in found]
    taken = []
    for index in np.argsort(support)[::-1]:
        if support[index] > 1 and all(overlap(found[index], mask) < 0.5 for mask in taken):
            taken.append(found[index])
    return taken[:3]


def segments(people, rng):
    """Return the segments under a few random pixels, often sky or ground, if three agree."""
    found = {}
    for place in rng.integers(people[0].size, size=4):
        masks = [labels == labels.flat[place] for labels in people]
        if masks[0].mean() > 0.01 and sum(overlap(masks[0], mask) > 0.75 for mask in masks) >= 3:
            found[people[0].flat[place]] = masks[0]
    return list(found.values())


def drawing(rng):
    """Return a picture of flat ellipses and boxes, with or without noise, and a few of them."""
    rows, columns = np.indices(rng.integers(60, 300, 2))
    labels = np.zeros(rows.shape, int)
    for label in range(1, rng.integers(3, 8)):
        if label == 1 or rng.random() < 0.6:
            centre, radii = rng.integers(rows.shape), rng.integers(5, min(rows.shape) / 2.5, 2)
        else:  # Inside the last one.
            radii = radii * rng.uniform(0.3, 0.7)
        offsets = (np.dstack([rows, columns]) - centre) / radii
        labels[(offsets ** rng.choice([2, 40])).sum(axis=2) < 1] = label
    colours = np.column_stack([rng.permutation(8) * 30 + 20 for _ in range(rng.choice([1, 3]))])
    pixels = rng.normal(colours[labels], rng.choice([0, 3])).clip(0, 255).astype(np.uint8)
    parts = [ndimage.label(labels == label)[0] == 1 for label in rng.permutation(8)]
    return pixels, [mask for mask in parts if mask.sum() > 40][:3]


def labelled_objects(berkeley, nuclei, skipped, rng):
    """Yield each image or its path, with the masks and weights of some of its objects."""
    for path in sorted(berkeley.glob("*.jpg")):
        if path.stem not in skipped:
            stored = io.loadmat(path.with_suffix(".mat"))["groundTruth"][0]
            people = [person["Segmentation"][0, 0] for person in stored]
            objects = [(mask, FIGURE) for mask in figures(people)]
            yield path, objects + [(mask, SEGMENT) for mask in segments(people, rng)]
    for path in sorted((nuclei / "images").iterdir())[1::2]:
        labels = np.array(Image.open(nuclei / "labels" / path.name))
        some = rng.permutation(np.unique(labels)[1:])[:10]
        yield path, [(labels == label, NUCLEUS) for label in some]
    for _ in range(DRAWINGS):
        pixels, masks = drawing(rng)
        yield pixels, [(mask, SHAPE) for mask in masks]


def examples_of(source, objects):
    """Return the objects that the image's pieces can make up well enough to learn from."""
    regions = mshi.segment(source).regions
    tree, levels = regions.hierarchy, regions.working.levels
    pieces = measure_pieces(tree.base, levels, tree.edges, tree.lengths, tree.parents, tree.heights)
    examples = [
        Example(pieces, np.bincount(pieces.labels[mask], None, pieces.size) / mask.size, weight)
        for mask, weight in objects
    ]
    return [example for example in examples if example.overlap(example.wanted) > 0.75]


def click_in(pieces, errors, rng):
    """Return a point in some pieces, as a (1, 2) array: most often the deepest."""
    mask = errors[pieces.labels]
    box = ndimage.find_objects(mask.view(np.uint8))[0]
    stride = 1 + (mask[box].sum() > 2000)
    depths = ndimage.distance_transform_edt(np.pad(mask[box][::stride, ::stride], 1))[1:-1, 1:-1]
    share = rng.uniform(0.2, 0.9) if rng.random() < CARELESS_SHARE else 1
    point = rng.choice(np.argwhere(depths >= share * depths.max()))
    return point[np.newaxis] * stride + [span.start for span in box], depths.max() * stride


def clicked_questions(example, chooser, rng):
    """Yield the questions of a user who corrects the larger error until the answer is good."""
    pieces, wanted = example.pieces, example.wanted
    chosen, marked = np.zeros((2, pieces.size), bool)
    if rng.random() < 0.1 and not wanted[1:].all():  # Some begin by ruling out the background.
        marked |= pieces.at(click_in(pieces, ~wanted & (pieces.areas > 0), rng)[0])
    for _ in range(MOST_CLICKS if example.weight == FIGURE else MOST_CLICKS // 2):
        errors = {side: (wanted == side) & (chosen != side) for side in (True, False)}
        clicks = {side: click_in(pieces, e, rng) for side, e in errors.items() if e.any()}
        side = max(clicks, key=lambda side: clicks[side][1])
        allied, opposed = marked & (wanted == side), marked & (wanted != side)
        question = click_question(pieces, chosen, clicks[side][0], side, allied, opposed)
        yield question
        marked = marked | question.seeds
        chosen = np.where(chooser.answer(question), side, chosen)
        chosen = pieces.network.reach(marked & wanted, chosen)
        if example.overlap(chosen) >= 0.92 * example.overlap(wanted):
            return


def framed_question(example, chooser, rng):
    """Return the question of a box drawn loosely around the object."""
    pieces = example.pieces
    low, high = bounds.around(pieces.boxes[example.wanted]).reshape(2, 2)
    margins = rng.uniform(0, rng.uniform(0.05, 0.3), (2, 2)) * (high - low)
    frame = np.r_[low - margins[0], high + margins[1]].astype(int)
    frame = frame.clip(0, np.tile(pieces.labels.shape, 2))
    free, _ = framed_pieces(pieces, frame, np.zeros(pieces.size, bool))
    return frame_question(pieces, frame, chooser.innermost(free)[0], free)


def minimise(judge, size, ridge):
    """Minimise a loss with a ridge penalty. `judge` gives its value, gradient and curvature."""

    def penalised(fitted):
        loss, gradient, _ = judge(fitted)
        return loss + ridge * fitted @ fitted / 2, gradient + ridge * fitted

    def curvature(fitted):
        return judge(fitted)[2] + ridge * np.eye(size)

    return optimize.minimize(penalised, np.zeros(size), (), "trust-exact", True, curvature).x


def fit_odds(cases):
    """Fit a logistic model to cases of (terms, outcomes, weights)."""
    terms, outcomes, counts = (np.concatenate(column) for column in zip(*cases, strict=True))
    counts = counts / counts.sum()

    def judge(fitted):
        chances = expit(terms @ fitted)
        curvature = (terms.T * (counts * chances * (1 - chances))) @ terms
        loss = counts @ np.logaddexp(0, np.where(outcomes, -1, 1) * (terms @ fitted))
        return loss, terms.T @ (counts * (chances - outcomes)), curvature

    return minimise(judge, terms.shape[1], 2e-5)


def fit_choice(cases):
    """Fit a softmax over each case's proposals to its (terms, merits, weight)."""
    terms, merits, counts = zip(*cases, strict=True)
    sizes = [len(case) for case in merits]
    owners, starts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum([0, *sizes[:-1]])
    terms, counts = np.concatenate(terms), np.array(counts) / sum(counts)

    def softmax(scores):
        powers = np.exp(scores - np.maximum.reduceat(scores, starts)[owners])
        return powers / np.add.reduceat(powers, starts)[owners]

    wanted = softmax(SHARPNESS * np.concatenate(merits))

    def judge(fitted):
        chances = softmax(terms @ fitted)
        centred = terms - np.add.reduceat(terms * chances[:, np.newaxis], starts)[owners]
        curvature = (centred.T * (chances * counts[owners])) @ centred
        loss = -(counts[owners] * wanted) @ np.log(chances + 1e-300)
        return loss, terms.T @ (counts[owners] * (chances - wanted)), curvature

    return minimise(judge, terms.shape[1], 2e-3)


def matrix(terms, table):
    return np.column_stack([terms[name] for name in table]).astype(float)


def edge_case(example):
    """Tell the edges on an object's outline from those inside it."""
    pieces = example.pieces
    one, other = example.wanted[pieces.network.first], example.wanted[pieces.network.second]
    own = one | other
    counts = pieces.lengths[own] / pieces.lengths[own].sum() * example.weight**3
    return matrix(edge_terms(pieces), weights.EDGES)[own], (one != other)[own], counts


def piece_case(example, _chooser, question, walk, rng):
    """Sample the free pieces, more often near the hint, and weigh them as the overlap does."""
    pieces = example.pieces
    outcomes = example.wanted == (question.kind != Kind.REMOVE)
    counts = pieces.areas * (question.free & ~question.seeds) / example.covered.sum().clip(0.01)
    chances = counts / (np.linalg.norm(pieces.centres - question.point, axis=1) + 0.05) + 1e-12
    chances /= chances.sum()
    some = rng.choice(pieces.size, 250, p=chances)
    terms = matrix(piece_terms(pieces, question, walk), weights.PIECES)
    return terms[some], outcomes[some], counts[some] / chances[some] * example.weight


def proposal_case(example, chooser, question, walk):
    """Judge each proposal by its share of the most that any could add to the overlap."""
    pieces, edge_odds, adding = example.pieces, chooser.edge_odds, question.kind != Kind.REMOVE
    odds = weighed(piece_terms(pieces, question, walk), weights.PIECES, question.kind)
    proposals = propose(pieces, edge_odds, question, walk, odds)
    before = question.held == adding
    overlaps = example.overlap(np.where(proposals, adding, before))
    merits = overlaps / max(overlaps.max() - example.overlap(before), 0.1)
    terms = proposal_terms(pieces, edge_odds, question, odds, proposals)
    return matrix(terms, weights.PROPOSALS), merits, example.weight


def refit(table, columns):
    for name, row in zip(table, np.array(columns).T.round(2) + 0.0, strict=True):
        table[name] = tuple(row.tolist())


def fit(examples, rng):
    """Change the tables of `weights` in place, starting from what they hold."""
    refit(weights.EDGES, [fit_odds([edge_case(e) for e in examples if e.weight != SEGMENT])])
    for _ in range(ROUNDS):
        asked = {kind: [] for kind in Kind}
        for example in examples:
            chooser = Chooser(example.pieces)
            clicked = clicked_questions(example, chooser, rng)
            for question in (*clicked, framed_question(example, chooser, rng)):
                walk = take_walk(example.pieces, chooser.edge_odds, question)
                asked[question.kind].append((example, chooser, question, walk))
        print({kind.name: len(cases) for kind, cases in asked.items()}, flush=True)
        groups = asked.values()
        refit(weights.PIECES, [fit_odds([piece_case(*c, rng) for c in g]) for g in groups])
        refit(weights.PROPOSALS, [fit_choice([proposal_case(*c) for c in g]) for g in groups])


def write_weights():
    """Replace the numbers in the module, and keep its comments."""
    path = Path(weights.__file__)
    rows = iter([*weights.EDGES.items(), *weights.PIECES.items(), *weights.PROPOSALS.items()])
    lines = [
        '    "{}": {},'.format(*next(rows)) if line.startswith('    "') else line
        for line in path.read_text("utf-8").splitlines()
    ]
    path.write_text("\n".join(lines) + "\n", "utf-8")


def deepest_error(mask, wanted, counted):
    errors = wanted & ~mask, counted & ~wanted & mask
    depths = np.array([ndimage.distance_transform_edt(np.pad(e, 1))[1:-1, 1:-1] for e in errors])
    extra, row, column = np.unravel_index(depths.argmax(), depths.shape)
    return row, column, not extra


def score_clicks(grabcut):
    """Print how many clicks reach an overlap of 90%. Pixels of 128 in a mask do not count."""
    counts, seconds = [], []
    for path in sorted((grabcut / "images").iterdir()):
        truth = np.array(Image.open(next((grabcut / "masks").glob(f"{path.stem}.*"))).convert("L"))
        wanted, counted = truth == 255, truth != 128
        result, mask, clicks = mshi.segment(path), np.zeros_like(wanted), []
        while len(clicks) < 20 and overlap(mask & counted, wanted) < 0.9:
            clicks.append(deepest_error(mask, wanted, counted))
            start = time.perf_counter()
            mask = result.select(clicks)
            seconds.append(time.perf_counter() - start)
        counts.append(len(clicks))
    print(f"{np.mean(counts):.2f} clicks an object, {1000 * np.median(seconds):.0f} ms a click")
    print(f"One click is enough for {counts.count(1)} of {len(counts)} objects")


def score_nuclei(nuclei):
    """Print how often one click takes a nucleus, in the images that the fit leaves out."""
    found = []
    for path in sorted((nuclei / "images").iterdir())[::2]:
        labels, result = np.array(Image.open(nuclei / "labels" / path.name)), mshi.segment(path)
        for label in np.random.default_rng(0).permutation(np.unique(labels)[1:])[:10]:
            wanted = labels == label
            click = deepest_error(np.zeros_like(wanted), wanted, wanted)
            found.append(overlap(result.select([click]), wanted) > 0.5)
    print(f"One click takes {np.mean(found):.0%} of {len(found)} nuclei")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("berkeley", "nuclei", "grabcut"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--score-only", action="store_true", help="keep the present weights")
    arguments = parser.parse_args()
    if not arguments.score_only:
        skipped = {path.stem for path in (arguments.grabcut / "images").iterdir()}
        rng = np.random.default_rng(0)
        found = labelled_objects(arguments.berkeley, arguments.nuclei, skipped, rng)
        fit([e for source, objects in found if objects for e in examples_of(source, objects)], rng)
        write_weights()
    score_clicks(arguments.grabcut)
    score_nuclei(arguments.nuclei)


if __name__ == "__main__":
    main()
