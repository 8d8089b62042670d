import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage

import mshi_desktop as mshi
from mshi_desktop import algorithms
from mshi_desktop.algorithms.selection import pieces as pieces_module
from mshi_desktop.algorithms.selection import weights
from mshi_desktop.algorithms.selection.network import Network
from mshi_desktop.algorithms.selection.proposals import edge_terms, piece_terms, propose, take_walk
from mshi_desktop.algorithms.selection.ranking import proposal_terms
from tests.reference import selection as slow

seeds = st.integers(0, 2**32 - 1)


def random_graph(seed):
    """Return a generator, a count of nodes and some edges. The graph may fall into parts."""
    rng = np.random.default_rng(seed)
    size = int(rng.integers(1, 9))
    edges = np.argwhere(np.triu(rng.random((size, size)) < rng.random(), 1))
    return rng, size, rng.permutation(edges)


def pieces_of(regions):
    tree, levels = regions.hierarchy, regions.working.levels
    return algorithms.measure_pieces(
        tree.base, levels, tree.edges, tree.lengths, tree.parents, tree.heights
    )


@pytest.fixture(scope="module")
def regions(photograph):
    return mshi.segment(photograph).regions


@given(seeds)
def test_distances_and_passes_are_those_of_the_best_paths(seed):
    rng, size, edges = random_graph(seed)
    network, costs = Network(edges, size), rng.integers(0, 5, len(edges))
    starts, allowed = rng.random(size) < 0.3, rng.random(size) < 0.8
    summed = slow.best_paths(size, edges, costs, starts, np.ones(size, bool), operator.add)
    highest = slow.best_paths(size, edges, costs, starts, allowed, max)
    assert network.distances(starts, costs).tolist() == summed.tolist()
    assert network.passes(starts, costs, allowed).tolist() == highest.tolist()
    assert network.reach(starts, allowed).tolist() == np.isfinite(highest).tolist()


@given(seeds)
def test_each_of_a_series_of_cuts_is_the_best_of_all_sets(seed):
    rng, size, edges = random_graph(seed)
    prices = rng.random(len(edges))
    series = rng.normal(-1, 2, size) + rng.random((3, size)).cumsum(axis=0)
    for gains, chosen in zip(series, Network(edges, size).cuts(prices, series), strict=True):
        best = slow.greatest_worth(edges, prices, gains)
        assert slow.worth(chosen, edges, prices, gains) == pytest.approx(best)


@given(seeds)
def test_potentials_obey_kirchhoff(seed):
    rng, size, edges = random_graph(seed)
    circuit = rng.random(len(edges)), rng.random(size) + 0.01, rng.random((size, 2))
    found = Network(edges, size).potentials(*circuit)
    assert found == pytest.approx(slow.potentials(size, edges, *circuit))


@given(arrays(bool, st.tuples(st.integers(1, 9), st.integers(1, 9)), fill=st.nothing()), seeds)
def test_strays_are_the_parts_without_a_point(mask, seed):
    points, before = np.random.default_rng(seed).permutation(np.argwhere(mask))[:2], mask.copy()
    parts, _ = ndimage.label(mask)
    assert np.array_equal(algorithms.without_strays(mask, points), np.isin(parts, parts[*points.T]))
    assert np.array_equal(mask, before)


def test_painting_looks_up_each_pixel():
    rng = np.random.default_rng(0)
    labels, chosen = rng.integers(0, 50, (400, 300), np.int32), rng.random(50) < 0.5
    box = slice(7, 390), slice(11, 280)
    assert np.array_equal(algorithms.paint_pieces(labels, box, chosen), chosen[labels[box]])


@pytest.mark.parametrize("scale", [1, 8])
def test_a_division_follows_a_faint_edge_and_not_the_halfway_line(scale):
    left = np.indices((40 * scale, 60 * scale))[1] < 15 * scale
    levels = np.random.default_rng(0).normal(100 + 6 * left, 1).round().astype(np.uint16)
    points = np.array([[20, 5], [20, 55]]) * scale
    found = algorithms.divide_pixels(
        levels[..., np.newaxis], np.ones_like(left), points, np.array([True, False])
    )
    assert (found != left).mean() < 0.02


@pytest.mark.parametrize("most", [10**6, 40])
def test_pieces_are_a_cut_of_the_tree_with_its_measurements(regions, monkeypatch, most):
    monkeypatch.setattr(pieces_module, "MOST_PIECES", most)
    tree, pieces = regions.hierarchy, pieces_of(regions)
    labels, count = pieces.labels, min(most, tree.count)
    numbers = np.arange(1, count + 1)
    assert np.array_equal(labels, tree.lookup(tree.count - count)[tree.base])
    assert pieces.areas * labels.size == pytest.approx(np.bincount(labels.ravel()))
    assert labels[*pieces.spots[1:].T].tolist() == numbers.tolist()
    boxes = [[y.start, x.start, y.stop, x.stop] for y, x in ndimage.find_objects(labels)]
    assert pieces.boxes[1:].tolist() == boxes
    centres = np.array(ndimage.center_of_mass(labels > 0, labels, numbers)) + 0.5
    assert pieces.centres[1:] * pieces.unit == pytest.approx(centres)
    border = np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]]
    assert pieces.rims * pieces.unit == pytest.approx(np.bincount(border, minlength=count + 1))
    assert pieces.colours.sum(axis=1) == pytest.approx(1)

    graph, network = mshi.region_graph(labels), pieces.network
    found = zip(network.first, network.second, (pieces.lengths * pieces.unit).round(), strict=True)
    assert set(found) == set(zip(*graph.edges.T, graph.lengths, strict=True))
    for merges in (1, count // 2, count - 2):
        cut = tree.lookup(tree.count - count + merges)[tree.base[*pieces.spots.T]]
        assert np.array_equal(pieces.lateness <= merges, cut[network.first] == cut[network.second])


def test_proposals_are_connected_and_free_and_every_term_has_a_weight(regions):
    pieces = pieces_of(regions)
    edge_odds = algorithms.Chooser(pieces).edge_odds
    chosen, opposed = pieces.centres[:, 0] > 0.8, pieces.centres[:, 1] < 0.2
    question = algorithms.click_question(
        pieces, chosen, np.array([[45, 62]]), True, chosen, opposed
    )
    walk, odds = take_walk(pieces, edge_odds, question), np.zeros(pieces.size)
    proposals = propose(pieces, edge_odds, question, walk, odds)
    assert len(proposals) > 10
    assert not (proposals & (chosen | opposed)).any()
    for proposal in proposals:
        assert proposal[pieces.labels[45, 62]]
        assert ndimage.label(proposal[pieces.labels])[1] == 1

    terms = proposal_terms(pieces, edge_odds, question, odds, proposals)
    shares = [proposal[pieces.labels].mean() for proposal in proposals]
    assert np.exp(terms["size"]) == pytest.approx(shares, rel=1e-4)
    assert terms.keys() == weights.PROPOSALS.keys()
    assert piece_terms(pieces, question, walk).keys() == weights.PIECES.keys()
    assert edge_terms(pieces).keys() == weights.EDGES.keys()
