import numpy as np
import pytest
from skimage.metrics import variation_of_information
from sklearn.metrics import rand_score

from mshi_desktop.algorithms import sorting
from mshi_desktop.errors import MshiError
from tests.reference import sorting as reference

RENUMBERINGS = {
    "as they are": lambda labels: labels,
    "far apart": lambda labels: labels.astype(np.uint32) * 100_000,
    "huge and negative": lambda labels: (labels - 3) * 2**50,
    "fractions": lambda labels: labels / 7,
}


@pytest.mark.parametrize("name", RENUMBERINGS)
def test_scores_equal_independent_ones_whatever_the_labels_are(name):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 30, (10, 10)).repeat(3, axis=0).repeat(4, axis=1)
    truth = rng.integers(0, 6, (6, 8)).repeat(5, axis=0).repeat(5, axis=1)
    valid = rng.random(labels.shape) < 0.9
    ours, theirs = labels[valid], truth[valid]
    jaccards = reference.jaccards(ours, theirs)
    renumbered = RENUMBERINGS[name](labels), RENUMBERINGS[name](truth)
    assert sorting.agreement(*renumbered, valid) == pytest.approx(
        (
            np.mean([jaccards[theirs == label].max() for label in theirs]),
            rand_score(theirs, ours),
            variation_of_information(ours, theirs).sum(),
        )
    )
    differences = sorting.disagreement(*renumbered, valid)
    np.testing.assert_allclose(differences[valid], 1 - jaccards, rtol=1e-6)
    assert not differences[~valid].any()


@pytest.mark.parametrize("counted", [0, 1, 90_000])
def test_a_labelling_agrees_with_itself(counted):
    labels = np.arange(90_000).reshape(300, 300)
    valid = labels < counted
    assert sorting.agreement(labels, labels[::-1], valid) == pytest.approx((1, 1, 0))
    assert not sorting.disagreement(labels, labels[::-1], valid).any()


def test_masks_overlap_on_their_valid_pixels():
    mask, truth, valid = np.array([[[1, 1, 1, 0, 1]], [[0, 1, 1, 1, 0]], [[1, 1, 1, 1, 0]]], bool)
    assert sorting.overlap(mask, truth, valid) == (2 / 3, 1 / 2)
    assert sorting.overlap(~valid, ~valid, valid) == (1, 1)


def test_the_best_match_is_the_labels_more_than_half_inside():
    labels = np.int32([[0, 1, 1, 1, 2, 2, 4, 4, 4]])
    truth = np.array([[1, 1, 1, 0, 1, 0, 1, 0, 0]], bool)
    valid = np.array([[0, 1, 1, 1, 1, 1, 1, 0, 0]], bool)
    assert sorting.best_match(labels, truth, valid).tolist() == [False, True, False, False, True]


@pytest.mark.parametrize("score", ["agreement", "disagreement", "overlap", "best_match"])
def test_a_reference_of_another_size_is_named(score):
    ours = np.ones((2, 3), bool)
    with pytest.raises(MshiError, match="reference is 2 × 3 pixels, but the image is 3 × 2"):
        getattr(sorting, score)(ours, ours.T, ours)
