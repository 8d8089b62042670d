import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from skimage import measure

import mshi_desktop as mshi
from mshi_desktop import algorithms


@st.composite
def label_images(draw):
    """Boxes painted over each other, which often nest; the colour 0 is not valid."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    picture = np.ones((draw(st.integers(1, 24)), 24), int)
    for size in sorted(rng.integers(1, 20, draw(st.integers(0, 25))), reverse=True):
        top, left = rng.integers(0, 25 - size, 2)
        picture[top : top + size, left : left + size] = rng.integers(0, 12) if size < 5 else size
    picture[0, 0] = 1
    return measure.label(picture, connectivity=1).astype(np.int32)


def containers_of(labels):
    edges = mshi.region_graph(labels).edges
    return algorithms.containers(edges, labels.max(), algorithms.outer_labels(labels))


def test_nested_rings():
    rings = 4 - abs(np.indices((7, 7)) - 3).max(axis=0).astype(np.int32)
    assert containers_of(rings).tolist() == [0, 0, 1, 2, 3]


@given(label_images())
def test_the_container_is_the_smallest_region_that_cuts_off_the_outside(labels):
    padded = np.pad(labels, 1)
    expected = np.zeros(labels.max() + 1, int)
    enclosures = []
    for label in range(1, labels.max() + 1):
        free = ndimage.binary_propagation(padded == 0, mask=padded != label)
        enclosures.append((set(padded[~free]) - {label}, label))
    for enclosed, label in sorted(enclosures, key=lambda each: -len(each[0])):
        expected[list(enclosed)] = label
    np.testing.assert_array_equal(containers_of(labels), expected)


@given(label_images(), st.sampled_from([4, 8]))
def test_neighbours_never_share_a_colour(labels, connectivity):
    edges = mshi.region_graph(labels, connectivity).edges
    lists = algorithms.neighbour_lists(edges, labels.max())
    colours = algorithms.unlike_neighbours(*lists, np.zeros(labels.max() + 1, int), 8)
    assert (colours[edges[:, 0]] != colours[edges[:, 1]]).all()
    assert set(colours) <= set(range(8))


@given(label_images())
def test_inner_points_lie_deep_inside_their_regions(labels):
    centres = np.vstack([(0, 0), algorithms.measure_shapes(labels, labels.max()).centres])
    points = algorithms.inner_points(labels, centres)
    for label in range(1, labels.max() + 1):
        depths = ndimage.distance_transform_edt(np.pad(labels == label, 1))[1:-1, 1:-1]
        x, y = points[label, :2].astype(int)
        assert depths[y, x] >= max(1, depths.max() / 2 - 1)
