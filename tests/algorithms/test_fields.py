import numpy as np
import pytest
from scipy import ndimage

from mshi_desktop.algorithms import fields
from mshi_desktop.algorithms.fields import annealing, network


def lattice(shape, top, holes=0.0):
    rng = np.random.default_rng(0)
    valid = rng.random(shape[:2]) >= holes
    return rng.integers(0, top, shape, np.uint16) * valid[..., np.newaxis], valid


def gaps_of(levels, valid):
    """Return the gaps to the right and below, with NaN where there is no edge."""
    values = np.where(valid[..., np.newaxis], levels, np.nan)
    return [np.linalg.norm(np.diff(values, axis=axis), axis=2) for axis in (1, 0)]


def plain_clusters(levels, valid, margin):
    """Label a picture of twice the size, which has a pixel for each edge."""
    wide = np.zeros(2 * np.array(valid.shape) - 1, bool)
    wide[::2, ::2] = valid
    wide[::2, 1::2], wide[1::2, ::2] = (gaps < margin for gaps in gaps_of(levels, valid))
    return ndimage.label(wide)[0][::2, ::2]


@pytest.mark.parametrize("shape", [(30, 40, 1), (25, 20, 3), (1, 30, 1)])
def test_clusters_and_their_curve_are_those_of_plain_labelling(shape):
    levels, valid = lattice(shape, 20, holes=0.1)
    found = fields.percolate(levels, valid)
    gaps = np.concatenate([each[np.isfinite(each)] for each in gaps_of(levels, valid)])
    for margin, share in enumerate(found.open_shares):
        expected = plain_clusters(levels, valid, margin)
        closed = fields.closed_edges(levels, valid, margin)
        np.testing.assert_array_equal(fields.clusters(closed, valid), expected)
        assert share == (gaps < margin).mean()
        assert found.largest_shares[margin] == np.bincount(expected[valid]).max() / valid.sum()
    critical = fields.critical_margin(levels, valid)
    assert found.open_shares[critical - 1] < 0.5 <= found.open_shares[critical]
    assert found.open_shares[-1] == 1


def test_the_largest_cluster_takes_off_where_half_the_edges_are_open():
    chances, valid = np.random.default_rng(0).random((2, 400, 400)), np.ones((400, 400), bool)
    shares = np.arange(0.40, 0.605, 0.01)
    clusters = (fields.clusters(chances >= share, valid) for share in shares)
    largest = np.array([np.bincount(each.ravel()).max() for each in clusters]) / valid.size
    assert largest[shares < 0.465].max() < 0.05
    assert largest[shares > 0.535].min() > 0.7
    assert shares[np.diff(largest).argmax()] + 0.005 == pytest.approx(0.5, abs=0.016)


def test_that_holds_roughly_for_the_edges_between_random_values():
    found = fields.percolate(*lattice((300, 300, 1), 256))
    assert found.largest_shares[found.open_shares < 0.42].max() < 0.05
    assert found.largest_shares[found.open_shares > 0.58].min() > 0.7


def field_of(levels, valid, scale, cost=2.0):
    bounds = np.array([[0], [65535]]).repeat(levels.shape[2], axis=1)
    return fields.Field(levels, valid, bounds, np.ones(levels.shape[2]), scale, cost)


def test_the_energy_is_geman_and_gemans():
    observed, valid = lattice((20, 30, 2), 40, holes=0.1)
    levels = observed // 2
    gaps = np.concatenate([each[np.isfinite(each)] for each in gaps_of(levels, valid)])
    data = np.square(levels - observed.astype(float)).sum() / (2 * 5**2)
    edges = np.minimum(0.5 / 5**2 * gaps**2, 2).sum()
    found = field_of(observed, valid, 5).energy(levels)
    assert found == pytest.approx(((data + edges) / valid.sum(), (gaps >= 10).mean()))


@pytest.mark.parametrize("beta", [1, 16])
def test_lone_pixels_settle_in_boltzmanns_distribution(beta):
    valid = np.indices((120, 120)).sum(axis=0) % 2 == 0
    levels = observed = np.full((120, 120, 1), 3000, np.uint16)
    for index in range(25):
        levels = field_of(observed, valid, 200).annealed(levels, beta, index, 0)
    assert levels[valid].std() == pytest.approx(200 / beta**0.5, rel=0.05)
    assert levels[valid].mean() == pytest.approx(3000, abs=10)


def test_tiles_leave_no_seams(monkeypatch):
    levels, valid = lattice((70, 150, 2), 50, holes=0.02)
    field = field_of(levels, valid, 12)
    trained = fields.trained(levels, valid, 3, np.array([8, 8]), 1)

    def both():
        swept = fields.swept(trained, levels, valid, field.bounds)
        return np.array([field.annealed(levels, 2, 1, 0), swept], int)

    whole = both()
    monkeypatch.setattr(annealing, "VALUES_A_TILE", 1)
    monkeypatch.setattr(network, "INPUTS_A_TILE", 3000)
    annealed, swept = abs(both() - whole)
    assert annealed.max() == 0
    assert swept.max() <= 1  # The order of a sum of floats may differ.
    assert swept.mean() < 0.001


@pytest.mark.parametrize("clusters", [2, 3, 4])
def test_the_window_solves_the_published_equation(clusters):
    m = fields.critical_window(clusters) - 1
    assert m**2 / (m**2 + 2 * m * (clusters - 1) ** 2) == 0.5
