"""Propose sets of pieces that could answer a question. Each is connected to the seeds."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from mshi_desktop.algorithms.selection.network import FIRM
from mshi_desktop.algorithms.selection.pieces import Pieces
from mshi_desktop.algorithms.selection.question import Question
from mshi_desktop.arrays import Array

Terms = dict[str, Array]
"""What each of a table's weights multiplies."""

# A walker is lost at these rates, for a unit of area and of the image's border.
AREA_LEAK, RIM_LEAK = 0.02, 0.3
WALK_SHARPNESS = 1.5  # How steeply an edge's conductance falls with its log-odds.
CUT_PRICE = 0.05
CUT_BIASES = (-3, -2, -1, -0.3, 0.4, 1.1, 2, 3)  # Added to each piece's log-odds.
TREE_SIZES, WALK_SIZES = 40, 24
SMALLEST_SHARE = 1e-4
RARE_COLOUR = 0.003


class Walk(NamedTuple):
    """The chance that a random walker from each piece first meets these."""

    seeds: Array
    allied: Array
    opposed: Array


def edge_terms(pieces: Pieces) -> Terms:
    """Describe each edge, to judge whether an object's outline runs along it."""
    roots = np.sqrt(pieces.colours)
    return {
        "bias": np.ones(len(pieces.lengths)),
        "height": pieces.heights,
        "regions_left": np.log(pieces.size - pieces.lateness),
        "alike": np.einsum("ec,ec->e", roots[pieces.network.first], roots[pieces.network.second]),
    }


def take_walk(pieces: Pieces, edge_odds: Array, question: Question) -> Walk:
    """Let walkers roam, mostly across weak edges, until they meet a hint or are lost."""
    if question.frame is not None:  # Its seed is only a guess, so all its inside counts instead.
        times, nothing = seclusion(pieces, edge_odds, question.free), np.zeros(pieces.size)
        return Walk((times / times.max()).clip(0), nothing, nothing)
    ends = np.column_stack([question.seeds, question.allied, question.opposed])
    return Walk(*_circuit(pieces, edge_odds, ends.sum(axis=1) > 0, FIRM * ends).clip(0, 1).T)


def seclusion(pieces: Pieces, edge_odds: Array, inside: Array) -> Array:
    """Return how long a walker from each piece takes to leave those `inside`."""
    return _circuit(pieces, edge_odds, ~inside, pieces.areas)


def piece_terms(pieces: Pieces, question: Question, walk: Walk) -> Terms:
    """Describe each piece, to judge whether it should change sides."""
    areas, values = pieces.areas, pieces.values
    known = question.held if question.frame is None else question.free
    seed_value = np.average(values, axis=0, weights=areas * question.seeds)
    return {
        "bias": np.ones(pieces.size),
        "walk_to_hint": np.log(walk.seeds + 1e-4),
        "walk_to_allies": np.log1p(100 * walk.allied),
        "walk_to_opponents": np.log1p(100 * walk.opposed),
        "walk_lost": np.log1p(100 * (1 - np.sum(walk, axis=0)).clip(0)),
        "unlike_hint": np.log(np.linalg.norm(values - seed_value, axis=1) + 0.2),
        "colour_of_hint": _likeness(pieces, areas * walk.seeds**2, areas * ~question.held),
        "colour_of_side": _likeness(pieces, areas * known, areas * ~known) * known.any(),
        "colour_of_border": _likeness(pieces, pieces.rims, areas),
    }


def propose(
    pieces: Pieces, edge_odds: Array, question: Question, walk: Walk, piece_odds: Array
) -> Array:
    """Return bool (proposals, pieces), all different: subtrees, reaches of the walk, and cuts."""
    network, seeds, free = pieces.network, question.seeds, question.free
    remoteness = 1 - np.minimum(walk.seeds[network.first], walk.seeds[network.second])
    found = [
        *_floods(pieces, network.passes(seeds, pieces.lateness, free), TREE_SIZES),
        *_floods(pieces, network.passes(seeds, remoteness, free), WALK_SIZES),
    ]
    # An outline grows more slowly than an area, so its price keeps up with the expected size.
    size = np.sqrt(pieces.areas @ np.maximum(expit(piece_odds) * free, seeds))
    prices = CUT_PRICE * size * pieces.lengths * np.logaddexp(0, -edge_odds - 1)
    fixed = FIRM * (2.0 * (seeds | question.held) - 1)
    gains = (np.where(free & ~seeds, (piece_odds + b) * pieces.areas, fixed) for b in CUT_BIASES)
    found += [network.reach(seeds, cut & free) for cut in network.cuts(prices, gains)]
    # The whole image is no object, and would win for having no outline to fault.
    found = [seeds, *(proposal for proposal in found if not proposal[1:].all())]
    return np.array(list({proposal.tobytes(): proposal for proposal in found}.values()))


def _circuit(pieces: Pieces, edge_odds: Array, ends: Array, currents: Array) -> Array:
    conductances = pieces.lengths * np.exp(-WALK_SHARPNESS * (edge_odds + 2).clip(-3, 6))
    leaks = AREA_LEAK * pieces.areas + RIM_LEAK * pieces.rims + FIRM * (ends | (pieces.areas == 0))
    return pieces.network.potentials(conductances, leaks, currents)


def _likeness(pieces: Pieces, some: Array, others: Array) -> Array:
    """Return the log-odds that each piece's colours come from `some` pieces, by their weights."""
    weights = np.array([some, others])
    shares = weights @ pieces.colours / (weights.sum(axis=1, keepdims=True) + 1e-12) + RARE_COLOUR
    return pieces.colours @ np.log(shares[0] / shares[1])


def _floods(pieces: Pieces, levels: Array, count: int) -> Array:
    """Return what lies under each of a few levels, whose areas rise by a steady factor."""
    order = np.argsort(levels)[: np.isfinite(levels).sum()]
    areas = np.cumsum(pieces.areas[order])
    wanted = np.geomspace(max(areas[0], areas[-1] * SMALLEST_SHARE), areas[-1], count)
    return levels <= levels[order[np.searchsorted(areas[:-1], wanted)], np.newaxis]
