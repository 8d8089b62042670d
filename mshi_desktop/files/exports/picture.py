"""The annotated picture, as a raster or as vectors over the image's own pixels."""

import textwrap
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array
from mshi_desktop.core.timeline import Position
from mshi_desktop.drawing.flatten import flattened
from mshi_desktop.drawing.overlays.captions import Caption, Captions
from mshi_desktop.drawing.overlays.graph import FEW_NODES, graph_strokes
from mshi_desktop.drawing.overlays.marks import NOTE_WIDTH
from mshi_desktop.drawing.overlays.overlay import AREA_A_DIGIT, MOST_NUMBERS
from mshi_desktop.drawing.overlays.sheet import Sheet, paints
from mshi_desktop.drawing.palette import CATEGORIES, INK, UNSORTED, WHITE, rgb
from mshi_desktop.drawing.scale_bar import scale_bar
from mshi_desktop.drawing.scene import Overlays, Scene
from mshi_desktop.drawing.viewport import Viewport
from mshi_desktop.files.exports.subject import Subject
from mshi_desktop.files.figures.style import PAGE_INCHES
from mshi_desktop.files.writing import write_bytes, write_pixels
lazy from mshi_desktop.algorithms.measuring import Shapes
lazy from mshi_desktop.files.figures.annotation import Shape, vector_picture, write_on

VECTOR_ENDINGS = (".svg", ".pdf")
TINTS = {"objects": 0.28, "classes": 0.5, "regions": 0.55}
LEAST_SIDE = 100  # In dots. A legend or a scale bar would hide a smaller picture.
FEW_NUMBERS = 100  # So many still find room beside what they name.
GRAPH_POINTS = 700  # A vector graph is as fine as on a screen of this size.


def write_picture(subject: Subject, path: Path) -> None:
    if (ending := path.suffix.lower()) in VECTOR_ENDINGS:
        write_bytes(path, _vectors(subject, ending))
    else:
        pixels = picture(subject)
        write_pixels(path, pixels, colour=True, alpha=pixels.shape[2] == 4)


def picture(subject: Subject, stride: int = 1) -> Array:
    """Return RGB, or RGBA if some of the image is invalid."""

    def draw(sheet: Sheet) -> None:
        things = subject.things
        colours = rgb(INK, *(thing.colour for thing in things.each))
        seen = sheet.seen(things.places, np.arange(len(colours), dtype=np.int32))
        sheet.fill(seen, paints(colours, _tint(subject)))
        if subject.outlined:
            sheet.outline(seen, paints(colours, 1), 1.5 if subject.content == "objects" else 1)

    pixels = flattened(_scene(subject), stride, None if subject.content == "regions" else draw)
    captions = _captions(subject)
    if min(subject.image.shape) < LEAST_SIDE:
        captions = captions._replace(legend=(), bar=None)
    if not (captions.tags or captions.legend or captions.bar):
        return pixels
    return write_on(pixels, subject.image.shape, captions)


def _tint(subject: Subject) -> float:
    return TINTS[subject.content] * subject.coloured


def _scene(subject: Subject) -> Scene:
    """Return the ground, and whatever is drawn of the regions."""
    shown, looks, result = subject.scene.overlays, subject.looks, subject.result
    overlays = Overlays(0, graph=looks.graph * (shown.graph or 1))
    scene = Scene(subject.image, subject.scene.tones, overlays=overlays)
    if subject.content != "regions":
        return replace(scene, cut=subject.regions) if looks.graph else scene
    overlays = overlays._replace(
        outlines=subject.outlined * (shown.outlines or Overlays().outlines)
    )
    if subject.coloured:
        distinct = shown.distinct or _tint(subject) * (not shown.means)
        overlays = overlays._replace(means=shown.means, distinct=distinct)
    position = Position(result.last)
    return replace(scene, result=result, position=position, cut=subject.regions, overlays=overlays)


def _vectors(subject: Subject, ending: str) -> bytes:
    scene, things, looks = _scene(subject), subject.things, subject.looks
    rows, columns = shape = subject.image.shape
    ground = flattened(replace(scene, overlays=scene.overlays._replace(outlines=0, graph=0)))
    shapes, graph = [], None
    if looks.graph:
        viewport = Viewport.whole(shape, GRAPH_POINTS / max(shape))
        graph = graph_strokes(subject.regions, viewport, scene.overlays.graph)
        graph = graph._replace(radii=graph.radii * 72 * PAGE_INCHES / GRAPH_POINTS)
        if subject.regions.count > FEW_NODES:  # Fine lines need a calm ground.
            frame = np.array([(0, 0), (columns, 0), (columns, rows), (0, rows), (0, 0)])
            shapes.append(Shape([frame], INK, 0.55, 0, 0))
    regions = subject.content == "regions"
    rings: dict[str, list[Array]] = defaultdict(list)
    for thing, parts in zip(things.each, things.polygons(), strict=True):
        rings[WHITE if regions else thing.colour] += [ring for part in parts for ring in part]
    fill = 0 if regions else _tint(subject)
    line = scene.overlays.outlines * (0.45 if looks.graph else 1) if regions else subject.outlined
    spacing = 72 * PAGE_INCHES / max(1, sum(map(len, rings.values()))) ** 0.5
    width = float(np.clip(spacing / 50, 0.15, 0.6 if regions else 1))
    shapes += [Shape(own, colour, fill, line, width) for colour, own in rings.items()]
    return vector_picture(ground, shapes, graph, _captions(subject), ending)


def _captions(subject: Subject) -> Captions:
    looks, regions = subject.looks, subject.content == "regions"
    bar = scale_bar(subject.pixel_size, subject.image.shape[1] / 4) if looks.scale_bar else None
    coloured = not regions and (subject.outlined or subject.coloured)
    captions = Captions(legend=_legend(subject) if looks.legend and coloured else [], bar=bar)
    if regions and not looks.numbers:
        return captions
    things = subject.things
    if not (things.each and (looks.numbers or any(t.name or t.note for t in things.each))):
        return captions
    shapes = algorithms.measure_shapes(things.places, len(things))
    return captions._replace(tags=_tags(subject, shapes), boxes=shapes.boxes)


def _legend(subject: Subject) -> list[tuple[str, str]]:
    things = subject.things
    counts = Counter(thing.category for thing in things.each)
    used = [category for category in things.categories if counts[category]]
    if subject.content == "classes":  # Past the palette's end, colours no longer tell them apart.
        return [(each.colour, each.name) for each in used] * (len(used) <= len(CATEGORIES))
    entries = [(each.colour, f"{each.name} ({counts[each]:,})") for each in used]
    return entries + [(UNSORTED, f"Other ({counts[None]:,})")] * bool(used and counts[None])


def _tags(subject: Subject, shapes: Shapes) -> list[Caption]:
    """Return every name and note. Of many things, only the largest with room get a number."""
    things, looks = subject.things, subject.looks
    points = algorithms.inner_points(things.places, np.vstack([[0, 0], shapes.centres]))[1:]
    areas = shapes.pixels * (72 * PAGE_INCHES / max(things.image.shape)) ** 2
    roomy = np.flatnonzero(areas >= AREA_A_DIGIT / 2 * len(str(things.each[-1].number)))
    few = len(things) <= FEW_NUMBERS
    numbered = set(roomy[np.argsort(-areas[roomy])[:MOST_NUMBERS]].tolist())
    tags = []
    for place, thing in enumerate(things.each):
        name, note = thing.name * looks.names, thing.note * looks.notes
        steps_aside = bool(few or name or note)
        number = str(thing.number) * (looks.numbers and (steps_aside or place in numbered))
        lines = [f"{number} {name}".strip(), *textwrap.wrap(note, NOTE_WIDTH)]
        if text := "\n".join(filter(None, lines)):
            box = tuple(shapes.boxes[place]) if steps_aside else None
            tags.append(Caption(text, tuple(points[place, :2]), box))
    # Those that can move come last, and of those the longest have the first choice.
    return sorted(tags, key=lambda tag: (tag.box is not None, -len(tag.text)))
