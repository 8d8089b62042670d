"""Measure each base region and each border. All of it is sums, so that a merge only adds."""

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import bands, together
from mshi_desktop.algorithms.regions import cost
from mshi_desktop.algorithms.regions.cues import Cues
from mshi_desktop.algorithms.regions.graph import Contacts, RegionGraph
from mshi_desktop.algorithms.regions.sketch import cells_of
from mshi_desktop.arrays import Array, Labels, Levels
from mshi_desktop.hooks import Tick, no_tick

FAINTEST_VARIANCE = 0.001

USUAL_CONTRAST = 20.0  # Of a photograph, in Lab.
# Other values have no absolute scale. Most are grey, whose outlines are fainter than colour's.
ASSUMED_VIVIDNESS = 1.6


def gather_evidence(
    base: Labels,
    levels: Levels,
    cues: Cues,
    lab_step: float | None,
    graph: RegionGraph,
    contacts: list[Contacts],
    tick: Tick = no_tick,
) -> cost.Evidence:
    """Return what the cost needs to know of the regions of `base`, given their graph."""
    sketch = cues.sketch
    count = int(base.max())
    moments = np.zeros((count + 1, 2 + levels.shape[2]), np.int64)
    histograms = np.zeros((count + 1, cost.BINS), np.float32)

    def tally() -> None:
        for band in bands(base.shape):
            cells = cells_of(band, base.shape[1], sketch.cell)
            _tally(base[band], levels[band], *cells, cues.bins, moments, histograms)

    def along_borders(planes: Array, cell: int) -> tuple[Array, Array]:
        """Return each border's net step across the planes, and its sum of the last plane."""
        steps = np.zeros((len(graph.edges), len(planes)), np.float32)
        sums = np.zeros(len(graph.edges), np.float32)
        for down, (places, edges) in enumerate(contacts):
            _trace(base, places, edges, down, planes, cell, steps, sums)
        return steps, sums

    cell, scale = cues.factor * sketch.cell, sketch.zoom / cues.factor
    _, (steps, gradients), (grains, _), (_, slopes) = together(
        tally,
        lambda: along_borders(cues.fine, sketch.cell),
        lambda: along_borders(cues.grain, cell),
        lambda: along_borders(cues.slope, cell),
        tick=tick,
    )
    borders = np.empty((len(graph.edges), cost.CUES), np.float32)
    borders[:, cost.LENGTH] = graph.lengths
    borders[:, cost.STEP] = np.linalg.norm(steps[:, :-1], axis=1)
    borders[:, cost.GRADIENT] = gradients
    borders[:, cost.SLOPE] = slopes * scale
    borders[:, cost.GRAIN] = np.linalg.norm(grains, axis=1) * scale

    regions = _region_sums(base, graph, moments, sketch.contrast)
    pixels = float(moments[1:, 0].sum())
    vividness = sketch.contrast * lab_step / USUAL_CONTRAST if lab_step else ASSUMED_VIVIDNESS
    return cost.Evidence(regions, histograms, borders, pixels, min(max(vividness, 0.5), 2.0))


def _region_sums(base: Labels, graph: RegionGraph, moments: Array, contrast: float) -> Array:
    areas = np.maximum(moments[:, 0], 1)
    sums = moments[:, 2:] / contrast
    squares = (sums**2).sum(axis=1) / areas
    scatter = np.maximum(moments[:, 1] / contrast**2 - squares, 0)
    frame = np.bincount(np.r_[base[0], base[-1], base[:, 0], base[:, -1]], minlength=len(areas))
    inner = np.bincount(graph.edges.ravel(), graph.lengths.repeat(2), len(areas))

    regions = np.empty((len(areas), cost.SUMS + sums.shape[1]))
    regions[:, cost.AREA] = areas
    regions[:, cost.PERIMETER] = inner + frame
    regions[:, cost.FRAME] = frame
    regions[:, cost.SCATTER] = scatter
    regions[:, cost.SQUARES] = squares
    regions[:, cost.ROUGHNESS] = areas * np.log(scatter / areas + FAINTEST_VARIANCE)
    regions[:, cost.SUMS :] = sums
    return regions


@kernel
def _tally(
    base: Labels,
    levels: Levels,
    rows: Array,
    columns: Array,
    bins: Array,
    moments: Array,
    histograms: Array,
) -> None:
    """Add each pixel to its region's count, sum of squares, channel sums and histograms."""
    for row in range(len(rows)):
        for column in range(len(columns)):
            region, squares = np.uint32(base[row, column]), np.int64(0)
            for channel in range(levels.shape[2]):
                level = np.int64(levels[row, column, channel])
                moments[region, 2 + channel] += level
                squares += level * level
            moments[region, 0] += 1
            moments[region, 1] += squares
            for kind in range(3):
                histograms[region, bins[kind, rows[row], columns[column]]] += np.float32(1)


@kernel
def _trace(
    base: Labels,
    places: Array,
    edges: Array,
    down: int,
    planes: Array,
    cell: int,
    steps: Array,
    sums: Array,
) -> None:
    """Add to each contact's border what the planes hold half a cell to either side of it.

    Steps count from the smaller label to the larger, so those of a texture cancel along a
    border, and those of an outline add up.
    """
    count, height, width = planes.shape
    right, scale = 1 - down, 1 / cell
    for contact in range(len(places)):
        row, column = divmod(np.uint32(places[contact]), np.uint32(base.shape[1]))
        sign = np.float32(1 if base[row, column] < base[row + down, column + right] else -1)
        y, x = (row + 0.5 + down / 2) * scale, (column + 0.5 + right / 2) * scale
        top, left = np.uint32(max(y - down / 2, 0)), np.uint32(max(x - right / 2, 0))
        bottom = np.uint32(min(y + down / 2, height - 1))
        far = np.uint32(min(x + right / 2, width - 1))
        edge = np.uint32(edges[contact])
        for plane in range(count):
            steps[edge, plane] += sign * (planes[plane, bottom, far] - planes[plane, top, left])
        sums[edge] += (planes[count - 1, bottom, far] + planes[count - 1, top, left]) / 2
