"""A noisy image of flat shapes, whose truth is known."""

import numpy as np

COLOURS = np.array([[90, 100, 110], [200, 150, 70], [30, 40, 60], [150, 190, 180], [220, 210, 230]])


def flat_shapes(channels=1, noise=10, seed=0):
    """Return the labels (0 for the ground), the clean uint8 image and the noisy one."""
    row, column = np.mgrid[:120, :160]
    labels = np.zeros(row.shape, int)
    labels[12:52, 14:64] = 1
    labels[np.hypot(row - 36, column - 116) < 24] = 2
    labels[(row < 108) & (abs(column - 44) < row - 70)] = 3
    labels[np.hypot((row - 92) * 1.7, column - 120) < 28] = 4
    clean = np.tile(COLOURS, 2)[:, :channels][labels].squeeze()
    noisy = clean + np.random.default_rng(seed).normal(0, noise, clean.shape)
    return labels, clean.astype(np.uint8), np.rint(noisy).clip(0, 255).astype(np.uint8)


def psnr(a, b):
    return 10 * np.log10(255**2 / np.mean((a.astype(float) - b) ** 2))


def best_jaccard(labels, mask):
    """Return the overlap of the mask with the label that fits it best."""
    shared = np.bincount(labels[mask], minlength=labels.max() + 1)
    return (shared / (np.bincount(labels.ravel()) + mask.sum() - shared)).max()
