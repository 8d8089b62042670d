"""The values of a region or an object as a cloud of points: its entropy, and two compared."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.algorithms import clouds
from mshi_desktop.arrays import Array, with_channels
from mshi_desktop.core.image import Image
from mshi_desktop.core.levels import sampling
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.regions.measurements import Column
from mshi_desktop.hooks import Tick, no_tick

GRAPH_ENTROPY = "graph entropy"
MEASURED_POINTS, DRAWN_POINTS = 4000, 250

Graph = Literal["tree", "neighbours"]

_STEPS: WeakKeyDictionary[Image, float] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Cloud:
    name: str
    area: int
    entropy: float
    """In nats, on the file's values; NaN for a single pixel."""
    points: Array
    """(n, channels): a sample that is small enough to draw."""
    edges: Array
    """(E, 2): the graph on that sample."""


@dataclass(frozen=True, eq=False)
class Clouds:
    image: Image
    each: tuple[Cloud, ...]
    distance: float
    """The two-cloud statistic in nats; NaN unless there are two, of two pixels or more."""


def compare_clouds(
    image: Image, patches: dict[str, Patch], graph: Graph, tick: Tick = no_tick
) -> Clouds:
    """Return the clouds of one or two named patches."""
    step, found = _step_of(image), []
    samples = [_values(image, patch) for patch in patches.values()]
    for (name, patch), values in zip(patches.items(), samples, strict=True):
        points = clouds.untied(values, step, DRAWN_POINTS)
        edges = clouds.cloud_graph(points, graph)[0] if len(points) > 1 else np.zeros((0, 2), int)
        found.append(Cloud(name, patch.area, _entropy(values, graph, step, tick), points, edges))
    paired = len(samples) == 2 and min(map(len, samples)) > 1
    distance = clouds.cloud_distance(samples[0], samples[1], step=step) if paired else math.nan
    return Clouds(image, tuple(found), distance)


def graph_entropies(image: Image, patches: Sequence[Patch], tick: Tick = no_tick) -> Column:
    """Return the table's column: each patch's entropy, from nearest neighbours."""
    step = _step_of(image)
    found = algorithms.spread(
        lambda patch: _entropy(_values(image, patch), "neighbours", step, no_tick), patches, tick
    )
    return Column(GRAPH_ENTROPY, np.array(found, float), "nats", GRAPH_ENTROPY)


def _entropy(values: Array, graph: Graph, step: float, tick: Tick) -> float:
    if len(values) < 2:
        return math.nan
    return clouds.graph_entropy(values, graph, step=step, tick=tick)


def _values(image: Image, patch: Patch) -> Array:
    """Return (n, channels): the patch's values, or a seeded sample of them."""
    places = np.flatnonzero(patch.mask)
    if len(places) > MEASURED_POINTS:
        places = np.random.default_rng(0).choice(places, MEASURED_POINTS, replace=False)
    return with_channels(image.pixels)[patch.box][np.divmod(places, patch.mask.shape[1])]


def _step_of(image: Image) -> float:
    """Return the spacing of the image's values. For true floats it is single precision's."""
    if image not in _STEPS:
        pixels = with_channels(image.pixels)
        sample = sampling.sample_with_neighbours(pixels, image.valid)[0]
        own = sampling.own_step(pixels, image.valid, sample)
        _STEPS[image] = own or float(abs(sampling.extremes(pixels, image.valid)).max() or 1) / 2**23
    return _STEPS[image]
