import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from skimage import graph, segmentation

import mshi_desktop as mshi
from tests.reference.merging import boundary_lengths


def as_dict(found):
    pairs = [tuple(edge) for edge in found.edges.tolist()]
    assert len(set(pairs)) == len(pairs)
    return dict(zip(pairs, found.lengths.tolist(), strict=True))


def test_four_pixels_have_four_edges_or_six():
    sides = {(1, 2): 1, (1, 3): 1, (2, 4): 1, (3, 4): 1}
    assert as_dict(mshi.region_graph([[1, 2], [3, 4]])) == sides
    assert as_dict(mshi.region_graph([[1, 2], [3, 4]], 8)) == sides | {(1, 4): 0, (2, 3): 0}


def test_a_label_a_pixel():
    labels = np.arange(1, 256 * 256 + 1).reshape(256, 256)
    assert mshi.region_graph(labels).edges.shape == (130_560, 2)
    assert len(mshi.region_graph(labels, 8).edges) == 130_560 + 2 * 255 * 255


@pytest.mark.parametrize("labels", [[[7]], [[0]], [[3, 3], [3, 3]], [[1, 0, 2]]])
@pytest.mark.parametrize("connectivity", [4, 8])
def test_no_neighbours_give_no_edges(labels, connectivity):
    found = mshi.region_graph(labels, connectivity)
    assert (found.edges.shape, found.lengths.shape) == ((0, 2), (0,))


@given(
    arrays(
        np.int64,
        array_shapes(min_dims=2, max_dims=2, max_side=9),
        elements=st.integers(0, 5) | st.sampled_from([-3, 2**40]),
    ),
    st.sampled_from([4, 8]),
)
def test_agrees_with_the_obvious_count(labels, connectivity):
    expected = boundary_lengths(labels, connectivity)
    assert as_dict(mshi.region_graph(labels, connectivity)) == expected


@pytest.mark.parametrize("dtype", ["u1", "i1", ">u2", "i4", "u8"])
def test_takes_any_integers_in_any_layout(dtype):
    top = np.iinfo(dtype).max
    labels = np.array([[1, 1, top], [2, 0, top]], dtype).T[::-1]
    assert as_dict(mshi.region_graph(labels)) == {(1, 2): 1, (1, top): 1}


@pytest.mark.parametrize(("connectivity", "theirs"), [(4, 1), (8, 2)])
def test_agrees_with_scikit_image(photograph, connectivity, theirs):
    labels = segmentation.felzenszwalb(photograph, min_size=5) + 1
    expected = {tuple(sorted(edge)) for edge in graph.RAG(labels, connectivity=theirs).edges}
    assert as_dict(mshi.region_graph(labels, connectivity)).keys() == expected


@pytest.mark.parametrize("labels", [[1, 2], [[[1]]], [[]], [[1.5]], [["a"]], [[1], [2, 3]], None])
def test_refuses_other_labels(labels):
    with pytest.raises(mshi.MshiError, match="labels"):
        mshi.region_graph(labels)


@pytest.mark.parametrize("connectivity", [1, 6, "4", None, [4]])
def test_refuses_other_connectivities(connectivity):
    with pytest.raises(mshi.MshiError, match="connectivity"):
        mshi.region_graph([[1]], connectivity)
