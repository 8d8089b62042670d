"""Entropy declines."""

import math

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, with_channels
from mshi_desktop.core.sorting.method import LUMA
from mshi_desktop.drawing.palette import HEAT, ramp
from mshi_desktop.drawing.plots.charts import entropy_at
from mshi_desktop.drawing.plots.panels import Plate
from mshi_desktop.drawing.tones import shade
from mshi_desktop.lessons.page import Findings, Live, Page, Situation

LOCAL_RADIUS = 4
CURVES = ("Histogram", "Entropy")


def passes(now: Situation) -> Findings:
    result = now.result
    first, last = result.steps[0].entropy, result.steps[-1].entropy
    share = 1 - last / first if first else 0.0
    numbers = {"first": first, "last": last, "passes": result.last, "share": share}
    numbers["here"] = entropy_at(result, now.scene.position)
    return Findings(numbers, right=int(share > 1 / 3) + int(share > 2 / 3))


def merges(now: Situation) -> Findings:
    regions, cut = now.cut.regions, now.cut
    numbers = {
        "base": regions.hierarchy.count,
        "regions": cut.count,
        "here": regions.entropies[cut.merges],
        "left": regions.hierarchy.count - regions.hierarchy.merges,
        "end": regions.entropies[-1],
    }
    return Findings(numbers, right=int(regions.entropies[-1] == 0))


def local(now: Situation) -> Findings:
    scene, working = now.scene, now.result.history.working
    levels = (
        scene.cut.means[scene.cut.labels()]
        if scene.cut
        else now.result.steps[scene.position.step].levels
    )
    valid = now.image.valid

    def bits_of(pixels: Array) -> Array:
        shown = shade(with_channels(pixels), valid, now.image, scene.tones)[..., :3] @ LUMA
        return algorithms.local_entropies(np.rint(shown).astype(np.uint8), valid, LOCAL_RADIUS)

    first, bits = bits_of(now.image.pixels), bits_of(working.pixels(levels))
    most = math.log2((2 * LOCAL_RADIUS + 1) ** 2)
    rgba = np.dstack([ramp(HEAT, np.sqrt(bits / most)), 255 * valid]).astype(np.uint8)
    numbers = {
        "side": 2 * LOCAL_RADIUS + 1,
        "first": first[valid].mean(),
        "here": bits[valid].mean(),
        "flat": (bits[valid] < 1e-6).mean(),
    }
    return Findings(
        numbers, (Plate("Local entropy", rgba, f"Black is 0 bits, pale is {most:.1f}"),), 1
    )


PAGES = (
    Page(passes, "coins", live=Live(docks=CURVES, start="original", revealed="last step")),
    Page(merges, "coins", live=Live(docks=CURVES, start="base regions", revealed="play")),
    Page(local, live=Live(docks=("Entropy",), start="original", revealed="means")),
)
