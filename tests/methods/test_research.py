"""Improved mean shift, random clusters and the belief network, through the API."""

import numpy as np
import pytest

import mshi_desktop as mshi
from tests.reference.shapes import best_jaccard, flat_shapes, psnr

FIELD_METHODS = ["random-cluster", "belief-network"]


@pytest.mark.parametrize("channels", [1, 3, 6, 40])
def test_improved_mean_shift_finds_three_clusters(channels):
    rng = np.random.default_rng(channels)
    truth = rng.choice(3, (80, 90), p=[0.5, 0.3, 0.2])
    centres = np.array([[40], [120], [210]]) + rng.integers(-10, 10, (3, channels))
    pixels = np.rint(rng.normal(centres[truth], 5)).astype(np.uint8)
    result = mshi.segment(pixels, "improved-mean-shift")
    np.testing.assert_array_equal(result.classes, truth + 1)
    shown = result.steps[-1].pixels.reshape(pixels.shape)
    np.testing.assert_allclose(shown[truth == 1][0], pixels[truth == 1].mean(axis=0), atol=0.5)


def test_the_points_gather_as_the_energy_falls(photograph):
    steps = mshi.segment(photograph, "improved-mean-shift").steps
    assert (np.diff([step.quantities["energy"] for step in steps[1:]]) < 0).all()
    points = [step.views().points for step in steps]
    assert len(points[0].places) > 20 * len(points[-1].places)
    assert {each.weights.sum() for each in points} == {photograph[..., 0].size}
    assert sorted(points[-1].weights) == sorted(np.bincount(steps[-1].classes.ravel())[1:])


@pytest.mark.parametrize("method", FIELD_METHODS)
@pytest.mark.parametrize("channels", [1, 3, 6])
def test_noisy_shapes_are_restored_recovered_and_boxed(method, channels):
    truth, clean, noisy = flat_shapes(channels)
    result = mshi.segment(noisy, method)
    assert psnr(result.steps[-1].pixels, clean) >= psnr(noisy, clean) + 6
    proposals = mshi.propose_regions(result)
    assert len(proposals.boxes) == 4
    for shape in (truth == number for number in range(1, 5)):
        assert best_jaccard(result.labels, shape) >= 0.95
        assert best_jaccard(proposals.labels, shape) >= 0.95
        rows, columns = shape.nonzero()
        box = columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1
        assert abs(proposals.boxes - box).max(axis=1).min() <= 1


@pytest.mark.parametrize("method", FIELD_METHODS)
def test_deep_values_and_unlike_channels_are_restored_too(method):
    _, clean, noisy = flat_shapes(2)
    units = np.array([300.0, 90.0])
    restored = mshi.segment(noisy * units - 5000, method).steps[-1].pixels
    assert psnr((restored + 5000) / units, clean) >= psnr(noisy, clean) + 6


@pytest.mark.parametrize("method", FIELD_METHODS)
def test_the_seed_decides_the_steps(method):
    noisy = flat_shapes()[2][:40]
    first, again, other = (mshi.segment(noisy, method, seed=s).steps[1].pixels for s in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert (first != other).any()


def test_training_is_what_makes_the_network_work():
    _, clean, noisy = flat_shapes()
    stages = []
    trained = mshi.segment(noisy, "belief-network", progress=lambda *told: stages.append(told))
    untrained = mshi.segment(noisy, "belief-network", epochs=0)
    assert psnr(trained.steps[1].pixels, clean) > psnr(untrained.steps[1].pixels, clean) + 6
    progress = [done for stage, done in stages if stage == "Training"]
    assert progress == sorted(progress)
    assert len(set(progress)) > 20
    assert trained.steps[1].views().tiles.values.shape == (64, 3, 3, 1)


def test_annealing_closes_the_edges_of_the_shapes():
    truth, _, noisy = flat_shapes()
    steps = mshi.segment(noisy, "random-cluster").steps
    assert len(steps) == 31
    assert steps[-1].quantities["energy"] < 0.5 * steps[1].quantities["energy"]
    first, last = (steps[index].views().edges.right[:, :-1] for index in (0, -1))
    true = np.diff(truth, axis=1) != 0
    assert 0.4 < first.mean() <= 0.5
    assert last[true].mean() > 0.99
    assert last[~true].mean() < 0.01


def test_without_temperatures_the_clusters_at_the_margin_are_kept():
    ramp = np.array([[0, 4, 8, 13, 17, 40]], np.uint8)
    found = mshi.segment(ramp, "random-cluster", margin=5, temperatures=0, detail=1, min_size=1)
    assert found.labels.tolist() == [[1, 1, 1, 2, 2, 3]]


def test_a_large_images_critical_margin_is_counted_on_some_of_its_rows():
    noise = np.random.default_rng(0).normal(128, 20, (1100, 1100)).astype(np.uint8)
    exact = np.median(abs(np.diff(noise.astype(int)))) + 1
    result = mshi.segment(noise, "random-cluster", temperatures=0, detail=1, min_size=1)
    assert result.used.method.margin == exact


@pytest.mark.parametrize("size", [1e-300, 1e300])
@pytest.mark.parametrize("method", ["improved-mean-shift", *FIELD_METHODS])
def test_any_distance_can_be_asked_for(method, size, target):
    name = "margin" if method in FIELD_METHODS else "radius"
    last = mshi.segment(target, method, **{name: size}).steps[-1]
    assert np.isfinite(list(last.quantities.values())).all()
    assert (abs(last.pixels.astype(int) - target).mean() < 0.5) == (size < 1)
