import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import f1_score, jaccard_score, rand_score

import mshi_desktop as mshi
from mshi_desktop.core.comparing.judge import Judge
from mshi_desktop.core.levels.working import WHOLE
from mshi_desktop.drawing.plots.comparison import name_of, settings_of
from mshi_desktop.methods import recipe_for


def bits(values):
    return entropy(np.unique(values, return_counts=True)[1], base=2)


def slow_region_entropy(pixels, labels):
    pixels, inside = np.atleast_3d(pixels), labels > 0
    return (
        sum(
            np.mean([bits(values) for values in pixels[labels == label].T])
            * (labels == label).sum()
            for label in np.unique(labels[inside])
        )
        / inside.sum()
    )


@pytest.mark.parametrize("method", ["mshi", "otsu", "kmeans", "threshold"])
def test_scores_equal_their_definitions(photograph, method):
    found = Judge(mshi.Image.from_array(photograph)).run(recipe_for(method))
    result = mshi.segment(photograph, method)
    labels, picture = result.labels, found.picture(WHOLE)
    assert (found.labels == labels).all()
    if method == "mshi":
        assert abs(picture[labels == 2] - photograph[labels == 2].mean(axis=0)).max() <= 0.5
    else:
        assert (picture == result.steps[-1].pixels).all()
    assert found.scores["regions"] == len(np.unique(labels))
    assert found.scores["image_entropy"] == pytest.approx(mshi.entropy(picture))
    assert found.scores["ned"] == pytest.approx(mshi.natural_entropy_distance(picture, photograph))
    assert found.scores["layout_entropy"] == pytest.approx(bits(labels))
    assert found.scores["region_entropy"] == pytest.approx(slow_region_entropy(photograph, labels))


def test_the_merge_tree_ends_at_the_images_own_entropy(grey_photograph):
    found = Judge(mshi.Image.from_array(grey_photograph)).run(recipe_for())
    layout, region = found.tree
    assert (np.diff(layout) < 0).all()
    assert (np.diff(region) >= 0).all()
    assert (layout[-1], region[-1]) == pytest.approx((0, bits(grey_photograph)))
    assert region[0] == pytest.approx(slow_region_entropy(grey_photograph, found.result.cut(1)))


def test_a_new_detail_equals_a_fresh_run(photograph):
    judge, finer = Judge(mshi.Image.from_array(photograph)), recipe_for(detail=0.8)
    first = judge.run(recipe_for())
    again, fresh = judge.run(finer, earlier=first), judge.run(finer)
    assert again.result.history is first.result.history
    assert {**again.scores, "time": 0} == {**fresh.scores, "time": 0}


def test_scores_against_a_reference(target):
    judge, mask = Judge(mshi.Image.from_array(target)), np.zeros(target.shape, np.int32)
    mask[8:50, 10:50] = 1
    found = judge.against(judge.run(recipe_for("otsu")), mask)
    bright = (target > 40).ravel()
    assert found.scores["dice"] == pytest.approx(f1_score(mask.ravel(), bright))
    assert found.scores["jaccard"] == pytest.approx(jaccard_score(mask.ravel(), bright))
    assert found.scores["rand"] == pytest.approx(rand_score(mask.ravel(), found.labels.ravel()))
    assert "dice" not in judge.against(judge.run(recipe_for("otsu")), mask + 1).scores


@pytest.mark.parametrize("kind", ["flat", "16-bit", "float with holes"])
def test_odd_images_are_scored_on_their_valid_pixels(grey_photograph, kind):
    pixels = {
        "flat": np.full((20, 30), 7, np.uint8),
        "16-bit": grey_photograph.astype(np.uint16) * 13 + 900,
        "float with holes": np.where(grey_photograph > 200, np.nan, grey_photograph / 255),
    }[kind]
    judge = Judge(mshi.Image.from_array(pixels), area=(0, 0, 25, 100))
    original = judge.original().scores
    assert (original["ned"], original["region_entropy"]) == (0, 0)
    assert original["image_entropy"] == pytest.approx(bits(pixels[judge.valid]))
    for method in ("mshi", "otsu", "kmeans"):
        found = judge.run(recipe_for(method))
        assert ((found.labels > 0) == judge.valid).all()
        assert found.scores["image_entropy"] <= original["image_entropy"]


def test_names_tell_rivals_apart():
    first, second = (recipe_for(spatial_radius=4, detail=detail) for detail in (0.5, 0.8))
    assert name_of(first, [recipe_for("otsu")]) == "MSHi"
    assert name_of(second, [first]) == "MSHi, detail 0.8"
    assert settings_of(first) == "spatial radius 4"
