"""The region graph as lines and discs, thinned so that it stays legible at any zoom."""

from typing import NamedTuple

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.drawing.overlays.sheet import paints
from mshi_desktop.drawing.palette import COOL_TO_HOT, INK, WHITE, ramp
from mshi_desktop.drawing.viewport import Viewport

SMALLEST_NODE_AREA = 40  # In square points. A smaller region's node would cover it.
UNLIKE_RADII = 12  # Neighbours this many natural radii apart get the hottest colour.
FEW_NODES = 300


class Strokes(NamedTuple):
    """Lines with round caps, in the order of painting. A disc is a line of no length."""

    ends: Array
    """(n, 4): x, y, x, y in the image's pixels."""
    radii: Array
    """In points."""
    colours: Array
    """(n, 4): red, green, blue and opacity, from 0 to 255."""


def drawn_areas(cut: Cut, viewport: Viewport) -> Array:
    """Return each region's area as drawn, in square points."""
    areas = cut.areas * (viewport.scale / viewport.point) ** 2
    areas[0] = 0
    return areas


def in_view(points: Array, viewport: Viewport) -> Array:
    x, y = points.T
    return (x >= viewport.left) & (x < viewport.right) & (y >= viewport.top) & (y < viewport.bottom)


def graph_strokes(cut: Cut, viewport: Viewport, opacity: float, hovered: int = 0) -> Strokes:
    """Return the edges, coloured by dissimilarity, and the nodes: hollow if contained."""
    points, areas = cut.inner_points, drawn_areas(cut, viewport)
    large, seen = areas >= SMALLEST_NODE_AREA, in_view(points, viewport)
    first, second = cut.edges.T
    lit = (first == hovered) | (second == hovered)
    kept = lit | large[first] & large[second] & (seen[first] | seen[second])
    first, second, lit = first[kept], second[kept], lit[kept]
    shown = large & seen
    shown[first[lit]] = shown[second[lit]] = True
    nodes = np.flatnonzero(shown)

    # Marks shrink as they crowd, and edges fade while one region's are lit.
    spacing = np.sqrt(np.median(areas[nodes])) if len(nodes) else 0
    width = np.clip(spacing / 40, 0.7 if len(nodes) < FEW_NODES else 0.45, 1.1)
    radii = np.clip(np.sqrt(areas[nodes]) / 7, 3 if len(nodes) < FEW_NODES else 1.2, 5) + 1.5 * (
        nodes == hovered
    )
    edge_alphas = np.where(lit, 1, opacity * (0.4 if hovered else 1))
    widths = np.where(lit, width + 0.7, width)
    lines, discs = np.hstack([points[first], points[second]]), np.tile(points[nodes], 2)
    hollow = cut.containers[nodes] > 0
    layers = [
        _layer(lines, widths + 0.6, INK, edge_alphas * 0.55),
        _layer(lines, widths, _edge_colours(cut, first, second), edge_alphas),
        _layer(discs, radii + 0.9, INK, opacity),
        _layer(discs, radii, WHITE, opacity),
        _layer(discs[hollow], radii[hollow] * 0.6, INK, opacity),
    ]
    return Strokes(*map(np.concatenate, zip(*layers, strict=True)))


def _edge_colours(cut: Cut, first: Array, second: Array) -> Array:
    working = cut.regions.working
    distances = np.linalg.norm(cut.means[first].astype(float) - cut.means[second], axis=1)
    radius = working.in_levels(working.space.natural_radius)
    return ramp(COOL_TO_HOT, distances / (UNLIKE_RADII * radius))


def _layer(ends: Array, radii: Array, colours: Array | str, opacity: Array | float) -> Strokes:
    return Strokes(ends, radii, paints(colours, opacity, len(ends)))
