from itertools import pairwise

import numpy as np
import pytest
from skimage import measure

import mshi_desktop as mshi

THRESHOLDS = (0.9, 0.1, 0.05, 0.01, 0.005, 0.001, 0.0001)
PASSES = {
    "entropy-change": [1, 2, 3, 6, 6, 21, 45],
    "ned": [8, 60, 89, 167, 202, 308, None],
    "absolute-difference": [6, 59, 87, 167, 202, 297, None],
}


def test_pass_counts_on_the_classic_astronaut(shared_data):
    path = shared_data / "classic" / "astronaut.png"
    steps = mshi.segment(
        path, spatial_radius=12, range_radius=15, stop_threshold=0, max_passes=400
    ).steps
    for rule, expected in PASSES.items():
        met = [
            next((s.index for s in steps[1:] if s.quantities[rule] <= t), None) for t in THRESHOLDS
        ]
        assert met == expected
    assert (steps[0].entropy, steps[-1].entropy) == pytest.approx((7.45, 6.76), abs=0.006)

    rising = mshi.segment(path, spatial_radius=4, range_radius=12, max_passes=1).steps
    assert [step.entropy for step in rising] == pytest.approx([7.454, 7.470], abs=0.001)


def test_each_step_is_the_filter_of_the_last_and_records_all_three_rules(grey_photograph):
    steps = mshi.segment(grey_photograph, spatial_radius=4, range_radius=12).steps
    np.testing.assert_array_equal(steps[0].pixels, grey_photograph)
    assert len(steps) > 3
    for before, after in pairwise(steps):
        a, b = after.pixels, before.pixels
        np.testing.assert_array_equal(a, mshi.mean_shift_filter(b, 4, 12))
        assert after.quantities == pytest.approx(
            {
                "entropy": mshi.entropy(a),
                "ned": mshi.natural_entropy_distance(a, b),
                "absolute-difference": mshi.entropy(abs(a.astype(int) - b)),
                "entropy-change": abs(mshi.entropy(a) - mshi.entropy(b)),
            }
        )


@pytest.mark.parametrize(
    ("rule", "threshold"), [("ned", 0.9), ("absolute-difference", 0.75), ("entropy-change", 0.0175)]
)
def test_stops_at_the_first_pass_that_meets_the_rule(photograph, rule, threshold):
    result = mshi.segment(photograph, stop_rule=rule)
    *earlier, last = (step.quantities[rule] for step in result.steps[1:])
    assert result.used.method.stop_threshold == threshold
    assert last <= threshold < min(earlier, default=np.inf)
    assert result.ending.reason == "converged"
    assert f"≤ {threshold}" in result.ending.message


def test_says_when_the_limit_ended_it(photograph):
    result = mshi.segment(photograph, stop_threshold=0, max_passes=2)
    assert (len(result.steps), result.ending.reason) == (3, "limit")
    assert "limit of 2 passes" in result.ending.message


def test_the_published_preset_gives_the_flat_zones_of_the_stored_values(photograph):
    result = mshi.segment(photograph, preset="published", range_radius=16)
    np.testing.assert_array_equal(result.steps[1].pixels, mshi.mean_shift_filter(photograph, 6, 16))
    zones = measure.label(result.steps[-1].pixels @ [1 << 16, 1 << 8, 1] + 1, connectivity=1)
    pairs = np.unique(np.column_stack([zones.ravel(), result.labels.ravel()]), axis=0)
    assert len(pairs) == zones.max() == result.labels.max()
