"""Clouds of values with their graphs, and the sentences that go with them."""

import math

import numpy as np

from mshi_desktop.algorithms import clouds
from mshi_desktop.arrays import Array
from mshi_desktop.core.regions.clouds import Cloud, Clouds
from mshi_desktop.drawing import words
from mshi_desktop.drawing.plots.panels import Axis, Chart, Series

COLOURS = ("accent", "contrast")


def cloud_chart(found: Clouds) -> Chart:
    """Return the clouds in the plane that spreads them most. One channel goes against its rank."""
    names, together = found.image.channel_names, np.concatenate([c.points for c in found.each])
    planes: list[Array] = [cloud.points for cloud in found.each]
    if len(names) == 1:
        names = (names[0], "share of the pixels below")
        planes = [np.hstack([p, (p.argsort(0).argsort(0) + 0.5) / len(p)]) for p in planes]
    elif len(names) > 2:
        names, axes = ("main direction", "second direction"), clouds.principal_axes(together, 2)
        planes = [(points - together.mean(axis=0)) @ axes for points in planes]
    series = []
    for cloud, plane, colour in zip(found.each, planes, COLOURS, strict=False):
        (x, y), ends = plane.T, cloud.edges.ravel()
        series.append(Series("links", x[ends], y[ends], colour))
        series.append(Series("dots", x, y, colour, cloud.name, size=0.7))
    return Chart("Values", Axis(names[0]), Axis(names[1]), tuple(series))


def figures(found: Clouds) -> list[tuple[str, str, str]]:
    """Return a heading, a number and a remark for each cloud, and for their distance."""
    rows = [_figure(cloud) for cloud in found.each]
    if not math.isnan(found.distance):
        rows.append(("Distance", _nats(found.distance), "near 0 for like clouds"))
    return rows


def _figure(cloud: Cloud) -> tuple[str, str, str]:
    pixels = words.counted(cloud.area, "pixel")
    if math.isnan(cloud.entropy):
        return cloud.name, "no entropy", f"only {pixels}"
    return cloud.name, _nats(cloud.entropy), f"entropy of {pixels}"


def _nats(value: float) -> str:
    return f"{value:z.2f} nats".replace("-", "−")
