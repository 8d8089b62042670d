"""The parts of the object finder, each against a library or a case that can be worked by hand."""

import itertools

import numpy as np
import pytest
from scipy import ndimage

from mshi_desktop.algorithms.objects import components
from mshi_desktop.algorithms.objects.components import best_nodes, component_tree
from mshi_desktop.algorithms.objects.distances import depths
from mshi_desktop.algorithms.objects.lighting import evenly_lit
from mshi_desktop.algorithms.objects.outlines import steep_outlines, typical
from mshi_desktop.algorithms.objects.relief import Relief, pixel_noise, relief_of
from mshi_desktop.algorithms.objects.search import renumbered
from mshi_desktop.algorithms.objects.smoothing import blurred, halved, local_means
from mshi_desktop.algorithms.objects.splitting import split
from mshi_desktop.algorithms.objects.surroundings import standing

Y, X = np.indices((128, 160))
EVERYWHERE = np.ones(Y.shape, bool)


def disc(row, column, radius):
    return np.hypot(Y - row, X - column) <= radius


def framed(levels):
    """Return a relief with exactly these levels."""
    levels = np.pad(levels, 1).astype(np.uint16)
    return Relief(levels, sigma=1, low=1, step=1, grain=0, roughness=0, steepness=0, middle=1)


def masks_of(tree):
    """Return the pixels of each node, its children's included."""
    masks = [tree.nodes == node for node in range(len(tree.parents))]
    for node in range(1, len(masks)):
        masks[tree.parents[node]] = masks[tree.parents[node]] | masks[node]
    return masks


@pytest.mark.parametrize("seed", range(4))
def test_tree_holds_each_component_of_each_threshold_once(seed, monkeypatch):
    monkeypatch.setattr(components, "BAND_PIXELS", 37)
    levels = framed(np.random.default_rng(seed).integers(0, 7, (14, 17))).levels
    expected = set()
    for threshold in range(1, 7):
        labels, count = ndimage.label(levels >= threshold)
        expected |= {(labels == label).tobytes() for label in range(1, count + 1)}
    found = [mask.tobytes() for mask in masks_of(component_tree(levels))[1:]]
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize("seed", range(10))
def test_best_nodes_match_an_exhaustive_search(seed):
    random, count = np.random.default_rng(seed), 10
    parents = np.array([0, *(random.integers(n + 1, count) for n in range(1, count - 1)), 0])
    scores = np.append(0, random.uniform(-0.3, 1, count - 1))

    def above(node):
        return {parents[node], *above(parents[node])} if node else set()

    choices = (c for size in range(count) for c in itertools.combinations(range(1, count), size))
    apart = (c for c in choices if not any(above(node) & set(c) for node in c))
    best = max(apart, key=lambda choice: scores[list(choice)].sum())
    assert set(best_nodes(parents.astype(np.int32), scores)) - {0} == set(best)


def test_outlines_are_measured_as_by_walking_along_them():
    relief = framed(1 + np.random.default_rng(0).integers(0, 400, (20, 24)))
    outlines = steep_outlines(relief)
    masks, levels = masks_of(outlines.tree), relief.levels.astype(int)
    assert len(outlines.nodes) > 20
    usual = set()
    for index, node in enumerate(outlines.nodes):
        drops = []
        for shift in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            beside = np.roll(levels, shift, (0, 1))
            open_side = masks[node] & ~np.roll(masks[node], shift, (0, 1)) & (beside > 0)
            drops.extend((levels - beside)[open_side])
        assert (outlines.areas[index], outlines.lengths[index]) == (masks[node].sum(), len(drops))
        usual.add(round(np.mean(drops) - outlines.slopes[index], 6))
    assert len(usual) == 1


@pytest.mark.parametrize("share", [0.5, 0.9, 0.995, 1])
def test_depths_match_scipy(share):
    mask = np.pad(np.random.default_rng(1).random((70, 90)) < share, 1)
    expected = ndimage.distance_transform_edt(mask)
    np.testing.assert_allclose(depths(mask.astype(np.int32)), expected, rtol=1e-6)


@pytest.mark.parametrize("shape", [(1, 1), (1, 30), (4, 3), (300, 250)])
@pytest.mark.parametrize("sigma", [1.0, 3.2])
def test_blur_matches_scipy(shape, sigma):
    values = np.random.default_rng(2).random(shape, np.float32)
    expected = ndimage.gaussian_filter(values, sigma, radius=round(2.5 * sigma))
    np.testing.assert_allclose(blurred(values, sigma), expected, atol=1e-5)


def test_local_means_ignore_pixels_that_are_not_valid():
    valid = ~disc(60, 60, 20)
    values = np.where(valid, 7, 1000).astype(np.float32)
    np.testing.assert_allclose(local_means(values, valid, 2.0)[valid], 7, rtol=1e-5)


def test_halving_averages_whole_squares():
    values = np.arange(15, dtype=np.float32).reshape(3, 5)
    means, valid = halved(values, values != 2)
    assert (means.tolist(), valid.tolist()) == ([[3, 5]], [[True, False]])


def test_noise_is_measured_in_spite_of_slopes_and_edges():
    values = np.random.default_rng(3).normal(0, 4, Y.shape) + 3 * X + 200 * disc(60, 60, 30)
    assert pixel_noise(values.astype(np.float32), EVERYWHERE) == pytest.approx(4, rel=0.1)


@pytest.mark.parametrize("sigma", [1.0, 2.5])
def test_one_level_is_the_step_that_noise_makes(sigma):
    noise = np.random.default_rng(4).normal(0, 9, Y.shape).astype(np.float32)
    relief = relief_of(noise, EVERYWHERE, sigma, least_noise=1e-4)
    steps = np.diff(ndimage.gaussian_filter(noise, sigma))
    assert relief.step == pytest.approx(steps.std(), rel=0.1)


def test_even_lighting_removes_a_vignette_and_leaves_a_large_object():
    vignette = 80 * np.exp(-((X - 60) ** 2 + (Y - 50) ** 2) / 12_000) + 0.2 * X
    objects = 30 * disc(64, 90, 35)
    lit = evenly_lit((vignette + objects).astype(np.float32), EVERYWHERE)
    assert (lit - objects).std() < 0.1 * vignette.std()


def test_standing_of_a_square_on_a_flat_ground():
    labels = np.zeros((40, 40), np.int32)
    labels[15:25, 15:25], labels[:3, :3] = 1, 2
    found = standing(np.pad(labels, 1), framed(10 + 90 * (labels > 0)))
    assert (found.areas[1], found.lengths[1], found.slopes[1]) == (100, 40, 90)
    assert (found.grounds[1], found.contrasts[1], found.clutter[1]) == (10, 90, 0)
    assert found.cut_off[1:].tolist() == [False, True]


def test_two_equal_discs_are_cut_halfway():
    clump = disc(64, 64.5, 20) | disc(64, 94.5, 20)
    labels = split(np.pad(clump, 1).astype(np.int32), np.ones(2), framed(1 + 100 * clump))
    left, right = (np.unique(labels[1:-1, 1:-1][clump & side]) for side in (X < 79, X > 80))
    assert len(left) == len(right) == 1
    assert left != right


def test_renumbering_follows_reading_order_and_drops_the_unwanted():
    labels = np.array([[5, 0, 2], [3, 2, 5]], np.int32)
    out, count = renumbered(labels, np.arange(6) != 3, np.array([[1, 1, 1], [1, 1, 0]], bool))
    assert (out.tolist(), count) == ([[1, 0, 2], [0, 2, 0]], 2)


def test_typical_is_the_median_of_repeated_values():
    values, weights = np.array([9.0, 1, 4, 7]), np.array([1, 2, 1, 5])
    assert typical(values, weights) == np.median(np.repeat(values, weights))
