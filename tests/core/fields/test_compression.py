import numpy as np
import pytest
from skimage.metrics import peak_signal_noise_ratio

import mshi_desktop as mshi


@pytest.mark.parametrize(("k", "share"), [(1, 3 / 4), (2, 5 / 9), (4, 9 / 25)])
def test_the_last_row_and_column_of_each_tile_are_kept(k, share, photograph):
    pixels = photograph[:120, :120]
    found = mshi.compress(pixels, k)
    row, column = np.indices((120, 120)) % (k + 1)
    np.testing.assert_array_equal(found.kept, (row == k) | (column == k))
    assert found.share == share
    assert found.psnr == pytest.approx(peak_signal_noise_ratio(pixels, found.pixels))
    np.testing.assert_array_equal(pixels + found.error, found.pixels)


def test_a_dropped_pixel_is_the_mean_of_two_interpolations():
    pixels = np.random.default_rng(0).random((11, 14))
    found = mshi.compress(pixels, 3)
    rows, columns = [3, 7, 10], [3, 7, 11, 13]
    across = np.array([np.interp(range(14), columns, line[columns]) for line in pixels])
    down = np.array([np.interp(range(11), rows, line[rows]) for line in pixels.T]).T
    np.testing.assert_allclose(found.pixels, np.where(found.kept, pixels, (across + down) / 2))


def test_nothing_is_rebuilt_from_dropped_or_invalid_pixels():
    rng = np.random.default_rng(0)
    pixels = np.where(rng.random((40, 40)) < 0.4, np.nan, rng.random((40, 40)))
    found = mshi.compress(pixels)
    again = mshi.compress(np.where(found.kept, pixels, pixels + 9))
    np.testing.assert_array_equal(again.pixels, found.pixels)
    np.testing.assert_array_equal(np.isnan(found.pixels), np.isnan(pixels))
    assert np.isfinite([found.psnr, found.error.sum()]).all()


@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (5, 5, 3)])
def test_a_flat_image_loses_nothing(shape):
    assert mshi.compress(np.full(shape, 9, np.uint16), 10**30).psnr == np.inf


@pytest.mark.parametrize("k", [0, 1.5, "2"])
def test_a_bad_tile_is_refused(k, target):
    with pytest.raises(mshi.MshiError, match="k must be a whole number from 1"):
        mshi.compress(target, k)
