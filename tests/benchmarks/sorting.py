"""Time Otsu and k-means beside their peers, in one run. Needs the `benchmark` extra.

python tests/benchmarks/sorting.py [otsu] [large] [kmeans]
"""

import sys
import time
from functools import partial

import cv2
import numpy as np
from skimage import data, filters
from sklearn.cluster import KMeans
from speed import PHOTOGRAPHS, compare

import mshi_desktop as mshi

SEEDS = range(10)


def timed(work):
    start = time.perf_counter()
    return work(), 1000 * (time.perf_counter() - start)


def otsu():
    """Five classes, against scikit-image's threshold_multiotsu"""
    camera = data.camera()
    theirs = partial(filters.threshold_multiotsu, camera, 5)
    compare("camera", partial(mshi.otsu_thresholds, camera, 5), theirs, rounds=3)
    noise = np.random.default_rng(0).integers(0, 65536, (1024, 1024), np.uint16)
    ramp = np.arange(65536, dtype=np.uint16).reshape(256, 256)
    for name, pixels in {"noise": noise, "a ramp, full of ties": ramp}.items():
        for classes in (5, 8):
            times = [timed(partial(mshi.otsu_thresholds, pixels, classes))[1] for _ in range(7)]
            print(f"  {f'65,536 levels of {name}, {classes} classes':50}{np.median(times):6.1f} ms")


def large():
    """Two classes on 16 megapixels, against OpenCV's threshold"""
    tiled = np.tile(data.camera(), (8, 8))
    noise = np.random.default_rng(0).integers(0, 256, tiled.shape, np.uint8)
    images = {
        "camera, tiled": tiled,
        "camera, enlarged": cv2.resize(data.camera(), tiled.shape),
        "noise": noise,
        "camera, 16 bits": tiled.astype(np.uint16) * 256 + noise,
    }
    for name, pixels in images.items():
        # OpenCV cannot leave out the mask, so it is spared allocating one.
        theirs = partial(cv2.threshold, pixels, 0, 255, cv2.THRESH_OTSU, np.empty_like(pixels))
        compare(name, partial(mshi.otsu_thresholds, pixels), theirs, rounds=15)


def kmeans():
    """Eight colours on 512×512, against scikit-learn with one start: the median over ten seeds"""

    def ours(pixels, seed):
        return mshi.segment(pixels, "kmeans", classes=8, seed=seed).classes.ravel() - 1

    def theirs(pixels, seed, **stop):
        return KMeans(8, n_init=1, random_state=seed, **stop).fit(pixels.reshape(-1, 3)).labels_

    def error(pixels, classes):
        points = pixels.reshape(-1, 3)
        return sum(points[classes == n].var(axis=0).sum() * np.mean(classes == n) for n in range(8))

    others = {"coffee": data.coffee(), "cat": data.chelsea()}
    images = PHOTOGRAPHS | {name: cv2.resize(each, (512, 512)) for name, each in others.items()}
    for side in (ours, theirs):
        side(images["cat"], 0)
    for name, pixels in images.items():
        runs = [[timed(partial(side, pixels, seed)) for side in (ours, theirs)] for seed in SEEDS]
        mine, peer = np.median([[took for _, took in pair] for pair in runs], axis=0)
        errors = np.mean([[error(pixels, found) for found, _ in pair] for pair in runs], axis=0)
        excess = f"error {errors[0] / errors[1] - 1:+.2%}"
        print(f"  {name:42}{mine:8.1f} ms {peer:8.1f} ms {peer / mine:6.1f}×, {excess}")
        peer = np.median([timed(partial(theirs, pixels, seed, tol=0))[1] for seed in SEEDS])
        print(f"{'    if it too runs until nothing moves':56}{peer:8.1f} ms {peer / mine:6.1f}×")


if __name__ == "__main__":
    known = {each.__name__: each for each in (otsu, large, kmeans)}
    for wanted in sys.argv[1:] or known:
        print(known[wanted].__doc__)
        known[wanted]()
