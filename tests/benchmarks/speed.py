"""Time the engine beside its peers, in one run. Needs the `benchmark` extra.

python tests/benchmarks/speed.py [filter] [depth] [regions] [edison] [graph] [objects]

EDISON needs numpy 1, so it runs in the interpreter that EDISON_PYTHON names.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage
from skimage import data, feature, filters, segmentation

import mshi_desktop as mshi
from mshi_desktop.assets import samples

ROUNDS = 7
PHOTOGRAPHS = {"astronaut": data.astronaut(), "histology": data.immunohistochemistry()}
MORE_PHOTOGRAPHS = {
    "coffee": cv2.resize(data.coffee(), (512, 512)),
    "cat": cv2.resize(data.chelsea(), (512, 512)),
}
EDISON = """
import sys, timeit, numpy, pymeanshift
images = dict(numpy.load(sys.argv[1]))
segment = lambda pixels, level: pymeanshift.segment(pixels, 8, 8, 20, level)[2]
# As published, the "high" level reads a threshold that nothing sets, and can be the slowest.
trial = images["astronaut"][:200, :200].copy()
fastest = min((1, 2), key=lambda level: timeit.timeit(lambda: segment(trial, level), number=1))
for name in sys.stdin:
    print(segment(images[name.strip()], fastest))
"""


def compare(name, ours, theirs, rounds=ROUNDS):
    """Print both median times, and the ratio with its spread. The two take turns."""
    times = np.empty((rounds + 1, 2))
    for round_, side in np.ndindex(times.shape):
        start = time.perf_counter()
        (ours, theirs)[side]()
        times[round_, side] = 1000 * (time.perf_counter() - start)
    times = times[1:]  # The first round loads the kernels.
    (mine, peer), ratios = np.median(times, axis=0), times[:, 1] / times[:, 0]
    spread = f"{ratios.min():.1f} to {ratios.max():.1f}"
    print(
        f"  {name:42}{mine:8.1f} ms {peer:8.1f} ms {np.median(ratios):6.1f}× ({spread})", flush=True
    )


def labels_of(pixels, **settings):
    return mshi.segment(pixels, **settings).labels


def run_sections(*sections):
    """Run the sections that the command line names, or all of them."""
    known = {each.__name__.strip("_"): each for each in sections}
    for wanted in sys.argv[1:] or known:
        print(known[wanted].__doc__, flush=True)
        known[wanted]()


def against_opencv(name, pixels, radii, rounds):
    steps = (cv2.TERM_CRITERIA_MAX_ITER | cv2.TERM_CRITERIA_EPS, 100, 0)
    compare(
        f"{name}, radii {radii}",
        partial(mshi.mean_shift_filter, pixels, *radii),
        partial(cv2.pyrMeanShiftFiltering, pixels, *radii, maxLevel=0, termcrit=steps),
        rounds,
    )


def filter_():
    """One pass, against OpenCV's pyrMeanShiftFiltering"""
    for name, pixels in PHOTOGRAPHS.items():
        for radii in ((4, 12), (8, 16), (12, 15)):
            against_opencv(name, pixels, radii, rounds=5)


def depth():
    """One pass on 8-bit colour, radii 8 and 16, against our own on deeper data"""
    rng = np.random.default_rng(0)
    for name, pixels in PHOTOGRAPHS.items():
        deep = pixels.astype(np.uint16) * 256 + rng.integers(0, 256, pixels.shape, np.uint16)
        six = np.dstack([pixels, np.roll(pixels, (1, 1), (0, 1))])
        plain = partial(mshi.mean_shift_filter, pixels, 8, 16)
        compare(
            f"{name}, 16 bits, radius 4096", plain, partial(mshi.mean_shift_filter, deep, 8, 4096)
        )
        compare(
            f"{name}, 6 channels, radius 16·√2",
            plain,
            partial(mshi.mean_shift_filter, six, 8, 16 * 2**0.5),
        )


def regions():
    """From array to labels with the defaults, against scikit-image's felzenszwalb"""
    for name, pixels in (PHOTOGRAPHS | MORE_PHOTOGRAPHS).items():
        compare(
            name,
            partial(labels_of, pixels),
            partial(segmentation.felzenszwalb, pixels),
        )


def edison():
    """From array to labels, against EDISON at its fastest with radii 8 and 8 and at least 20 px"""
    if "EDISON_PYTHON" not in os.environ:
        print("  Skipped: EDISON_PYTHON is not set. See docs/performance.md.")
        return
    alike = {"spatial_radius": 8, "range_radius": 8, "min_size": 20}
    variants = {"defaults": {}, "its settings": alike, "one pass": alike | {"max_passes": 1}}
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "images.npz"), **PHOTOGRAPHS)
        command = [os.environ["EDISON_PYTHON"], "-u", "-c", EDISON, path]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes) as peer:

            def theirs(name):
                print(name, file=peer.stdin, flush=True)
                return int(peer.stdout.readline())

            for name, pixels in PHOTOGRAPHS.items():
                for title, settings in variants.items():
                    ours = partial(labels_of, pixels, **settings)
                    compare(f"{name}, {title}", ours, partial(theirs, name), rounds=3)


def graph():
    """The region adjacency graph of the flat zones, against Higra, given its pixel graph"""
    try:
        import higra
    except ModuleNotFoundError:
        print("  Skipped: Higra is not installed. See docs/performance.md.")
        return
    for name, pixels in PHOTOGRAPHS.items():
        labels = mshi.segment(pixels, preset="published").labels
        grid = higra.get_4_adjacency_graph(labels.shape)
        compare(
            f"{name}, {labels.max():,} regions",
            partial(mshi.region_graph, labels),
            partial(higra.make_region_adjacency_graph_from_labelisation, grid, labels),
        )


def objects():
    """Find objects, against scikit-image's Otsu threshold and watershed"""

    def recipe(pixels):
        smooth = filters.gaussian(pixels)
        mask = smooth > filters.threshold_otsu(smooth)
        depths = ndimage.distance_transform_edt(mask)
        markers = np.zeros(mask.shape, int)
        peaks = feature.peak_local_max(depths, min_distance=7)
        markers[tuple(peaks.T)] = np.arange(1, len(peaks) + 1)
        return segmentation.watershed(-depths, markers, mask=mask)

    nuclei = mshi.read_image(samples()["nuclei"].path).pixels[..., 0].copy()
    for name, pixels in {
        "coins": data.coins(),
        "nuclei": nuclei,
        "nuclei, 4 megapixels": np.tile(nuclei, (4, 4)),
    }.items():
        compare(name, partial(mshi.find_objects, pixels), partial(recipe, pixels))


if __name__ == "__main__":
    run_sections(filter_, depth, regions, edison, graph, objects)
