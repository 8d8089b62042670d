import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from skimage import graph, measure

import mshi_desktop as mshi
from mshi_desktop.core.image import PixelSize
from mshi_desktop.core.regions.conditions import matching
from mshi_desktop.core.timeline import Position, Timeline


@pytest.fixture(scope="module")
def result(photograph):
    return mshi.segment(photograph)


@st.composite
def results(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = (draw(st.integers(1, 20)), draw(st.integers(1, 20)), draw(st.sampled_from([1, 3])))
    pixels = ndimage.gaussian_filter(rng.random(shape), draw(st.sampled_from([0, 1]))) * 255
    valid = rng.random(shape[:2]) < draw(st.sampled_from([1.1, 0.7]))
    valid[0, 0] = True
    return mshi.segment(mshi.Image.from_array(pixels.astype(np.uint8), valid))


@settings(max_examples=40)
@given(results())
def test_along_the_merges(result):
    """Cuts are nested and connected; region entropy never falls, and layout entropy always does."""
    tree = result.regions.hierarchy
    counts = np.unique(np.geomspace(tree.count - tree.merges, tree.count, 12).round()).astype(int)
    finer = None
    for count in counts[::-1]:
        labels, measured = result.cut(regions=count), result.measure(regions=count)
        assert measure.label(labels, connectivity=1).max() == labels.max() == count
        if finer:
            assert len(np.unique(finer[0] * 1000 + labels)) == len(np.unique(finer[0]))
            assert measured.region_entropy >= finer[1].region_entropy - 1e-12
            assert measured.layout_entropy < finer[1].layout_entropy
        finer = labels, measured
    assert labels.max() == measure.label(result.image.valid, connectivity=1).max()


@pytest.mark.parametrize("count", [1, 2, 30, 10**9])
def test_the_curve_is_the_entropy_of_the_image_of_means(result, count):
    cut, levels = result.cut_at(regions=count), result.steps[0].levels
    labels = cut.labels()
    means = [
        ndimage.mean(plane, labels, np.arange(1, cut.count + 1))
        for plane in levels.transpose(2, 0, 1)
    ]
    image = np.floor(np.transpose(means) + 0.5).astype(np.uint16)[labels - 1]
    assert result.regions.entropies[cut.merges] == pytest.approx(mshi.entropy(image), abs=1e-9)
    np.testing.assert_array_equal(cut.counts[0], np.bincount(image[..., 0].ravel(), minlength=407))


def test_region_and_layout_entropy_by_their_definitions(result, photograph):
    labels, measured = result.labels, result.measure()
    inside = [
        (labels == n).mean() * mshi.entropy(photograph, labels == n) for n in np.unique(labels)
    ]
    assert measured.region_entropy == pytest.approx(sum(inside))
    assert measured.layout_entropy == pytest.approx(mshi.entropy(labels))


@pytest.mark.parametrize(("connectivity", "steps"), [(4, 1), (8, 2)])
def test_a_cuts_edges_agree_with_scikit_image(photograph, connectivity, steps):
    cut = mshi.segment(photograph, connectivity=connectivity).cut_at(regions=150)
    expected = graph.RAG(cut.labels(), connectivity=steps)
    assert set(map(tuple, cut.edges.tolist())) == {tuple(sorted(edge)) for edge in expected.edges}
    assert cut.degrees[1:].tolist() == [expected.degree[label] for label in range(1, 151)]


def test_nodes_lie_inside_their_regions_even_on_a_large_image(photograph):
    result = mshi.segment(photograph.repeat(5, 0).repeat(5, 1), min_size=4)
    for count in (3, 60, 10**9):
        cut = result.cut_at(regions=count)
        x, y = cut.inner_points[1:].astype(int).T
        np.testing.assert_array_equal(cut.labels()[y, x], np.arange(1, cut.count + 1))


def test_the_table_is_in_the_files_units(target):
    image = mshi.Image.from_array(target.astype("u2") * 100, pixel_size=PixelSize(0.5, 0.25, "um"))
    result = mshi.segment(image)
    table, labels = result.measure(regions=4), result.cut(regions=4)
    ground, ring, core = labels[55, 5], labels[12, 12], labels[30, 30]
    row = {column.title: column.values[core - 1] for column in table.columns}
    assert (row["area (µm²)"], row["mean"], row["x (px)"], row["width (px)"]) == (50, 22000, 30, 20)
    assert (row["degree"], row["container"], table["container"][ring - 1]) == (1, ring, ground)


def test_degrees_never_become_an_area(target):
    image = mshi.Image.from_array(target, pixel_size=PixelSize(0.01, 0.01, "degree"))
    assert "area (px)" in [column.title for column in mshi.segment(image).measure().columns]


def test_conditions(target):
    table = mshi.segment(target).measure(regions=4)

    def means(text):
        return sorted(table["mean"][matching(table.columns, text)])

    assert means("") == [40, 120, 180, 220]
    assert means("Area = 400") == [180, 220]
    assert means("area<=400, mean > 200") == means("container>0 and degree=1") == [220]
    assert means("1") == [40]
    for text, cause in (
        ("aera > 1", "did you mean 'area'"),
        ("area > 1,5", "no number"),
        ("big", "no condition"),
    ):
        with pytest.raises(mshi.MshiError, match=cause):
            means(text)


def test_bad_cuts_are_named(result):
    assert result.cut(regions=-3).max() == 1
    for arguments in ({"detail": 1.5}, {"regions": 2.5}, {"detail": 0.5, "regions": 3}):
        with pytest.raises(mshi.MshiError, match=next(iter(arguments))):
            result.cut(**arguments)


@pytest.mark.parametrize(
    "timeline",
    [Timeline(), Timeline(5), Timeline(0, 1, 0), Timeline(4, 900, 899), Timeline(2, 9, 4)],
)
def test_stepping_walks_the_whole_timeline_and_places_lead_back(timeline):
    positions = [Position()]
    while (following := timeline.moved(positions[-1], 1)) != positions[-1]:
        positions.append(following)
    assert positions[-1] == timeline.end == timeline.position(1.5)
    places = [timeline.place(position) for position in positions]
    assert places == sorted(set(places))
    assert [timeline.position(place) for place in places] == positions


def test_bright_spots_below_the_least_area_stay_unless_told():
    pixels = np.random.default_rng(0).normal(100, 5, (400, 400))
    for down, across in np.ndindex(2, 3):
        pixels[20 + down :: 50, 20 + across :: 50] += 150
    labels = mshi.segment(pixels).labels
    assert (labels.max(), len(np.unique(labels[20::50, 20::50]))) == (65, 64)
    strict = mshi.segment(pixels, keep_spots=False)
    assert strict.measure(detail=1)["area"].min() >= strict.used.regions.min_size > 6
