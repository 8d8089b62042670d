import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

import mshi_desktop as mshi
from mshi_desktop.algorithms import clouds


def brute_energy(points, weights, reach):
    return sum(
        int(weights[i]) * int(weights[j]) * min(int(((points[i] - points[j]) ** 2).sum()), reach)
        for i in range(len(points))
        for j in range(i)
    )


def plain_sweep(points, weights, reach):
    """Return {place: weight} after a sweep that follows the definition."""
    swarm = {tuple(point): weight for point, weight in zip(points.tolist(), weights, strict=True)}
    for place in sorted(swarm, key=swarm.get):
        near = [other for other in swarm if np.square(np.subtract(other, place)).sum() <= reach]
        total = sum(swarm[other] for other in near)
        sums = sum(swarm[other] * np.array(other) for other in near)
        target, weight = tuple(((2 * sums + total) // (2 * total)).tolist()), swarm.pop(place)
        swarm[target] = swarm.get(target, 0) + weight
    return swarm


@given(
    points=arrays(
        int, st.tuples(st.integers(1, 25), st.integers(1, 4)), elements=st.integers(0, 40)
    ),
    radius=st.floats(0.5, 60),
    heaviest=st.sampled_from([1, 9, 10**8]),
    seed=st.integers(0, 99),
)
def test_the_energy_falls_strictly_until_nothing_moves(points, radius, heaviest, seed):
    weights = np.random.default_rng(seed).integers(1, heaviest + 1, len(points))
    swarm = clouds.swarm_of(points, weights, radius)
    assert swarm.energy == brute_energy(points, weights, swarm.reach)
    while swarm.restless:
        before, swarm = swarm, clouds.gathered(swarm)
        assert swarm.energy < before.energy
        assert swarm.energy == brute_energy(swarm.points[swarm.owners], weights, swarm.reach)
        found = dict(zip(map(tuple, swarm.points.tolist()), swarm.weights, strict=True))
        assert found == plain_sweep(before.points, before.weights, swarm.reach)
    np.testing.assert_array_equal(clouds.gathered(swarm).points, swarm.points)


@pytest.mark.parametrize("channels", [1, 3, 9])
def test_cells_are_few_and_hold_their_pixels_sums(channels):
    rng = np.random.default_rng(0)
    levels, valid = (
        rng.integers(0, 60000, (90, 90, channels), np.uint16),
        rng.random((90, 90)) > 0.1,
    )
    bins = clouds.binned(levels, valid, 100)
    assert 500 < len(bins.weights) <= 5000
    np.testing.assert_array_equal(bins.cells > 0, valid)
    np.testing.assert_array_equal(bins.weights, np.bincount(bins.cells[valid])[1:])
    sums = np.bincount(bins.cells[valid], levels[valid][:, -1])[1:]
    np.testing.assert_array_equal(bins.sums[:, -1], sums)


@pytest.mark.parametrize("dimensions", [1, 2, 7])
def test_the_graphs_are_those_of_the_distance_table(dimensions):
    points = np.random.default_rng(0).normal(size=(200, dimensions))
    distances = cdist(points, points)
    edges, lengths = clouds.cloud_graph(points, "tree")
    expected = np.transpose(minimum_spanning_tree(distances).nonzero())
    assert set(map(frozenset, edges.tolist())) == set(map(frozenset, expected.tolist()))
    np.testing.assert_allclose(lengths, distances[tuple(edges.T)])
    edges = clouds.cloud_graph(points, "neighbours", k=3)[0]
    np.testing.assert_array_equal(edges[:, 1], distances.argsort(axis=1)[:, 3])


@pytest.mark.parametrize("graph", ["neighbours", "tree"])
@pytest.mark.parametrize("d", [1, 2, 3])
def test_entropy_meets_the_closed_forms(graph, d):
    rng, alpha = np.random.default_rng(d), 1 - min(1, d / 2) / d
    normal = d / 2 * (math.log(2 * math.pi * 4) + math.log(alpha) / (alpha - 1))
    assert mshi.graph_entropy(rng.normal(7, 2, (20_000, d)), graph) == pytest.approx(
        normal, abs=0.1
    )
    uniform = mshi.graph_entropy(rng.uniform(-1, 4, (20_000, d)), graph)
    assert uniform == pytest.approx(d * math.log(5), abs=0.1)


@pytest.mark.parametrize("step", [1, 1 / 255])
def test_tied_values_count_as_the_cells_that_they_were_rounded_from(step):
    points = np.random.default_rng(0).integers(0, 8, (9000, 2)) * step
    assert mshi.graph_entropy(points) == pytest.approx(2 * math.log(8 * step), abs=0.05)
    assert mshi.graph_entropy(points) == mshi.graph_entropy(points)


def test_the_distance_is_near_zero_for_like_clouds_and_grows_as_they_part():
    a, b = np.random.default_rng(0).normal(size=(2, 3000, 3))
    distances = [mshi.cloud_distance(a, b + shift) for shift in (0, 0.25, 0.5, 1, 2, 4)]
    assert abs(distances[0]) < 0.1
    assert (np.diff(distances) > 0).all()
    assert abs(mshi.cloud_distance(a[:500], b)) < 0.15
    assert mshi.cloud_distance(a, 3 * b) == pytest.approx(mshi.cloud_distance(3 * b, a))
    assert mshi.cloud_distance(a, 3 * b) > 1


@pytest.mark.parametrize(
    ("points", "keywords", "complaint"),
    [
        ([[1, 2]], {}, "two points or more"),
        ([[1, 2], [3]], {}, "equal length"),
        ([1, np.nan, 3], {}, "finite"),
        (np.zeros((3, 3, 3)), {}, r"\(n, d\)"),
        ([1, 2, 3], {"gamma": 1}, "gamma"),
        ([1, 2, 3], {"k": 3}, "less than the 3 points"),
        ([1, 2, 3], {"graph": "web"}, "'neighbours' or 'tree'"),
        ([0.5, 0.5], {}, "lies on another"),
    ],
)
def test_bad_clouds_are_refused(points, keywords, complaint):
    with pytest.raises(mshi.MshiError, match=complaint):
        mshi.graph_entropy(points, **keywords)
