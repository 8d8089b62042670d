import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage
from skimage import draw, measure

from mshi_desktop import algorithms
from mshi_desktop.core.objects import shapes
from mshi_desktop.core.objects.patch import Patch

SHAPE = (24, 30)
CENTRES = np.indices(SHAPE)[::-1].reshape(2, -1).T + 0.5
masks = arrays(bool, (7, 9))


@st.composite
def points(draw, least):
    """In general position, and partly outside the image."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    return rng.uniform(-8, 38, (draw(st.integers(least, 8)), 2))


@given(points(3))
def test_a_polygon_agrees_with_scikit_image(corners):
    expected = measure.points_in_poly(CENTRES, corners).reshape(SHAPE)
    np.testing.assert_array_equal(shapes.polygon(corners.tolist(), SHAPE).whole(SHAPE), expected)


def test_two_points_are_a_rectangle_along_pixel_edges():
    assert shapes.polygon([(9, 2), (4, 5)], SHAPE) == Patch(2, 4, np.ones((3, 5), bool))


@given(points(1), st.floats(1, 6))
def test_a_stroke_is_what_lies_near_its_line(line, radius):
    along = np.concatenate(
        [np.linspace(a, b, 400) for a, b in zip(line, [*line[1:], line[-1]], strict=True)]
    )
    distances = np.linalg.norm(CENTRES[:, None] - along, axis=2).min(axis=1).reshape(SHAPE)
    mask = shapes.stroke(line.tolist(), radius, SHAPE).whole(SHAPE)
    assert mask[distances < radius].all()
    assert not mask[distances > radius + 0.01].any()


@given(masks)
def test_filling_agrees_with_scipy(mask):
    np.testing.assert_array_equal(algorithms.without_holes(mask), ndimage.binary_fill_holes(mask))


def test_smoothing_removes_a_spur_but_leaves_the_images_corner():
    mask = np.zeros((30, 30), bool)
    mask[:20, :20] = mask[10, 20:27] = True
    smooth = algorithms.smoothed(mask, np.ones_like(mask))
    assert smooth[:18, :18].all()
    assert not smooth[:, 22:].any()


def test_cutting_loses_no_pixel_and_leaves_other_parts_alone():
    mask, line = np.zeros((2, 30, 60), bool)
    mask[draw.disk((15, 15), 12)] = mask[draw.disk((15, 50), 5)] = line[:, 20] = True
    (piece,) = algorithms.cut_apart(mask, line)
    np.testing.assert_array_equal(piece[:, 21:40], mask[:, 21:40])
    assert not piece[:, :20].any()
    assert not piece[:, 40:].any()
    line[:15] = False
    assert algorithms.cut_apart(mask, line) == []


@given(masks, masks, st.integers(0, 12), st.integers(0, 12))
def test_patches_are_sets(first, second, top, left):
    a, b = Patch.of(first, 4, 5), Patch.of(second, top, left)
    whole_a, whole_b = a.whole(SHAPE), b.whole(SHAPE)
    assert (a | b, a & b, a - b) == tuple(
        map(Patch.of, (whole_a | whole_b, whole_a & whole_b, whole_a & ~whole_b))
    )
    assert (a.overlaps(b), a.area, bool(a)) == ((whole_a & whole_b).any(), first.sum(), first.any())
