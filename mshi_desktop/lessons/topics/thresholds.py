"""Thresholds, Otsu and k-means."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from mshi_desktop.algorithms import sorting
from mshi_desktop.arrays import Array
from mshi_desktop.core.image import Image
from mshi_desktop.drawing.plots.panels import Axis, Chart, Guide, Series
from mshi_desktop.lessons.materials import GREY_AXIS, Grey, dot, grey_of, reduced, whole_ticks
from mshi_desktop.lessons.page import Findings, Knob, Knobs, Live, Page, Situation

MOST_ITERATIONS, STARTS, CLASSES = 30, 24, 4


def _as_grey(image: Image) -> Image:
    return Image.from_array(grey_of(image).pixels, image.valid, name=image.name)


def _poor_guess(image: Image, _knobs: Knobs) -> dict[str, object]:
    return {"method": "threshold", "intervals": int(np.percentile(grey_of(image).values, 15))}


def _sorted(grey: Grey, classes: Array) -> tuple[Grey, float]:
    """Return the picture of class means, and the variance within, for each grey's class."""
    sizes = np.bincount(classes, grey.counts)
    means = (np.bincount(classes, grey.counts * np.arange(256)) / np.maximum(sizes, 1))[classes]
    return grey.showing(means[grey.pixels]), float(
        np.average((np.arange(256) - means) ** 2, weights=grey.counts)
    )


def _split(grey: Grey, thresholds: Array) -> tuple[Grey, float]:
    return _sorted(grey, np.searchsorted(thresholds, np.arange(256)))


def _otsu(grey: Grey, classes: int) -> Array:
    """Return its thresholds. A flat image has none, and all of it lies below its one value."""
    found = np.array(sorting.otsu_thresholds(grey.values[np.newaxis], classes), float)
    return found if len(found) else grey.values[:1].astype(float)


def guess(now: Situation) -> Findings:
    grey, found = grey_of(now.image), now.result.classes
    assert found is not None
    classes = np.zeros(256, int)
    classes[grey.values] = found[grey.valid]
    yours, (best,) = _sorted(grey, classes)[1], _otsu(grey, 2)
    at = np.flatnonzero(np.diff(classes[grey.counts > 0]))[:1]
    x, y = sorting.variance_curve(np.arange(256), grey.counts, [best])
    series = [Series("line", x, y, "contrast")] * now.answered
    series += [dot(value, yours, name="yours") for value in np.flatnonzero(grey.counts)[at]]
    axes = (
        replace(GREY_AXIS, name="threshold (level)"),
        Axis("variance (level²)", (0, 1.1 * grey.values.var() + 1)),
    )
    guides = (Guide(best, "Otsu"),) * now.answered
    numbers = {"yours": yours, "otsu": best, "least": _split(grey, np.array([best]))[1]}
    return Findings(numbers, (Chart("Variance within the classes", *axes, tuple(series), guides),))


def _centres(grey: Grey, classes: int, seed: int, start: Array | None = None) -> list[Array]:
    """Return the centres at the start and after each iteration, darkest first."""
    lloyd = sorting.Lloyd(
        grey.pixels[..., np.newaxis],
        grey.valid,
        classes,
        seed,
        "random" if start is None else start,
    )
    found = [lloyd.start]
    while len(found) < 2 or lloyd.iteration(len(found) - 1).moved:
        found.append(lloyd.iteration(len(found)).centres)
    return [np.sort(centres[:, 0]) for centres in found]


def _between(centres: Array) -> Array:
    return (centres[1:] + centres[:-1]) / 2


def agree(now: Situation) -> Findings:
    grey = grey_of(now.image)
    darkest, best = float(grey.values.min()), _otsu(grey, 2)
    course = _centres(grey, 2, 0, np.array([[darkest], [darkest + 20]]))
    done = min(now.knobs["iteration"], len(course) - 1)
    here, end = _between(course[done]), _between(course[-1])
    guides = [Guide(here[0], "midway", colour="contrast"), *[Guide(best[0], "Otsu")] * now.answered]
    chart = grey.histogram("The centres on the histogram", 1, *guides)
    height = np.full(2, grey.counts.max() * 3 / len(grey.values))
    chart = replace(
        chart,
        series=(
            *chart.series,
            Series("dots", course[done], height, "contrast", size=2, ringed=True),
        ),
    )
    unlike = ((grey.values > end[0]) != (grey.values > best[0])).mean()
    numbers = {"done": done, "here": here[0], "end": end[0], "otsu": best[0], "unlike": unlike}
    picture, variance = _split(grey, here)
    return Findings(
        numbers, (picture.plate("k-means", f"variance {variance:.0f}"), chart), int(unlike > 0.01)
    )


@lru_cache(maxsize=1)
def _endings(grey: Grey) -> list[tuple[float, Array]]:
    """Return the variance and the thresholds that each random start ends in, worst first."""
    found = (_between(_centres(grey, CLASSES, seed)[-1]) for seed in range(STARTS))
    return sorted(((_split(grey, at)[1], at) for at in found), key=lambda each: -each[0])


def trapped(now: Situation) -> Findings:
    grey, chosen = grey_of(reduced(now.image, 320)), now.knobs["start"]
    endings, (otsu, least) = _endings(grey), _split(grey, _otsu(grey, CLASSES))
    (variance, at), variances = endings[chosen - 1], np.array([each[0] for each in endings])
    series = (
        *[Series("dots", np.arange(1, STARTS + 1), variances)] * now.answered,
        dot(chosen, variance),
    )
    axes = (
        whole_ticks("start, worst first (number)", STARTS, 1),
        Axis("variance (level²)", (0, 1.15 * variances[0] + 1)),
    )
    panels = (
        _split(grey, at)[0].plate("k-means", f"variance {variance:.0f}"),
        otsu.plate("Otsu", f"variance {least:.0f}"),
        grey.histogram(
            "Where k-means divides", 1, *(Guide(value, colour="contrast") for value in at)
        ),
        Chart("Where each start ends", *axes, series, (Guide(least, "Otsu", upright=False),)),
    )
    numbers = {"starts": STARTS, "classes": CLASSES, "least": least, "worst": variances[0]}
    return Findings(numbers | {"poor": int((variances > 1.01 * least + 1e-9).sum())}, panels, 1)


PAGES = (
    Page(guess, live=Live(_poor_guess, ("Histogram",), {"outlines": 0}, prepare=_as_grey)),
    Page(agree, knobs={"iteration": Knob(0, MOST_ITERATIONS, 0, revealed=MOST_ITERATIONS)}),
    Page(trapped, knobs={"start": Knob(1, STARTS, 1)}),
)
