"""A comparison as pictures, and as a chart of what each result costs and loses."""

import math
from collections.abc import Iterable

import numpy as np

from mshi_desktop.arrays import Array, with_channels
from mshi_desktop.core.comparing.contender import Comparison, Contender
from mshi_desktop.core.image import Image
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.settings import AUTOMATIC
from mshi_desktop.drawing import words
from mshi_desktop.drawing.overlays.sheet import Sheet, paints
from mshi_desktop.drawing.palette import GREEN, HEAT, PINK, SKY, VERMILION, WHITE, ramp
from mshi_desktop.drawing.plots.panels import Axis, Chart, Panel, Plate, Series
from mshi_desktop.drawing.tones import Tones, shade
from mshi_desktop.drawing.viewport import Raster, Viewport

ORIGINAL, REFERENCE = "Original", "Reference"
COLOURS = ("muted", "accent", "contrast", GREEN, PINK, SKY, VERMILION, "text")
PLATE_SIDE = 1000
MOST_NAMED = 2  # Settings in a name.


def name_of(recipe: Recipe, rivals: Iterable[Recipe] = ()) -> str:
    """Return the method's title, with the settings that tell it from rivals of the same method."""
    alike = [rival for rival in rivals if rival.method.name == recipe.method.name]
    parts = _differences(recipe, alike)
    title = recipe.method.title + (f" on {recipe.earlier.title}" if recipe.earlier else "")
    return ", ".join([title, *parts[:MOST_NAMED]]) + "…" * (len(parts) > MOST_NAMED)


def settings_of(recipe: Recipe) -> str:
    """Return the settings that are not the method's defaults."""
    usual = Recipe(method=type(recipe.method)()).changed(**recipe.method.starts)
    return ", ".join(_differences(recipe, [usual]))


def _differences(recipe: Recipe, others: list[Recipe]) -> list[str]:
    ours, theirs = recipe.values(), [other.values() for other in others]
    return [
        f"{option.look.title.lower()} {_spelt(ours[option.name])}"
        for option in recipe.options()
        if option.name not in ("area", *dict(recipe.finding))
        and any(values[option.name] != ours[option.name] for values in theirs)
    ]


def _spelt(value: object) -> str:
    if value is None:
        return AUTOMATIC
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return "+".join(map(str, value))
    return words.number(value) if isinstance(value, float) else str(value)


def draw_contender(contender: Contender, image: Image, tones: Tones, viewport: Viewport) -> Raster:
    rows, columns = window = viewport.window(image.shape)
    values, valid = with_channels(contender.picture(window)), contender.labels[window] > 0
    return Raster(shade(values, valid, image, tones), columns.start, rows.start, rows.step)


def draw_outlines(contender: Contender, sheet: Sheet, opacity: float) -> Raster | None:
    """Outline its regions on the sheet, more faintly where they crowd."""
    if not (contender.outlined and opacity and sheet.canvas.size):
        return None
    count = int(contender.scores["regions"])
    spacing = math.sqrt(contender.labels.size / count) * sheet.viewport.scale / sheet.viewport.point
    seen = sheet.seen(contender.labels, np.arange(count + 1, dtype=np.int32))
    sheet.outline(seen, paints(WHITE, opacity * min(max(spacing / 60, 0.15), 1), count + 1), 1)
    return sheet.finish([]).raster


def draw_disagreement(shares: Array, image: Image, tones: Tones, viewport: Viewport) -> Raster:
    """Colour the shares over a dim copy of the image, which keeps the viewer's bearings."""
    rows, columns = window = viewport.window(image.shape)
    valid = image.valid[window]
    rgba = shade(with_channels(image.pixels[window]), valid, image, tones)
    heat = ramp(HEAT, np.linspace(0, 1, 256)).astype(np.uint8) // 4 * 3
    rgba[..., :3] = rgba[..., 1:2] // 4 + heat[(shares[window] * 255).astype(np.uint8)]
    return Raster(rgba * valid[..., np.newaxis], columns.start, rows.start, rows.step)


def colour_of(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def plane_chart(comparison: Comparison, named: bool = True, first: int = 0) -> Chart:
    """Return each contender's place among layout and region entropy, and its merge tree.

    Colours start at the `first`, and colour 0 is the original's.
    """
    trees, dots = list[Series](), list[Series]()
    for index, (name, each) in enumerate(comparison.items(), first):
        x, y = (np.array([each.scores[key]]) for key in ("layout_entropy", "region_entropy"))
        dots.append(Series("dots", x, y, colour_of(index), name * named, size=1.7))
        if each.tree is not None:
            title = "merge tree" * (not trees)
            trees.append(Series("line", each.tree[0], each.tree[1], colour_of(index), title, 0.7))
    axes = Axis("layout entropy (bits)"), Axis("region entropy (bits)")
    return Chart("Cost and loss", *axes, (*trees, *dots))


def plate(name: str, contender: Contender, image: Image, tones: Tones, side: int) -> Plate:
    """Return a contender's picture with its outlines, at most `side` pixels long."""
    scale = side / max(image.shape)
    viewport = Viewport.whole(image.shape, scale if scale < 1 or contender.outlined else 1)
    raster, sheet = draw_contender(contender, image, tones, viewport), Sheet(viewport, image.shape)
    rgba, stride = raster.rgba, int(raster.pitch)
    if sheet.canvas.size:
        rgba = sheet.canvas = rgba.take(sheet.rows // stride, 0).take(sheet.columns // stride, 1)
        draw_outlines(contender, sheet, 0.9)
    return Plate(name, rgba, summary(contender))


def summary(contender: Contender) -> str:
    scores = contender.scores
    return f"{words.regions(int(scores['regions']))}, {scores['image_entropy']:.2f} bits"


def figure_panels(comparison: Comparison, image: Image, tones: Tones) -> list[Panel]:
    plates = [plate(name, each, image, tones, PLATE_SIDE) for name, each in comparison.items()]
    return [*plates, plane_chart(comparison)]
