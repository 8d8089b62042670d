"""Measurements of regions and objects. Values are the original's, in the file's units."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Labels, with_channels
from mshi_desktop.core.image import Image, PixelSize
from mshi_desktop.core.levels import sampling
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.hooks import Tick, no_tick

UNSCALED = PixelSize(1, 1, "px")
STATISTICS = ("mean", "median", "sum", "deviation", "minimum", "maximum", "saturated")
SHAPES = ("area", "perimeter", "centroid", "box", "roundness", "axes")
GROUPS = (*SHAPES, *STATISTICS, "entropy")
GRAPH_GROUPS = ("degree", "container")


@dataclass(frozen=True, eq=False)
class Column:
    """One measurement of every region or object, in the order of their labels."""

    name: str
    values: Array
    unit: str = ""
    group: str = ""
    """Columns that are shown and hidden together, such as one statistic of every channel."""
    alias: str = ""
    """Its name by the channel's number, for rules that must hold whatever a file calls it."""

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name


@dataclass(frozen=True, eq=False)
class Measurements:
    columns: tuple[Column, ...]
    region_entropy: float
    """The mean entropy inside a region, weighted by area: the bits a pixel that the cut loses."""
    layout_entropy: float

    def __getitem__(self, name: str) -> Array:
        """Return the values of the column with this name."""
        return {column.name: column.values for column in self.columns}[name]


def measure(
    image: Image, cut: Cut, scale: PixelSize | None = None, tick: Tick = no_tick
) -> Measurements:
    """Measure every region of a cut, with the file's pixel size unless given a `scale`."""
    measured = measure_labels(image, cut.labels(), cut.count, scale or image.pixel_size, tick)
    columns = (
        Column("region", np.arange(1, cut.count + 1), group="number"),
        *measured,
        Column("degree", cut.degrees[1:], group="degree"),
        Column("container", cut.containers[1:], group="container"),
    )
    region_entropy = np.average(measured[-1].values, weights=cut.areas[1:])
    return Measurements(columns, float(region_entropy), cut.layout_entropy)


def measure_labels(
    image: Image, labels: Labels, count: int, scale: PixelSize | None, tick: Tick = no_tick
) -> list[Column]:
    """Return the shape, the values and last the entropy of labels 1 to `count`."""
    return [
        *_shape_columns(labels, count, usable_size(scale)),
        *_value_columns(image, labels, count, tick),
    ]


def usable_size(size: PixelSize | None) -> PixelSize:
    """Return the size to measure with. A degree of longitude has no fixed length, so it is none."""
    if size is None or size.unit == "degree":
        return UNSCALED
    return replace(size, unit="µm") if size.unit == "um" else size


def area_unit(size: PixelSize) -> str:
    return size.unit if size is UNSCALED else f"{size.unit}²"


def _shape_columns(labels: Labels, count: int, size: PixelSize) -> list[Column]:
    shapes = algorithms.measure_shapes(labels, count, size.x, size.y)
    areas = shapes.pixels * (size.x * size.y)
    roundness = np.minimum(1, 4 * np.pi * areas / shapes.perimeters**2)

    def columns(group: str, names: tuple[str, ...], table: Array, unit: str) -> list[Column]:
        return [Column(n, values, unit, group) for n, values in zip(names, table.T, strict=True)]

    return [
        Column("area", areas, area_unit(size), "area"),
        Column("perimeter", shapes.perimeters, size.unit, "perimeter"),
        *columns("centroid", ("x", "y"), shapes.centres, "px"),
        *columns("box", ("left", "top", "width", "height"), shapes.boxes, "px"),
        Column("roundness", roundness, group="roundness"),
        *columns("axes", ("long axis", "short axis"), shapes.axes, size.unit),
    ]


def _value_columns(image: Image, labels: Labels, count: int, tick: Tick) -> list[Column]:
    owners = labels.ravel()
    where = slice(None) if owners.all() else owners > 0
    owners, pixels = owners[where], with_channels(image.pixels)
    spans = sampling.extremes(pixels, image.valid).T

    def describe(channel: int) -> Any:
        values = pixels.reshape(labels.size, -1)[:, channel][where]
        return algorithms.measure_values(owners, count, values, tuple(spans[channel]))

    channels = algorithms.spread(describe, range(pixels.shape[2]), tick)
    columns = [
        Column(
            kind if image.kind == "grey" else f"{name} {kind}",
            getattr(channels[index], kind),
            group=kind,
            alias=f"channel {index + 1} {kind}",
        )
        for kind in STATISTICS
        for index, name in enumerate(image.channel_names)
    ]
    entropies = np.mean([found.entropy for found in channels], axis=0)
    return [*columns, Column("entropy", entropies, "bits", "entropy")]
