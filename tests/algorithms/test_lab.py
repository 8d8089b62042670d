import numpy as np
from skimage.color import rgb2lab

from mshi_desktop import algorithms
from mshi_desktop.core.levels.spaces import LAB_ORIGINS, LAB_SPAN

CUBE = np.stack(np.meshgrid(*[np.arange(0, 256, 5)] * 3), axis=-1).reshape(52, -1, 3).astype("u2")
STEPS = np.full(3, 0.01)


def test_agrees_with_scikit_image_and_fits_the_grid():
    lab = algorithms.srgb_to_lab(CUBE, 255, LAB_ORIGINS, STEPS) * STEPS
    np.testing.assert_allclose(lab + LAB_ORIGINS, rgb2lab(CUBE / 255), atol=0.02)
    assert lab.max() < LAB_SPAN


def test_comes_back_to_the_same_colours():
    levels = algorithms.srgb_to_lab(CUBE, 255, LAB_ORIGINS, STEPS)
    np.testing.assert_allclose(
        algorithms.lab_to_srgb(levels, LAB_ORIGINS, STEPS) * 255, CUBE, atol=0.5
    )
