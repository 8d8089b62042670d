import subprocess
import sys

import numpy as np
import pytest

import mshi_desktop as mshi
from mshi_desktop.assets import samples


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("mshi_desktop", {"numpy", "numba", "PySide6"}),
        ("mshi_desktop.cli.main", {"numpy", "pydantic", "tqdm"}),
        ("mshi_desktop.cli.segment", {"numba", "scipy", "PySide6", "mshi_desktop.batch"}),
        ("mshi_desktop.cli.batch", {"numba", "scipy", "matplotlib", "PySide6"}),
        ("mshi_desktop.gui.main", {"numpy", "PySide6"}),
        ("mshi_desktop.gui.window", {"pydantic", "pyqtgraph"}),
        ("mshi_desktop.gui.furnishing", {"numba", "scipy", "matplotlib"}),
    ],
)
def test_starting_loads_nothing_heavy(module, heavy):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not heavy & set(loaded)


def test_a_path_an_image_and_an_array_give_the_same():
    path = samples()["coins"].path
    image = mshi.read_image(path)
    for source in (str(path), image, image.pixels):
        np.testing.assert_array_equal(mshi.segment(source).labels, mshi.segment(path).labels)


def test_the_callers_array_is_neither_changed_nor_relied_on(target):
    pixels = target.copy()
    result = mshi.segment(pixels)
    np.testing.assert_array_equal(pixels, target)
    pixels[:] = 0
    result.steps[0].pixels[:] = 0
    np.testing.assert_array_equal(result.steps[0].pixels, target)


def test_masked_pixels_are_not_valid(target):
    labels = mshi.segment(np.ma.masked_equal(target, 220)).labels
    np.testing.assert_array_equal(labels == 0, target == 220)


def test_numpy_numbers_are_numbers(target):
    used = mshi.segment(target, spatial_radius=np.int64(3), range_radius=np.float32(4.5)).used
    assert (used.method.spatial_radius, used.method.range_radius) == (3, 4.5)


@pytest.mark.parametrize(
    ("settings", "sentence"),
    [
        ({"spatial_radius": 0}, "spatial_radius must be at least 1, not 0."),
        ({"spatial_radius": 2.5}, "spatial_radius must be a valid integer, not 2.5."),
        ({"range_radius": 0}, "range_radius must be greater than 0, not 0."),
        ({"range_radius": float("nan")}, "range_radius must be a finite number, not nan."),
        ({"channels": [0]}, "channels must be one or more numbers from 1, not [0]."),
        (
            {"spacial_radius": 3},
            "There is no setting called 'spacial_radius'; did you mean 'spatial_radius'?",
        ),
        ({"method": "msh"}, "There is no method called 'msh'; did you mean 'mshi'?"),
    ],
)
def test_a_bad_setting_gets_one_sentence(target, settings, sentence):
    with pytest.raises(mshi.MshiError) as raised:
        mshi.segment(target, **settings)
    assert str(raised.value) == sentence


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (np.zeros((0, 5)), "empty"),
        ([], "empty"),
        (np.zeros(5), "rows, columns"),
        ([[1, 2], [3]], "equal length"),
        (None, "real numbers"),
        (np.zeros((3, 3), complex), "real numbers"),
        (np.full((3, 3), np.nan), "no valid pixel"),
        (np.zeros((3, 4, 600)), "last axis"),
        ("no such file.png", "no such file.png"),
    ],
)
def test_a_bad_source_is_named(source, cause):
    with pytest.raises(mshi.MshiError, match=cause):
        mshi.segment(source)
