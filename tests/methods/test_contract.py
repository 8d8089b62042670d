"""What every method owes the rest of the application."""

import numpy as np
import pytest
from skimage import measure

import mshi_desktop as mshi
from mshi_desktop.methods import METHODS

RNG = np.random.default_rng(0)
ISLANDS = RNG.random((12, 21))
ISLANDS[:, ::5] = np.nan
ODD_IMAGES = {
    "row": RNG.integers(0, 256, (1, 50), np.uint8),
    "column": RNG.integers(0, 65536, (50, 1, 3), np.uint16),
    "islands": ISLANDS,
    "signed": RNG.integers(-1024, 3000, (20, 20), np.int16),
    "wide": RNG.integers(-(2**40), 2**40, (20, 20)),
    "tiny floats": RNG.normal(0, 1e-12, (20, 20, 3)).astype(np.float32),
    "binary": RNG.random((20, 20)) > 0.5,
    "six channels": RNG.integers(0, 4096, (20, 20, 6), np.uint16),
}

pytestmark = pytest.mark.parametrize("method", METHODS)


@pytest.mark.parametrize("name", ODD_IMAGES)
def test_steps_and_labels_fit_the_image(method, name):
    pixels = ODD_IMAGES[name]
    result = mshi.segment(pixels, method)
    np.testing.assert_array_equal(result.steps[0].pixels, pixels)
    for step in result.steps:
        assert (step.pixels.shape, step.pixels.dtype) == (pixels.shape, result.image.pixels.dtype)
        assert np.isfinite(list(step.quantities.values())).all()
    labels = result.labels
    np.testing.assert_array_equal(labels > 0, result.image.valid)
    assert (
        measure.label(labels, connectivity=1).max()
        == labels.max()
        == len(np.unique(labels[labels > 0]))
    )
    assert result.ending.message
    np.testing.assert_array_equal(mshi.segment(pixels, method).labels, labels)


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (7, 8), (1, 1, 3), (7, 8, 3), (7, 8, 6)])
@pytest.mark.parametrize("value", [np.uint8(0), np.uint16(700), np.float32(-2.5)])
def test_a_flat_image_is_one_region_of_no_bits(method, shape, value):
    result = mshi.segment(np.full(shape, value), method)
    assert (result.labels == 1).all()
    assert [step.entropy for step in result.steps] == [0] * len(result.steps)
    np.testing.assert_allclose(result.steps[-1].pixels, value, rtol=0.01)


def test_an_invalid_margin_changes_nothing_inside(method, photograph):
    pixels = photograph / 255
    plain = mshi.segment(pixels, method)
    padded = mshi.segment(np.pad(pixels, ((3, 8), (5, 2), (0, 0)), constant_values=np.nan), method)
    np.testing.assert_array_equal(padded.labels[3:-8, 5:-2], plain.labels)
    assert [s.entropy for s in padded.steps] == [s.entropy for s in plain.steps]


def test_cancelling_keeps_the_steps_so_far(method, photograph):
    stages, whole = [], mshi.segment(photograph, method)
    stopped = mshi.segment(
        photograph,
        method,
        progress=lambda stage, _done: stages.append(stage),
        cancel=lambda: len(set(stages)) > (2 if whole.last > 1 else 0),
    )
    assert stopped.ending.reason == "cancelled"
    assert 1 <= len(stopped.steps) < len(whole.steps)
    np.testing.assert_array_equal(stopped.steps[-1].pixels, whole.steps[stopped.last].pixels)
    assert stopped.labels.min() == 1


def test_every_setting_is_explained(method):
    for option in METHODS[method].options():
        assert option.look.title
        assert option.look.help.endswith(".")
