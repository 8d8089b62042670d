import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage
from skimage import measure

from mshi_desktop.algorithms import cut_tree, flat_zones
from mshi_desktop.algorithms.regions import cost, planes
from mshi_desktop.algorithms.regions.base import absorb_small_zones
from mshi_desktop.algorithms.regions.cues import find_cues
from mshi_desktop.algorithms.regions.evidence import gather_evidence
from mshi_desktop.algorithms.regions.graph import trace_graph
from mshi_desktop.algorithms.regions.merging import merge_regions
from mshi_desktop.algorithms.regions.palette import choose_palette, nearest_entries
from tests.reference.merging import greedy_merges

WEIGHTS = np.array(list(cost.WEIGHTS.values()))


def base_of(values, min_size):
    """Return the base regions, their count and the levels of an image whose 0 is not valid."""
    levels = np.atleast_3d(values).astype(np.uint16)
    zones = flat_zones(levels, levels.any(axis=2))
    return *absorb_small_zones(zones, levels, min_size), levels


def evidence_of(values, min_size):
    base, count, levels = base_of(values, min_size)
    graph, contacts = trace_graph(base, count)
    return graph.edges, gather_evidence(
        base, levels, find_cues(base, levels), None, graph, contacts
    )


def test_a_small_zone_joins_its_most_similar_neighbour():
    row = [[10, 10, 10, 80, 90, 90, 90, 0, 50]]
    assert base_of(row, 1)[0].tolist() == [[1, 1, 1, 2, 3, 3, 3, 0, 4]]
    assert base_of(row, 3)[0].tolist() == [[1, 1, 1, 2, 2, 2, 2, 0, 3]]
    assert base_of(row, 10**30)[0].tolist() == [[1, 1, 1, 1, 1, 1, 1, 0, 2]]


@given(
    arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=14), elements=st.integers(0, 6)),
    st.integers(1, 40),
)
def test_base_regions_are_connected_whole_zones_of_the_least_size(values, min_size):
    base, count, _ = base_of(values, min_size)
    zones = measure.label(values, connectivity=1)
    islands = measure.label(values > 0, connectivity=1)
    assert np.array_equal(base, measure.label(base, connectivity=1))
    assert np.array_equal(base > 0, values > 0)
    assert count == base.max()
    assert len(set(zip(zones.flat, base.flat, strict=True))) == len(np.unique(zones))
    for label in range(1, count + 1):
        inside = base == label
        assert inside.sum() >= min(min_size, (islands == islands[inside][0]).sum())


@pytest.mark.parametrize("corner", [0, 40, 80])
def test_merges_are_those_of_the_obvious_greedy_search(photograph, corner):
    edges, evidence = evidence_of(photograph[corner : corner + 40, 40:90], 20)
    count = len(evidence.regions) - 1
    unions, prices = zip(*greedy_merges(edges, evidence, WEIGHTS), strict=True)
    parents, costs = merge_regions(edges, evidence, WEIGHTS)
    assert count > 15
    assert costs == pytest.approx(prices, abs=1e-3)
    for merges, union in enumerate(unions, 1):
        labels = cut_tree(parents, count, merges)
        assert set(np.flatnonzero(labels == labels[min(union)])) == union


def test_a_ground_around_very_many_specks_merges_with_all():
    values = np.full((600, 600), 100)
    values[1::3, 1::3] = np.random.default_rng(0).integers(101, 200, (200, 200))
    edges, evidence = evidence_of(values, 1)
    parents, costs = merge_regions(edges, evidence, WEIGHTS)
    assert len(costs) == 200 * 200
    assert cut_tree(parents, 200 * 200 + 1, len(costs)).max() == 1
    assert evidence.regions[1, cost.AREA] == values.size
    assert evidence.regions[1, cost.PERIMETER] == 4 * 600


def test_each_term_has_a_weight(photograph):
    edges, evidence = evidence_of(photograph, 50)
    terms, _ = cost.weigh_pair(evidence, *edges[0], 0)
    assert len(terms) == len(cost.WEIGHTS)


@pytest.mark.parametrize("shape", [(2, 9, 13), (1, 1, 5), (1, 4, 1)])
def test_blur_agrees_with_scipy(shape):
    values = np.random.default_rng(0).random(shape, np.float32)
    expected = ndimage.gaussian_filter(values, (0, 1.5, 1.5), mode="nearest", truncate=2.5)
    assert planes.blur(values, 1.5) == pytest.approx(expected, abs=1e-5)


def test_gaps_are_filled_from_nearby():
    sums = np.array([[[6, 0, 0, 0, 0, 0, 0, 9]]], np.float32)
    counts = np.array([[[2, 0, 0, 0, 0, 0, 0, 1]]], np.float32)
    assert planes.filled(sums, counts).ravel().tolist() == [3, 3, 3, 3, 9, 9, 9, 9]


def test_the_palette_finds_clusters_and_each_value_its_nearest():
    corners = np.array([[0, 0, 9, 9], [0, 5, 0, 5]])
    noise = np.random.default_rng(0).normal(0, 0.1, (2, 1200))
    values = (corners.repeat(300, axis=1) + noise).astype(np.float32)
    palette = choose_palette(values, 4)
    chosen = palette[:, nearest_entries(values, palette)]
    assert chosen == pytest.approx(corners.repeat(300, axis=1), abs=0.05)
