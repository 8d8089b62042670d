"""The user's own marks: objects, the selection, what a click would do, and the area of interest."""

import textwrap

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array
from mshi_desktop.core.objects import shapes
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.objects.project import Object, object_map
from mshi_desktop.core.objects.selection import Stroke
from mshi_desktop.drawing.overlays.sheet import Overlay, Sheet, Tag, paints
from mshi_desktop.drawing.palette import INK, SELECTED, UNSORTED, VERMILION, WHITE, YELLOW, rgb
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.drawing.viewport import Viewport

MOST_TAGS = 400
NOTE_WIDTH, NOTE_LINES = 32, 3
AREA_FOR_A_NUMBER = 500  # In square points.

_LASTING: list[tuple[object, Array, list[Tag]]] = []


def marks_key(scene: Scene, viewport: Viewport) -> tuple[object, ...]:
    """Return what decides the marks, so that unchanged ones need not be drawn again."""
    return scene.work, scene.ruled, scene.preview, scene.overlays, viewport


def draw_marks(scene: Scene, viewport: Viewport) -> Overlay | None:
    if (work := scene.work) is None:
        return None
    plane, outline = work.plane, work.project.recipe.preparation.outline
    if not (plane.objects or plane.selection or outline or any(scene.preview)):
        return None
    sheet = Sheet(viewport, scene.image.shape)
    if sheet.canvas.size == 0:
        return None
    tags = _draw_lasting(sheet, scene)
    sheet.patch(plane.selection, SELECTED, 0.35, 2)
    gained, lost = scene.preview
    sheet.patch(gained, YELLOW, 0.25, 2)
    sheet.patch(lost, VERMILION, 0.45, 1)
    for hint in work.clicks.hints if work.clicks else ():
        if isinstance(hint, Stroke):
            _draw_hint(sheet, np.array(hint.points), hint.on_object, 1.5)
        elif isinstance(hint, tuple):
            _draw_hint(sheet, np.array([hint[:2]]), hint[2], 4)
    return sheet.finish(tags)


def _draw_lasting(sheet: Sheet, scene: Scene) -> list[Tag]:
    """Draw the area and the objects, or copy the last drawing: hovering changes neither."""
    assert scene.work
    key = scene.work, scene.ruled, scene.overlays, sheet.viewport
    for known, canvas, tags in tuple(_LASTING):
        if known == key:
            sheet.canvas[:] = canvas
            return tags
    tags = []
    if outline := scene.work.project.recipe.preparation.outline:
        _draw_area(sheet, outline)
    if scene.work.plane.objects and scene.overlays.objects:
        _draw_objects(sheet, scene)
        tags = _tags(scene, sheet.viewport)
    _LASTING[:] = [(key, sheet.canvas.copy(), tags)]
    return tags


def _draw_area(sheet: Sheet, outline: list[shapes.Point]) -> None:
    """Dim what lies outside the area of interest."""
    corners = np.array(outline)
    dots = (corners - (sheet.left, sheet.top)) * sheet.viewport.scale
    sheet.canvas[~algorithms.polygon_mask(dots, sheet.canvas.shape), 3] = 150
    sides = np.hstack([corners, np.roll(corners, 1, axis=0)])
    sheet.strokes(sides, np.full(len(sides), 0.7), paints(WHITE, 1, len(sides)))


def _draw_objects(sheet: Sheet, scene: Scene) -> None:
    assert scene.work
    project, opacity = scene.work.project, scene.overlays.objects
    objects = project.plane.objects
    palette = {each.number: each.colour for each in project.categories}
    colours = (palette.get(o.category or scene.ruled.get(o.number, 0), UNSORTED) for o in objects)
    table = rgb(INK, *colours)
    picked = np.isin([0, *(each.number for each in objects)], scene.work.picked)
    places = np.arange(len(table), dtype=np.int32)
    seen = sheet.seen(object_map(objects, scene.image.shape), places)
    sheet.fill(seen, paints(table, opacity * np.where(picked, 0.45, 0.28)))
    sheet.outline(seen, paints(table, opacity), 1.5)
    if picked.any():
        sheet.outline((places * picked)[seen], paints(WHITE, 1, len(table)), 2)


def _draw_hint(sheet: Sheet, pixels: Array, on_object: bool, radius: float) -> None:
    points = pixels[:, ::-1] + 0.5
    ends = np.hstack([points, np.vstack([points[1:], points[-1:]])])
    for colour, rim in ((WHITE, 1.3), (SELECTED if on_object else VERMILION, 0)):
        sheet.strokes(ends, np.full(len(ends), radius + rim), paints(colour, 1, len(ends)))


def _tags(scene: Scene, viewport: Viewport) -> list[Tag]:
    """Return names and notes, and with the Numbers overlay the numbers of those with room."""
    assert scene.work
    scale, tags = (viewport.scale / viewport.point) ** 2, []
    for each in scene.work.plane.objects:
        numbered = scene.overlays.numbers > 0 and each.patch.area * scale >= AREA_FOR_A_NUMBER
        if (numbered or each.name or each.note) and _in_view(each.patch, viewport):
            row, column = each.patch.heart
            tags.append((column + 0.5, row + 0.5, _text(each, numbered)))
            if len(tags) == MOST_TAGS:
                break
    return tags


def _text(each: Object, numbered: bool) -> str:
    note = textwrap.fill(each.note, NOTE_WIDTH, max_lines=NOTE_LINES, placeholder="…")
    title = f"#{each.number} {each.name}".strip() if numbered else each.name
    return "\n".join(filter(None, [title, note]))


def _in_view(patch: Patch, viewport: Viewport) -> bool:
    rows, columns = patch.box
    across = columns.stop > viewport.left and columns.start < viewport.right
    return across and rows.stop > viewport.top and rows.start < viewport.bottom
