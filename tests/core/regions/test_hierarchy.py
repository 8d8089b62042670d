import numba
import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from skimage import measure

import mshi_desktop as mshi
from mshi_desktop.assets import samples
from mshi_desktop.core.regions.hierarchy import build_hierarchy
from mshi_desktop.errors import Cancelled
from tests.reference.merging import boundary_lengths

small_images = arrays(
    np.float32,
    array_shapes(min_dims=2, max_dims=2, max_side=12),
    elements=st.sampled_from([np.nan, 0, 10, 30, 100, 250]),
    fill=st.nothing(),
).filter(lambda pixels: np.isfinite(pixels).any())


def hierarchy_of(source, min_size=None, **keywords):
    result = mshi.segment(source)
    working = result.history.working
    zones = result.used.method.zones(working, result.history.state(result.last))
    return build_hierarchy(working, zones, min_size, **keywords)


def labels_of(source, detail=0.5):
    tree = hierarchy_of(source)
    return tree.lookup(tree.merges_at(detail))[tree.base]


def overlaps(labels, truth):
    table = np.zeros((labels.max() + 1, truth.max() + 1))
    np.add.at(table, (labels, truth), 1)
    return table


def best_matches(labels, truth):
    """Return each true region's best Jaccard index, and its area."""
    table = overlaps(labels, truth)
    unions = (table.sum(axis=0) + table.sum(axis=1, keepdims=True) - table).clip(1)
    return (table / unions).max(axis=0), table.sum(axis=0)


def assert_finds(pixels, truth, least=0.9):
    labels = labels_of(pixels)
    assert labels.max() == truth.max() + 1
    assert best_matches(labels, truth)[0].min() >= least


@given(small_images, st.sampled_from([None, 1, 4]))
def test_cuts_are_nested_and_connected_down_to_the_islands(pixels, min_size):
    tree = hierarchy_of(pixels, min_size)
    finer = tree.base
    for merges in range(tree.merges + 1):
        labels = tree.lookup(merges)[tree.base]
        assert labels.max() == tree.count - merges
        assert np.array_equal(labels, measure.label(labels, connectivity=1))
        assert (np.count_nonzero(overlaps(finer, labels), axis=1) <= 1).all()
        finer = labels
    assert np.array_equal(finer, measure.label(np.isfinite(pixels), connectivity=1))


@given(small_images)
def test_the_graph_and_the_tree_are_well_formed(pixels):
    tree = hierarchy_of(pixels)
    lengths = dict(zip(map(tuple, tree.edges.tolist()), tree.lengths.tolist(), strict=True))
    assert lengths == boundary_lengths(tree.base)
    nodes = np.arange(len(tree.parents))
    children = np.bincount(tree.parents[tree.parents != nodes], minlength=len(nodes))
    assert children.tolist() == [0] * (tree.count + 1) + [2] * tree.merges
    assert (tree.parents >= nodes).all()
    assert (np.diff([0, *tree.heights, 1]) >= 0).all()
    assert (tree.merges_at(1), tree.merges_at(0)) == (0, tree.merges)


def test_detail_is_useful_over_its_range():
    tree = hierarchy_of(samples()["astronaut"].path)
    counts = [tree.count - tree.merges_at(detail) for detail in (0.1, 0.3, 0.5, 0.7, 0.9)]
    assert counts == sorted(set(counts))
    assert counts[0] <= 8
    assert 8 <= counts[2] <= 40
    assert 100 <= counts[4] <= 1000


@pytest.mark.parametrize("shape", [(1, 1), (1, 50), (50, 1), (40, 40), (40, 40, 3), (9, 9, 20)])
def test_a_flat_image_is_one_region(shape):
    assert (labels_of(np.full(shape, 7, np.uint8)) == 1).all()


@pytest.mark.parametrize("shape", [(1, 60), (8, 8), (64, 64), (700, 900)])
@pytest.mark.parametrize(
    "sides",
    [
        np.array([1000, 1010], np.uint16),
        np.array([[9, 9, 9, 9, 20], [9, 9, 9, 9, 200]], np.uint8),
        np.array([[100, 100, 100], [100, 100, 110]], np.uint8),
    ],
    ids=["16 bits", "fifth channel", "faint colour"],
)
def test_flat_halves_are_two_regions(sides, shape):
    truth = np.indices(shape)[1] * 2 // shape[1]
    assert_finds(sides[truth], truth, least=1)
    assert_finds(sides[truth.T], truth.T, least=1)


@pytest.mark.parametrize("noise", [0, 3, 10])
@pytest.mark.parametrize(
    "values", [[40, 200, 120, 220], [[128] * 3, [200, 30, 30], [30, 200, 30], [30, 30, 200]]]
)
def test_shapes_are_found_on_a_flat_or_noisy_ground(values, noise):
    y, x = np.mgrid[:200, :200]
    truth = np.zeros((200, 200), int)
    truth[np.hypot(y - 50, x - 50) < 30] = 1
    truth[120:160, 20:110] = 2
    truth[np.hypot(y - 60, x - 150) < 6] = 3
    pixels = np.random.default_rng(0).normal(np.array(values)[truth], noise)
    assert_finds(pixels.clip(0, 255).astype(np.uint8), truth)


def test_small_bright_objects_stay_in_a_large_field():
    y, x = np.mgrid[:1000, :1000]
    truth = measure.label(np.hypot(y % 100 - 50, x % 100 - 50) < 6)
    pixels = np.random.default_rng(0).normal(300 + 1200 * (truth > 0), 80)
    assert_finds(pixels.clip(0).astype(np.uint16), truth)


@pytest.mark.parametrize("shape", [(200, 200), (200, 200, 3)])
def test_noise_is_one_region(shape):
    assert labels_of(np.random.default_rng(0).integers(0, 256, shape, np.uint8)).max() == 1


def test_a_margin_that_is_not_valid_changes_nothing(photograph):
    pixels = photograph.astype(np.float32)
    padded = np.pad(pixels, ((3, 400), (701, 0), (0, 0)), constant_values=np.nan)
    assert np.array_equal(labels_of(padded), np.pad(labels_of(pixels), ((3, 400), (701, 0))))


def test_depth_changes_nothing(grey_photograph):
    deep = grey_photograph.astype(np.uint16) * 257
    assert np.array_equal(labels_of(deep), labels_of(grey_photograph))


def test_the_number_of_threads_changes_nothing(monkeypatch):
    trees = []
    for threads in (1, 5):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        trees.append(hierarchy_of(samples()["coffee"].path))
    for name in ("base", "edges", "parents", "heights"):
        assert np.array_equal(*(getattr(tree, name) for tree in trees))


def test_enlarged_photographs_give_much_the_same_regions(shared_data):
    coverings = []
    for path in sorted((shared_data / "bsds500" / "val").glob("*.jpg"))[::5]:
        small = PIL.Image.open(path)
        large = small.resize((4 * small.width, 4 * small.height), PIL.Image.Resampling.BICUBIC)
        ours, enlarged = (mshi.segment(np.array(image)).labels for image in (small, large))
        matches, areas = best_matches(enlarged[2::4, 2::4], ours)
        coverings.append(np.average(matches, weights=areas))
    assert np.mean(coverings) >= 0.75


def test_each_coin_is_a_region():
    labels = labels_of(samples()["coins"].path)
    round_ones = [r for r in measure.regionprops(labels) if r.area > 500 and r.eccentricity < 0.55]
    assert sum(region.solidity > 0.9 for region in round_ones) == 24


def test_a_large_photograph_has_tens_of_regions(shared_data):
    assert 10 <= labels_of(shared_data / "large" / "hato_6mp.jpg").max() < 100


def test_progress_rises_and_can_cancel(photograph):
    shares = []
    hierarchy_of(photograph, tick=shares.append)
    assert shares == sorted(shares)
    assert shares[0] < 0.1
    assert 0.9 < shares[-1] <= 1

    def cancel(_done):
        raise Cancelled

    with pytest.raises(Cancelled):
        hierarchy_of(photograph, tick=cancel)
