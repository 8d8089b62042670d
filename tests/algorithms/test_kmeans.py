import contextlib
import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import numba
import numpy as np
import pytest
from skimage import data
from sklearn.cluster import KMeans

from mshi_desktop.algorithms import sorting
from mshi_desktop.algorithms.sorting import nearest
from mshi_desktop.errors import Cancelled, MshiError
from tests.reference import sorting as reference

PHOTOGRAPH = data.astronaut()[::6, ::6]
RANDOM = np.random.default_rng(0)
IMAGES = {
    "colour": PHOTOGRAPH,
    "grey": PHOTOGRAPH[..., 1:2],
    "signed": PHOTOGRAPH.astype(np.int16) * 100 - 9000,
    "floats far from 0": PHOTOGRAPH / 255 + 1e4,
    "spectra": RANDOM.integers(0, 4000, (30, 40, 20), np.uint16),
}


def everywhere(pixels):
    return np.ones(pixels.shape[:2], bool)


def iterations(run):
    for index in itertools.count(1):
        yield run.iteration(index)
        if not run.iteration(index).moved:
            return


def history(run):
    return [astuple(each) for each in iterations(run)]


def learnt(points, start, steps=1000):
    return KMeans(len(start), init=start, n_init=1, max_iter=steps, tol=0).fit(points.astype(float))


@pytest.mark.parametrize("name", IMAGES)
def test_iterations_equal_those_of_scikit_learn(name):
    pixels = IMAGES[name]
    points = pixels.reshape(-1, pixels.shape[2])
    start = sorting.Lloyd(pixels, everywhere(pixels), 6).start
    start += np.random.default_rng(0).normal(0, 1e-3, start.shape)  # Round-off decides its ties.
    ours = list(iterations(sorting.Lloyd(pixels, everywhere(pixels), 6, start=start)))
    for steps in (1, 2, 5, len(ours)):
        theirs = learnt(points, start, steps)
        np.testing.assert_allclose(ours[steps - 1].centres, theirs.cluster_centers_, atol=1e-8)
    assert learnt(points, start).n_iter_ == len(ours)
    assert ours[-1].error == pytest.approx(theirs.inertia_ / len(points))


@pytest.mark.parametrize("start", ["k-means++", "random"])
@pytest.mark.parametrize("name", [*IMAGES, "with no data"])
def test_each_iteration_equals_a_plain_one(name, start):
    no_data = np.where(PHOTOGRAPH[..., :1] < 5, np.finfo(np.float32).min, np.float32(PHOTOGRAPH))
    pixels = IMAGES.get(name, no_data)
    valid, before = everywhere(pixels), -1
    for each in iterations(sorting.Lloyd(pixels, valid, 7, 3, start)):
        if not each.sizes.all():
            before = reference.nearest(pixels[valid], each.assigned_by)
            continue
        owners, means, error = reference.lloyd(pixels[valid], each.assigned_by)
        np.testing.assert_allclose(each.centres, means, rtol=1e-11, atol=1e-9)
        assert each.sizes.tolist() == np.bincount(owners).tolist()
        assert (each.moved, each.error) == ((owners != before).sum(), pytest.approx(error))
        classes = sorting.nearest_centres(pixels, valid, each.assigned_by)
        np.testing.assert_array_equal(classes[valid], owners + 1)
        before = owners
    assert each.sizes.all()


@pytest.mark.parametrize("empty", [1, 2])
def test_empty_classes_are_refilled_as_scikit_learn_does(empty):
    pixels = IMAGES["spectra"][..., :3]
    start = np.concatenate([pixels[0, :3] + 0.123, np.full((empty, 3), 1e5)])
    run = sorting.Lloyd(pixels, everywhere(pixels), len(start), start=start)
    assert run.iteration(1).sizes[-1] == 0
    for steps in (1, 4):
        theirs = learnt(pixels.reshape(-1, 3), start, steps).cluster_centers_
        assert np.allclose(np.sort(run.iteration(steps).centres, axis=0), np.sort(theirs, axis=0))


@pytest.mark.parametrize("start", ["k-means++", "random"])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_few_values_each_get_a_class_however_rare(dtype, start):
    pixels = np.zeros((400, 400, 3), dtype)
    assert history(sorting.Lloyd(pixels, everywhere(pixels), 8, 0, start))[-1][3:] == (0, 0)
    pixels[7, 7], pixels[300, 9] = (1, 0, 0), (0, 0, 200)
    run = sorting.Lloyd(pixels, everywhere(pixels), 64, 0, start)
    assert sorted(run.start.tolist()) == [[0, 0, 0], [0, 0, 200], [1, 0, 0]]
    assert (run.iteration(1).error, run.iteration(2).moved) == (0, 0)


def test_the_seed_decides_the_start_and_an_invalid_margin_does_not():
    pixels = PHOTOGRAPH.astype(np.float32)
    framed = np.pad(pixels, ((3, 9), (5, 1), (0, 0)), constant_values=np.nan)
    valid = ~np.isnan(framed[..., 0])
    plain = sorting.Lloyd(pixels, everywhere(pixels), 5, 1)
    np.testing.assert_equal(history(sorting.Lloyd(framed, valid, 5, 1)), history(plain))
    assert not np.array_equal(sorting.Lloyd(framed, valid, 5, 2).start, plain.start)
    classes = sorting.nearest_centres(framed[::2, ::3], valid[::2, ::3], plain.start)
    np.testing.assert_array_equal(classes > 0, valid[::2, ::3])


def test_cancelling_and_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(nearest, "PIECE_POINTS", 1000)
    pixels = PHOTOGRAPH / 255
    start = np.concatenate([pixels[40, :4], [[1e9] * 3]])
    runs = [sorting.Lloyd(pixels, everywhere(pixels), 5, start=start) for _ in range(3)]
    wanted = history(runs[0])
    with ThreadPoolExecutor(3) as pool:
        np.testing.assert_equal(list(pool.map(history, [runs[1]] * 3)), [wanted] * 3)

    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 1)
    for index, patience in itertools.product(range(1, len(wanted) + 1), (0, 3, 9, 12, 18)):
        calls = itertools.count()

        def tick(_done, calls=calls, patience=patience):
            if next(calls) == patience:
                raise Cancelled

        with contextlib.suppress(Cancelled):
            runs[2].iteration(index, tick)
    np.testing.assert_equal(history(runs[2]), wanted)


def test_the_first_of_equally_near_centres_wins():
    pixels = np.uint8([[[0], [1], [2]]])
    assert sorting.nearest_centres(pixels, everywhere(pixels), [[2], [0]]).tolist() == [[2, 1, 1]]


def test_bad_input_is_named():
    valid = everywhere(PHOTOGRAPH)
    with pytest.raises(MshiError, match="no valid pixel"):
        sorting.Lloyd(PHOTOGRAPH, ~valid, 3)
    with pytest.raises(MshiError, match="1 to 64"):
        sorting.Lloyd(PHOTOGRAPH, valid, 65)
    with pytest.raises(MshiError, match="no data"):
        sorting.Lloyd(PHOTOGRAPH * 1e300, valid, 3)
