import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from pycocotools import mask as coco_masks
from scipy import ndimage

from mshi_desktop.algorithms import tracing

# Noise is full of holes, single pixels and corner contacts.
LABELS = st.one_of(
    arrays(np.int32, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.integers(0, 3)),
    st.builds(
        lambda seed, most: np.random.default_rng(seed).choice(
            4, (14, 17), p=[(1 - most) / 3, most, (1 - most) / 3, (1 - most) / 3]
        ),
        st.integers(0, 10**6),
        st.sampled_from([0.4, 0.6, 0.8, 0.9]),
    ),
)


def filled(rings, shape):
    polygons = [ring[:-1].ravel().tolist() for ring in rings]
    return coco_masks.decode(coco_masks.merge(coco_masks.frPyObjects(polygons, *shape)))


@given(LABELS)
def test_rings_are_valid_polygons_of_exactly_the_labels_pixels(labels):
    rows, columns = np.indices(labels.shape) + 0.5
    for label, parts in enumerate(tracing.trace_rings(labels).polygons(3), 1):
        shape = shapely.MultiPolygon([(part[0], part[1:]) for part in parts])
        assert shape.is_valid, shapely.is_valid_reason(shape)
        assert all(polygon.exterior.is_ccw for polygon in shape.geoms)
        np.testing.assert_array_equal(shapely.contains_xy(shape, columns, rows), labels == label)


@given(LABELS)
def test_one_slit_ring_fills_each_part_and_leaves_its_holes(labels):
    for label, parts in enumerate(tracing.trace_slit_rings(labels).polygons(3), 1):
        rings = [ring for (ring,) in parts]
        assert len(rings) == ndimage.label(labels == label)[1]
        if rings:
            np.testing.assert_array_equal(filled(rings, labels.shape), labels == label)
            whole = tracing.joined(rings)
            assert shapely.Polygon(whole).area == (labels == label).sum()
            np.testing.assert_array_equal(filled([whole], labels.shape), labels == label)


@given(LABELS)
def test_run_lengths_are_those_of_pycocotools(labels):
    for label, runs in enumerate(tracing.run_lengths(labels, 3), 1):
        ours = {"size": labels.shape, "counts": runs.tolist()}
        theirs = coco_masks.encode(np.asfortranarray(labels == label))
        assert coco_masks.frPyObjects(ours, *labels.shape) == theirs
