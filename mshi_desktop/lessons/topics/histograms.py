"""Histograms and entropy."""

import math

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array
from mshi_desktop.drawing.plots.panels import Axis, Chart, Series
from mshi_desktop.lessons.materials import (
    Grey,
    dot,
    grey_of,
)
from mshi_desktop.lessons.page import Findings, Knob, Knobs, Page, Situation

GREYS = np.array([0, 85, 170, 255])
SIDE = 12
FIRST_PAINTING = np.pad(np.zeros((4, 4), int), 4, constant_values=3)
CONTRASTS = np.arange(0, 301, 5)


def paint(now: Situation) -> Findings:
    painting = now.knobs.get("painting", FIRST_PAINTING)
    grey, counts = Grey.whole(GREYS[painting]), np.bincount(painting.ravel(), minlength=len(GREYS))
    names = Axis("grey (level)", (-0.6, 3.6), ticks=list(enumerate(map(str, GREYS))))
    bars = tuple(
        Series("bars", np.array([index - 0.35, index + 0.35]), np.array([100 * count / SIDE**2]))
        for index, count in enumerate(counts)
    )
    chart = Chart("Histogram", names, Axis("pixels (%)", (0, 100)), bars)
    numbers = {"bits": grey.bits, "greys": len(GREYS), "most": math.log2(len(GREYS))}
    return Findings(numbers, (grey.plate("Drag to paint"), chart), right=1)


def _brush(knobs: Knobs, panel: int, x: float, y: float) -> Knobs:
    painting = knobs.get("painting", FIRST_PAINTING).copy()
    if panel == 0:
        painting[min(int(y), SIDE - 1), min(int(x), SIDE - 1)] = knobs["brush"]
    return {"painting": painting}


def bins(now: Situation) -> Findings:
    grey, power = grey_of(now.image), now.knobs["power"]
    powers, width = np.arange(9), 256 >> power
    bits = np.array(
        [algorithms.entropy_of_counts(grey.counts.reshape(1 << n, -1).sum(axis=1)) for n in powers]
    )
    x = Axis("bins (count)", (-0.3, 8.3), ticks=[(n, str(1 << n)) for n in range(0, 9, 2)])
    series = (
        Series("line", powers, powers, "faint", "all bins equally full", dashed=True),
        *[Series("line", powers, bits, name="this image")] * now.answered,
        dot(power, bits[power]),
    )
    panels = (
        grey.showing(grey.pixels.astype(int) // width * width + width // 2).plate(
            "As the bins see it"
        ),
        grey.histogram(width=width),
        Chart("Entropy", x, Axis("entropy (bits)", (-0.3, 8.3)), series),
    )
    numbers = {"bins": 1 << power, "bits": bits[power], "full": bits[8], "half": bits[7]}
    return Findings(numbers | {"drop": bits[8] - bits[7]}, panels, right=1)


def contrast(now: Situation) -> Findings:
    grey, share = grey_of(now.image), 5 * now.knobs["contrast"]
    mean = round(grey.values.mean())

    def table(percent: int) -> Array:
        return np.rint(mean + (np.arange(256) - mean) * percent / 100).clip(0, 255).astype(int)

    bits = [
        algorithms.entropy_of_counts(np.bincount(table(n), grey.counts)) for n in CONTRASTS.tolist()
    ]
    changed = grey.showing(table(share)[grey.pixels])
    series = (*[Series("line", CONTRASTS, np.array(bits))] * now.answered, dot(share, changed.bits))
    axes = Axis("contrast (%)", (-10, 310)), Axis("entropy (bits)", (-0.3, 8.3))
    panels = changed.plate("The image"), changed.histogram(), Chart("Entropy", *axes, series)
    numbers = {"share": share, "bits": changed.bits, "original": grey.bits, "flat": bits[0]}
    return Findings(numbers | {"doubled": bits[CONTRASTS.searchsorted(200)]}, panels, right=2)


def boltzmann(now: Situation) -> Findings:
    grey, chosen = grey_of(now.image), now.knobs["power"]
    powers = np.arange(2, 19)
    drawn = np.random.default_rng(0).choice(grey.values, 1 << powers[-1])
    counted, shannon = np.zeros(19), np.zeros(19)
    for power in powers:
        counts, pixels = np.bincount(drawn[: 1 << power]), 1 << int(power)
        ways = math.lgamma(pixels + 1) - sum(math.lgamma(count + 1) for count in counts)
        counted[power], shannon[power] = (
            ways / math.log(2) / pixels,
            algorithms.entropy_of_counts(counts),
        )
    shown = powers if now.answered else powers[powers <= chosen]
    series = (
        Series("line", 2.0**shown, shannon[shown], "contrast", "Shannon's H"),
        Series("line", 2.0**shown, counted[shown], "accent", "log₂W / N"),
        dot(2**chosen, float(counted[chosen])),
    )
    ticks = [(10.0**n, f"{10**n:,}") for n in (1, 3, 5)]
    axes = Axis("N (pixels)", (3, 4e5), True, ticks), Axis("entropy (bits)", (-0.3, 8.3))
    few = Grey.whole(drawn[: 1 << chosen].reshape(1 << chosen // 2, -1))
    panels = few.plate("One of the W pictures", ""), Chart("Two counts", *axes, series)
    numbers = {"pixels": 1 << chosen, "counted": counted[chosen], "shannon": shannon[chosen]}
    digits = int(counted[chosen] * (1 << chosen) * math.log10(2) + 1e-9) + 1
    return Findings(numbers | {"digits": digits, "gap": shannon[chosen] - counted[chosen]}, panels)


PAGES = (
    Page(paint, knobs={"brush": Knob(0, 3, 1)}, press=_brush),
    Page(bins, knobs={"power": Knob(0, 8, 8, revealed=7)}),
    Page(contrast, knobs={"contrast": Knob(0, 60, 20, revealed=40)}),
    Page(boltzmann, knobs={"power": Knob(2, 18, 6, revealed=18)}),
)
