"""Time and score the research methods. Needs the `benchmark` extra.

python -m tests.benchmarks.research peer FOLDER     improved mean shift beside scikit-learn's
python -m tests.benchmarks.research times FOLDER    each method on a folder of JPEG photographs
python -m tests.benchmarks.research stopping        the longest wait between two chances to stop
python -m tests.benchmarks.research entropy | denoising | windows | compression
"""

import math
import sys
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import ndimage
from sklearn.cluster import MeanShift

import mshi_desktop as mshi
from mshi_desktop.assets import samples
from tests.reference.shapes import best_jaccard, flat_shapes, psnr

BERKELEY = Path(__file__).parents[3] / "shared" / "data" / "bsds500"
METHODS = ("improved-mean-shift", "random-cluster", "belief-network")


def timed(work, *arguments, **keywords):
    start = time.perf_counter()
    return work(*arguments, **keywords), time.perf_counter() - start


def sample(name):
    return mshi.read_image(samples()[name].path).pixels


def peer(folder, first="0", count="3"):
    """Both give every pixel a class, with the same radius."""
    mshi.segment(sample("coffee")[:64], METHODS[0])
    for path in sorted(Path(folder).glob("*.jpg"))[int(first) :][: int(count)]:
        pixels = mshi.read_image(path).pixels
        result, ours = timed(mshi.segment, pixels, METHODS[0])
        classes, painting = timed(getattr, result, "classes")
        ours += painting
        model = MeanShift(bandwidth=result.used.method.radius, bin_seeding=True)
        theirs = timed(model.fit, pixels.reshape(-1, 3).astype(float))[1]
        print(
            f"{path.name}: {ours:.3f} s for {classes.max()} classes, against {theirs:.1f} s "
            f"for {len(model.cluster_centers_)}: {theirs / ours:.0f}×",
            flush=True,
        )


def times(folder, every="1"):
    paths = sorted(Path(folder).glob("*.jpg"))[:: int(every)]
    for method in METHODS:
        work = lambda path: mshi.segment(path, method).labels  # noqa: B023, E731
        seconds = [timed(work, path)[1] for path in (paths[0], *paths)][1:]
        print(f"{method}: median {np.median(seconds):.2f} s, longest {max(seconds):.2f} s")


def stopping(rows="4000", columns="6000", channels="3"):
    """Through the first two steps, on a noisy mosaic of a photograph."""
    tile = np.tile(sample("astronaut"), (1, 1, 200))[: int(rows), : int(columns), : int(channels)]
    tile = tile // 2 + np.random.default_rng(0).integers(0, 16, tile.shape, np.uint8)
    more = ((0, int(rows) - tile.shape[0]), (0, int(columns) - tile.shape[1]), (0, 0))
    image = mshi.Image.from_array(np.pad(tile, more, "wrap"))
    for method in METHODS:
        mshi.segment(tile[:32, :32], method)
        ticks = []
        mshi.segment(
            image,
            method,
            progress=lambda stage, _, ticks=ticks: ticks.append((time.perf_counter(), stage)),
            cancel=lambda ticks=ticks: bool(ticks) and ticks[-1][1].endswith((" 3", "Merging")),
        )
        waits = {}
        for (start, stage), (end, _) in pairwise(ticks):
            waits[stage] = max(waits.get(stage, 0), round(1000 * (end - start)))
        print(f"{method}: {waits} ms, of {ticks[-1][0] - ticks[0][0]:.1f} s", flush=True)


def entropy():
    rng = np.random.default_rng(0)
    mshi.graph_entropy(rng.random((9, 4)), "tree")
    for d in (1, 2, 3):
        alpha = 1 - min(1, d / 2) / d
        normal = d / 2 * (math.log(2 * math.pi) + math.log(alpha) / (alpha - 1))
        for name, truth in (("standard_normal", normal), ("random", 0)):
            points = getattr(rng, name)((20_000, d))
            for graph in ("neighbours", "tree"):
                found, seconds = timed(mshi.graph_entropy, points, graph)
                print(f"{d} {name} {graph}: off by {found - truth:+.3f} in {seconds:.3f} s")


def noisy(name):
    clean = sample(name)
    noise = np.random.default_rng(0).normal(0, 10, clean.shape)
    return None, clean, np.rint(clean + noise).clip(0, 255).astype(np.uint8)


def denoising():
    images = {f"shapes, {count} channels": flat_shapes(count) for count in (1, 3, 6)}
    for name, (truth, clean, pixels) in (images | {"camera": noisy("camera")}).items():
        median = ndimage.median_filter(pixels, 3, axes=(0, 1))
        print(f"{name}: {psnr(pixels, clean):.1f} dB, 3×3 median {psnr(median, clean):.1f}")
        for method, settings in ((METHODS[1], {}), (METHODS[2], {}), (METHODS[2], {"epochs": 0})):
            result = mshi.segment(pixels, method, **settings)
            told = f"  {method} {settings}: {psnr(result.steps[-1].pixels, clean):.1f} dB"
            for labels in (result.labels, mshi.propose_regions(result).labels):
                if truth is not None:
                    told += f", {min(best_jaccard(labels, truth == n) for n in range(1, 5)):.3f}"
            print(told)


def windows():
    for name, (_, clean, pixels) in (("shapes", flat_shapes()), ("camera", noisy("camera"))):
        for side in (1, 2, 3, 5, 7, 9):
            steps = mshi.segment(pixels, METHODS[2], window=side).steps
            print(name, side, [f"{psnr(step.pixels, clean):.1f}" for step in steps])


def compression():
    for name in samples():
        found = [mshi.compress(sample(name), k) for k in (1, 2, 4, 8)]
        print(name, *(f"{each.share:.1%} {each.psnr:.1f} dB" for each in found), sep="  ")


if __name__ == "__main__":
    if sys.argv[1:]:
        globals()[sys.argv[1]](*sys.argv[2:])
    else:
        peer(BERKELEY / "val", count=1)
        times(BERKELEY / "val", every=5)
