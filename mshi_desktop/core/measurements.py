"""The table of regions. Values come from the original pixels, in the file's units."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Labels, with_channels
from mshi_desktop.core.cut import Cut
from mshi_desktop.core.image import Image, PixelSize
from mshi_desktop.hooks import Tick, no_tick

UNSCALED = PixelSize(1, 1, "px")
STATISTICS = ("mean", "median", "sum", "deviation", "minimum", "maximum", "saturated")
SHAPES = ("area", "perimeter", "centroid", "box", "roundness", "axes")
GROUPS = (*SHAPES, *STATISTICS, "entropy", "degree", "container")


@dataclass(frozen=True, eq=False)
class Column:
    """One measurement of every region, in the order of their labels."""

    name: str
    values: Array
    unit: str = ""
    group: str = ""
    """Columns that are shown and hidden together, such as one statistic of every channel."""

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


def measure(image: Image, cut: Cut, tick: Tick = no_tick) -> Measurements:
    """Measure every region of a cut."""
    labels = cut.labels()
    shapes = _shape_columns(image, labels, cut.count)
    values, entropies = _value_columns(image, labels, cut.count, tick)
    columns = (
        Column("region", np.arange(1, cut.count + 1), group="region"),
        *shapes,
        *values,
        Column("entropy", entropies, "bits", "entropy"),
        Column("degree", cut.degrees[1:], group="degree"),
        Column("container", cut.containers[1:], group="container"),
    )
    return Measurements(
        columns, float(np.average(entropies, weights=cut.areas[1:])), cut.layout_entropy
    )


def _shape_columns(image: Image, labels: Labels, count: int) -> list[Column]:
    # A degree of longitude has no fixed length, so such a map is measured in pixels.
    size = image.pixel_size if image.pixel_size and image.pixel_size.unit != "degree" else UNSCALED
    unit = {"um": "µm"}.get(size.unit, size.unit)
    shapes = algorithms.measure_shapes(labels, count, size.x, size.y)
    areas = shapes.pixels * (size.x * size.y)
    roundness = np.minimum(1, 4 * np.pi * areas / shapes.perimeters**2)

    def columns(group: str, names: tuple[str, ...], table: Array, unit: str) -> list[Column]:
        return [Column(n, values, unit, group) for n, values in zip(names, table.T, strict=True)]

    return [
        Column("area", areas, unit if size is UNSCALED else f"{unit}²", "area"),
        Column("perimeter", shapes.perimeters, unit, "perimeter"),
        *columns("centroid", ("x", "y"), shapes.centres, "px"),
        *columns("box", ("left", "top", "width", "height"), shapes.boxes, "px"),
        Column("roundness", roundness, group="roundness"),
        *columns("axes", ("long axis", "short axis"), shapes.axes, unit),
    ]


def _value_columns(
    image: Image, labels: Labels, count: int, tick: Tick
) -> tuple[list[Column], Array]:
    """Return each statistic of each channel, and each region's entropy."""
    where = slice(None) if image.valid.all() else image.valid.ravel()
    pixels = with_channels(image.pixels).reshape(labels.size, -1)[where]
    owners = labels.ravel()[where]
    channels = algorithms.spread(
        lambda values: algorithms.measure_values(owners, count, values), list(pixels.T), tick
    )
    columns = [
        Column(kind if image.kind == "grey" else f"{name} {kind}", getattr(found, kind), group=kind)
        for kind in STATISTICS
        for name, found in zip(image.channel_names, channels, strict=True)
    ]
    return columns, np.mean([found.entropy for found in channels], axis=0)
