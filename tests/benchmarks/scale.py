"""Time long runs and large images, and measure their memory. Needs Linux and 6 GB.

python tests/benchmarks/scale.py [inputs] [passes] [sizes] [kinds] [hundred] [budget] [stop]
                                 [stop_hundred] [start]
"""

import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from skimage import data
from speed import MORE_PHOTOGRAPHS, PHOTOGRAPHS, against_opencv, labels_of, run_sections

import mshi_desktop as mshi
from mshi_desktop.core.history import History
from mshi_desktop.core.objects.finding import FindSettings, find
from mshi_desktop.core.run import run
from mshi_desktop.errors import Cancelled
from mshi_desktop.hooks import Hooks, no_tick
from mshi_desktop.methods import METHODS, recipe_for

SMALL, LARGE, HUGE = (1265, 1897), (4000, 6000), (10_000, 10_000)
FIRST_START = """
import time
start = time.perf_counter()
import mshi_desktop as mshi
from mshi_desktop.assets import samples
mshi.segment(samples()["astronaut"].path).labels
print(time.perf_counter() - start)
"""


def photographs(rows, columns):
    """Four photographs, mirrored again and again, so that every size is as busy."""
    a, b, c, d = (PHOTOGRAPHS | MORE_PHOTOGRAPHS).values()
    four = np.vstack([np.hstack([a, b]), np.hstack([c, d])])
    padding = (0, max(0, rows - 1024)), (0, max(0, columns - 1024)), (0, 0)
    return np.ascontiguousarray(np.pad(four, padding, "symmetric")[:rows, :columns])


def noise(rows, columns, channels=3):
    return np.random.default_rng(0).integers(0, 256, (rows, columns, channels), np.uint8)


def gradient(rows, columns):
    ramps = np.meshgrid(np.linspace(0, 255, columns), np.linspace(0, 255, rows))
    return np.dstack([*ramps, sum(ramps) / 2]).astype(np.uint8)


def thirteen_channels(rows, columns):
    mixture = np.random.default_rng(0).integers(0, 40, (3, 13), np.uint16)
    return photographs(rows, columns) @ mixture + noise(rows, columns, 13)


KINDS = {
    "colour": photographs,
    "grey": lambda *shape: photographs(*shape)[..., 1].copy(),
    "16-bit colour": lambda *shape: photographs(*shape) * np.uint16(256) + noise(*shape),
    "13 channels": thirteen_channels,
    "flat": lambda *shape: np.full((*shape, 3), 90, np.uint8),
    "gradient": gradient,
    "noise": noise,
}


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def spread_of(values, form):
    return f"{np.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def afresh(work, *arguments):
    """Run in a new process, so that the peak memory is that of this work alone."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        return process.submit(work, *arguments).result()


def peak_gigabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def cost(kind, shape, rounds):
    """Return the nanoseconds a pixel of each round, the count of passes, and the peak memory."""
    labels_of(KINDS[kind](300, 300))
    pixels, times = KINDS[kind](*shape), []
    for _ in range(rounds):
        start = time.perf_counter()
        result = mshi.segment(pixels)
        size, count = result.labels.size, result.last
        times.append((time.perf_counter() - start) * 1e9 / size)
        del result
    return times, count, peak_gigabytes()


def report(kind, shape, rounds):
    times, count, peak = afresh(cost, kind, shape, rounds)
    size = np.prod(shape)
    print(
        f"  {f'{kind}, {size / 1e6:.3g} megapixels':32}{np.median(times) * size / 1e9:6.2f} s,"
        f" {spread_of(times, '.0f')} ns a pixel, {count} passes, peak {peak:.2f} GB",
        flush=True,
    )
    return np.array(times)


def inputs():
    """One pass on other images and radii, against OpenCV"""
    for kind in ("flat", "gradient", "noise"):
        against_opencv(kind, KINDS[kind](512, 512), (8, 16), rounds=5)
    coffee = MORE_PHOTOGRAPHS["coffee"]
    against_opencv("coffee, 256×256", coffee[::2, ::2].copy(), (8, 16), rounds=5)
    for radii in ((2, 8), (8, 16), (8, 40), (20, 12)):
        against_opencv("coffee", coffee, radii, rounds=3)


def timed_passes(history, count):
    times, carried = [time.perf_counter()], None
    for _ in range(count):
        carried = history.extend(no_tick, carried)
        times.append(time.perf_counter())
    return np.diff(times)


def passes():
    """60 passes, as a multiple of the first alone"""
    for name, pixels in (PHOTOGRAPHS | MORE_PHOTOGRAPHS | {"camera": data.camera()}).items():
        begun, ratios = mshi.segment(pixels).history, []
        for _ in range(5):
            times = timed_passes(History(begun.working, begun.method), 60)
            ratios.append(sum(times) / times[0])
        print(f"  {name:32}{1000 * sum(times):6.0f} ms, {spread_of(ratios, '.0f')} times the first")


def sizes():
    """From array to labels at 2.4 and at 24 megapixels"""
    for kind in ("colour", "noise"):
        small, large = report(kind, SMALL, 3), report(kind, LARGE, 1)
        print(f"  {'':32}{spread_of(large / small, '.2f')} times the time a pixel")


def kinds():
    """From array to labels for each kind of image"""
    for kind in KINDS:
        report(kind, SMALL, 3)


def hundred():
    """From array to labels at 100 megapixels"""
    report("colour", HUGE, 1)


def long_run(kind, shape):
    pixels = KINDS[kind](*shape)
    begun = mshi.segment(pixels, max_passes=1).history
    history, before = History(begun.working, begun.method), peak_gigabytes()
    timed_passes(history, 400)
    grown = peak_gigabytes() - before
    preview = max(seconds(history.at_hand, step) for step in range(401))
    whole = max(seconds(history.state, step) for step in range(7, 401, 49))
    return (
        f"{1000 * grown:.0f} MB more than one; any preview in {1000 * preview:.0f} ms,"
        f" and whole steps in up to {1000 * whole:.0f} ms"
    )


def budget():
    """400 passes: memory, and the time to get a step back"""
    for kind, shape in (("colour", (512, 512)), ("colour", SMALL)):
        title = f"{kind}, {shape[1]}×{shape[0]}"
        print(f"  {title:32}{afresh(long_run, kind, shape)}", flush=True)


def checks_of(work):
    """Return the longest time for which each stage of `work(hooks)` could not be stopped.

    The work is stopped at its third step. The wait for it to return then counts too.
    """
    checks, stages = [time.perf_counter()], ["Preparing"]

    def progress(stage, _done):
        checks.append(time.perf_counter())
        stages.append(stage.split()[0])
        if stage.endswith(" 3"):
            raise Cancelled

    work(Hooks(progress))
    gaps = np.diff([*checks, time.perf_counter()])
    return {stage: gaps[np.array(stages) == stage].max() for stage in dict.fromkeys(stages)}


def longest_waits(kind, shape):
    """Print a line for each method: the longest wait in each of its stages."""
    small, image = KINDS[kind](300, 300), mshi.Image.from_array(KINDS[kind](*shape))
    works = {name: partial(run, image, recipe_for(name)) for name in METHODS}
    works["mshi"] = partial(run, image, recipe_for(max_passes=2))
    works["find objects"] = lambda hooks: find(image, FindSettings(), hooks.stage("Finding"))
    for name, work in works.items():
        mshi.segment(small, name).cut() if name in METHODS else mshi.find_objects(small)
        gaps = checks_of(work)
        waits = ", ".join(f"{stage} {1000 * gap:.0f}" for stage, gap in gaps.items())
        print(f"  {name:32}{waits} ms", flush=True)


def stop():
    """The longest wait for Stop at 24 megapixels, in each method's first two steps"""
    longest_waits("colour", LARGE)


def stop_hundred():
    """The same at 100 megapixels"""
    longest_waits("colour", HUGE)


def start():
    """From a new process to a segmented sample: with compiling, and then without"""
    with tempfile.TemporaryDirectory() as cache:
        for title in ("the first start", "a later start"):
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            took = subprocess.check_output([sys.executable, "-c", FIRST_START], env=environment)
            print(f"  {title:32}{float(took):6.1f} s", flush=True)


if __name__ == "__main__":
    run_sections(inputs, passes, sizes, kinds, hundred, budget, stop, stop_hundred, start)
