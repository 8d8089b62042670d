"""Regions and their graph."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from mshi_desktop.core.image import Image
from mshi_desktop.drawing.plots.panels import Chart, Series
from mshi_desktop.lessons.materials import whole_ticks
from mshi_desktop.lessons.page import Findings, Knob, Knobs, Live, Page, Situation

GRAPH = {"outlines": 0.9, "graph": 1.0}


def labelling(now: Situation) -> Findings:
    classes = now.result.classes
    assert classes is not None
    kinds = range(1, classes.max() + 1)
    corners = sum(ndimage.label(classes == kind, np.ones((3, 3)))[1] for kind in kinds)
    regions = now.cut.regions.hierarchy.count
    numbers = {"classes": len(kinds), "regions": regions, "corners": corners}
    return Findings(numbers, right=int(corners < regions) + 1)


def degree(now: Situation) -> Findings:
    cut = now.cut
    degrees = cut.degrees[1:]
    counts = np.bincount(degrees)
    bars = tuple(
        Series("bars", np.array([n - 0.4, n + 0.4]), counts[n : n + 1])
        for n in np.flatnonzero(counts)
    )
    up = replace(whole_ticks("regions (count)", int(counts.max())), span=(0, 1.1 * counts.max()))
    chart = Chart("Degrees", whole_ticks("degree (neighbours)", len(counts) - 1), up, bars)
    numbers = {
        "regions": cut.count,
        "edges": len(cut.edges),
        "sum": degrees.sum(),
        "mean": degrees.mean(),
    }
    return Findings(numbers | {"most": degrees.max()}, (chart,), right=1)


def inside(now: Situation) -> Findings:
    cut = now.cut
    leaves, contained = cut.degrees[1:] == 1, cut.containers[1:] > 0
    numbers = {
        "leaves": leaves.sum(),
        "islands": (leaves & contained).sum(),
        "shores": (leaves & ~contained).sum(),
        "others": (contained & ~leaves).sum(),
    }
    return Findings(numbers, right=1)


def _two_classes(_image: Image, knobs: Knobs) -> dict[str, object]:
    return {"method": "otsu", "classes": knobs["classes"]}


def _at_detail(_image: Image, knobs: Knobs) -> dict[str, object]:
    return {"detail": knobs["detail"] / 100}


DETAIL = {"detail": Knob(0, 100, 60)}
PAGES = (
    Page(
        labelling,
        "coins",
        {"classes": Knob(2, 6, 2)},
        Live(_two_classes, overlays={"outlines": 0, "distinct": 1}),
    ),
    Page(degree, "shapes", DETAIL, Live(_at_detail, overlays=GRAPH)),
    Page(inside, "shapes", DETAIL, Live(_at_detail, overlays=GRAPH)),
)
