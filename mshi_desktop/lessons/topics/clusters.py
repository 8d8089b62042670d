"""Clouds and clusters."""

import math
from functools import cache, lru_cache

import numpy as np

from mshi_desktop.algorithms import clouds, fields
from mshi_desktop.arrays import Array
from mshi_desktop.core.image import Image
from mshi_desktop.core.result import Result
from mshi_desktop.drawing.palette import ORANGE, SKY, ramp, rgb
from mshi_desktop.drawing.plots.panels import Axis, Chart, Guide, Plate, Series
from mshi_desktop.lessons.materials import (
    dot,
    grey_of,
    reduced,
    whole_ticks,
)
from mshi_desktop.lessons.page import Findings, Knob, Knobs, Live, Page, Situation

POINTS, FURTHEST = 300, 10
NOISE = 15
ONE, OTHER = np.random.default_rng(1).normal(size=(2, POINTS, 2))


def _entropy(distance: float) -> float:
    return clouds.graph_entropy(np.concatenate([ONE, OTHER + np.array([distance, 0])]), "tree")


@cache
def _entropies() -> tuple[Array, Array]:
    distances = np.linspace(0, FURTHEST, 21)
    return distances, np.array([_entropy(distance) for distance in distances])


def parting(now: Situation) -> Findings:
    distance = now.knobs["distance"] / 10
    other, (distances, curve) = OTHER + np.array([distance, 0]), _entropies()
    points, nats = np.concatenate([ONE, other]), _entropy(distance)
    x, y = points[clouds.cloud_graph(points, "tree")[0].ravel()].T
    series = (
        Series("links", x, y, "faint"),
        Series("dots", ONE[:, 0], ONE[:, 1], "accent", size=0.7),
        Series("dots", other[:, 0], other[:, 1], "contrast", size=0.7),
    )
    axes = Axis("x (deviations)", (-4, FURTHEST + 4)), Axis("y (deviations)", (-4, 4))
    line = (*[Series("line", distances, curve)] * now.answered, dot(distance, nats))
    spans = (
        Axis("distance (deviations)", (-0.3, FURTHEST + 0.3)),
        Axis("entropy (nats)", (2.8, 4.2)),
    )
    panels = (
        Chart("Drag the orange cloud", *axes, series, square=True),
        Chart("Graph entropy", *spans, line),
    )
    numbers = {"distance": distance, "nats": nats, "rise": curve[-1] - curve[0], "bit": math.log(2)}
    return Findings(numbers | {"statistic": clouds.cloud_distance(ONE, other)}, panels, right=1)


def _drag(_knobs: Knobs, _panel: int, x: float, _y: float) -> Knobs:
    return {"distance": round(10 * min(max(x, 0), FURTHEST))}


@lru_cache(maxsize=1)
def _noisy(image: Image) -> Image:
    grey = grey_of(reduced(image, 320))
    noise = np.random.default_rng(0).normal(0, NOISE, grey.pixels.shape)
    return Image.from_array(grey.showing(grey.pixels + noise).pixels, grey.valid, name=image.name)


def percolation(now: Situation) -> Findings:
    image, margin = _noisy(now.image), now.knobs["margin"]
    levels, valid = image.pixels[..., np.newaxis].astype(np.uint16), image.valid
    found, labels = (
        fields.percolate(levels, valid),
        fields.clusters(fields.closed_edges(levels, valid, margin), valid),
    )
    x = np.arange(PAGES[1].knobs["margin"].high + 1)
    opened, largest = (
        100 * each.take(x, mode="clip") for each in (found.open_shares, found.largest_shares)
    )
    colours = ramp((SKY, "#1b2a3a"), np.random.default_rng(0).random(labels.max() + 1))
    colours[1 + np.bincount(labels.ravel())[1:].argmax()] = rgb(ORANGE)
    rgba = np.dstack([colours[labels], 255 * valid]).astype(np.uint8)
    shown = slice(None if now.answered else margin + 1)
    series = (
        Series("line", x[shown], opened[shown], "accent", "open edges"),
        Series("line", x[shown], largest[shown], "contrast", "largest cluster"),
        dot(margin, largest[margin]),
    )
    axes = Axis("margin ε (levels)", (-1, x[-1] + 1)), Axis("share (%)", (-3, 103))
    chart = Chart(
        "Percolation", *axes, series, (Guide(found.critical, "half open"),) * now.answered
    )
    numbers = {"opened": opened[margin], "largest": largest[margin], "critical": found.critical}
    below, above = largest.take([found.critical - 4, found.critical + 4], mode="clip")
    plate = Plate("Clusters", rgba, "The largest is orange")
    return Findings(numbers | {"below": below, "above": above}, (plate, chart), right=1)


@lru_cache(maxsize=1)
def _ratios(result: Result, source: Image) -> Array:
    """Return each step's peak signal-to-noise ratio, against the image before the noise."""
    clean = grey_of(reduced(source, 320))
    errors = [
        np.mean((step.pixels[clean.valid] - clean.values.astype(float)) ** 2)
        for step in result.steps
    ]
    return 10 * np.log10(255**2 / np.maximum(errors, 1e-3))


def cooling(now: Situation) -> Findings:
    ratios, step = _ratios(now.result, now.source), now.scene.position.step
    x = np.arange(len(ratios))
    series = (*[Series("line", x, ratios)] * now.answered, dot(step, ratios[step]))
    axes = (
        whole_ticks("temperature (number)", len(x) - 1),
        Axis("PSNR (dB)", (ratios.min() - 2, ratios.max() + 2)),
    )
    numbers = {"noise": NOISE, "first": ratios[0], "last": ratios[-1], "here": ratios[step]}
    return Findings(
        numbers, (Chart("Nearness to the clean image", *axes, series),), int(ratios[-1] > ratios[0])
    )


PAGES = (
    Page(parting, knobs={"distance": Knob(0, 10 * FURTHEST, 0, revealed=80)}, press=_drag),
    Page(percolation, "shapes", {"margin": Knob(0, 50, 8, revealed=17)}),
    Page(
        cooling,
        "shapes",
        live=Live(
            lambda *_: {"method": "random-cluster"},
            start="original",
            revealed="last step",
            prepare=_noisy,
        ),
    ),
)
