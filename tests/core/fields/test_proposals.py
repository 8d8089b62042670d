import numpy as np
import pytest

import mshi_desktop as mshi


def test_a_proposal_holds_what_it_surrounds_and_may_touch_the_border(target):
    found = mshi.propose_regions(target)
    assert found.boxes.tolist() == [[60, 0, 20, 20], [10, 10, 40, 40]]
    np.testing.assert_array_equal(found.labels > 0, target != 40)
    assert len(mshi.propose_regions(target, least_area=401).boxes) == 1


def test_the_edge_of_the_valid_pixels_is_no_outline(target):
    pixels = np.pad(target.astype(float), 9, constant_values=np.nan)
    pixels[50:60, 70:80] = np.nan
    assert mshi.propose_regions(pixels).boxes.tolist() == [[69, 9, 20, 20], [19, 19, 40, 40]]


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (30, 30, 3)])
def test_a_flat_image_has_none(shape):
    assert mshi.propose_regions(np.zeros(shape, np.uint8)).boxes.shape == (0, 4)


def test_other_methods_and_late_settings_are_refused(target):
    with pytest.raises(mshi.MshiError, match="Otsu makes no proposals"):
        mshi.propose_regions(target, "otsu")
    with pytest.raises(mshi.MshiError, match="margin cannot be set"):
        mshi.propose_regions(mshi.segment(target, "random-cluster"), margin=3)
