"""Outlines for other programs: ImageJ's ROIs, and GeoJSON for QuPath and for maps."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_json
lazy import roifile

from mshi_desktop.arrays import Array
from mshi_desktop.core.image import Image
from mshi_desktop.core.stack import position_of
from mshi_desktop.errors import MshiError
from mshi_desktop.files.exports.sheets import measurements_of, on_map, rows_of, table_of
from mshi_desktop.files.exports.subject import Subject
from mshi_desktop.files.exports.things import Thing, Things
from mshi_desktop.files.writing import replacing

MOVE, LINE, CLOSE = 0, 1, 4  # The steps of a composite ROI's path.
LARGEST_SHORT = 32767
WGS_84 = 4326


def write_rois(subject: Subject, path: Path) -> None:
    things, image = subject.things, subject.image
    position = _stack_position(image)

    def roi(thing: Thing, parts: list[list[Array]]) -> roifile.ImagejRoi:
        rings = [ring for part in parts for ring in part]
        corners = rings[0][:-1] if len(rings) == 1 else np.concatenate(rings)
        (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        made = roifile.ImagejRoi(name=str(thing.number), props=_props(thing), **position)
        made.left, made.top, made.right, made.bottom = left, top, right, bottom
        if len(rings) == 1 and max(right, bottom, len(corners)) <= LARGEST_SHORT:
            made.roitype, made.n_coordinates = roifile.ROI_TYPE.TRACED, len(corners)
            made.integer_coordinates = corners - (left, top)
        else:
            made.roitype, made.multi_coordinates = roifile.ROI_TYPE.RECT, _composite(rings)
            made.shape_roi_size = len(made.multi_coordinates)
        if thing.category:
            made.stroke_color = bytes.fromhex(f"ff{thing.colour[1:]}")
            made.group = thing.category.number if thing.category.number < 256 else 0
        return made

    with replacing(path) as draft:
        roifile.roiwrite(draft, map(roi, things.each, _in_file(things), strict=True), mode="w")


def _in_file(things: Things) -> Iterator[list[list[Array]]]:
    """Yield the polygons where they lie in the file, which is what the other program has open."""
    corners = things.rings.corners + (things.image.crop or (0, 0))[:2]
    return things.rings._replace(corners=corners).polygons(len(things))


def _stack_position(image: Image) -> dict[str, Any]:
    """Return the fields that tie a ROI to its plane. With none, it shows on every plane."""
    if image.planes == 1:
        return {}
    places = dict(zip(dict(image.stack), position_of(image.stack, image.plane), strict=True))
    if len(places) == 1 and image.kind != "channels":
        return {"position": (image.plane + 1) * (not image.projected)}
    depth = places.get("slice", -1) + 1
    return {"z_position": depth * (not image.projected), "t_position": places.get("time", -1) + 1}


def _composite(rings: list[Array]) -> Array:
    pieces = []
    for ring in rings:
        steps = np.full((len(ring), 3), LINE, np.float32)
        steps[:, 1:], steps[0, 0], steps[-1, 0] = ring, MOVE, CLOSE
        pieces.append(steps.ravel()[:-2])
    return np.concatenate(pieces)


def _props(thing: Thing) -> str:
    texts = {"category": thing.category and thing.category.name, "name": thing.name}
    lines = "".join(
        f"{key}: {' '.join(text.split())}\n"
        for key, text in (texts | {"note": thing.note}).items()
        if text
    )
    # roifile counts an emoji as one unit where it takes two, so readers stop that much short.
    return lines + "\n" * sum(letter > "\uffff" for letter in lines)


def write_qupath(subject: Subject, path: Path) -> None:
    things, table = subject.things, measurements_of(subject.things)

    def properties(thing: Thing, row: tuple[float, ...]) -> dict[str, Any]:
        detected = thing.automatic and things.word != "class"
        found: dict[str, Any] = {
            "objectType": "detection" if detected else "annotation",
            "name": thing.name or str(thing.number),
            "measurements": {things.word: thing.number, **dict(zip(table, row, strict=True))},
        }
        if thing.category:
            colour = list(bytes.fromhex(thing.colour[1:]))
            found["classification"] = {"name": thing.category.name, "color": colour}
        if thing.note:
            found["metadata"] = {"ANNOTATION_DESCRIPTION": thing.note}
        return found

    shapes = map(_geometry, _in_file(things))
    _write_features(path, {}, shapes, map(properties, things.each, rows_of(table), strict=True))


def write_map(subject: Subject, path: Path) -> None:
    system, things = _coordinate_system(subject.image), subject.things
    rings = things.rings._replace(corners=on_map(subject.image, things.rings.corners))
    origin, *sides = on_map(subject.image, np.array([[0, 0], [1, 0], [0, 1]]))
    turn = 1 if np.linalg.det(np.array(sides) - origin) > 0 else -1  # Outlines run anticlockwise.
    shapes = (_geometry(parts, turn) for parts in rings.polygons(len(things)))
    _write_features(path, system, shapes, _records(table_of(things)))


def write_centroids(subject: Subject, path: Path) -> None:
    system, table = _coordinate_system(subject.image), table_of(subject.things)
    places = zip(table["map_x"], table["map_y"], strict=True)
    points = ({"type": "Point", "coordinates": place} for place in places)
    _write_features(path, system, points, _records(table))


def check_on_map(image: Image) -> None:
    if not (image.georeference and image.georeference.transform):
        cause = "only control points" if image.georeference else "no place on a map"
        raise MshiError(f"{image.name} has {cause}; use a GeoTIFF, or export for QuPath or Fiji.")


def _coordinate_system(image: Image) -> dict[str, Any]:
    """Name the system even if it has no code, or readers would take the numbers for degrees."""
    assert image.georeference
    code = image.georeference.epsg
    name = f"urn:ogc:def:crs:EPSG::{code}" if code else 'LOCAL_CS["That of the source image"]'
    name = "urn:ogc:def:crs:OGC:1.3:CRS84" if code == WGS_84 else name  # Longitude comes first.
    return {"crs": {"type": "name", "properties": {"name": name}}}


def _records(table: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(table, row, strict=True)) for row in rows_of(table))


def _geometry(parts: list[list[Array]], turn: int = 1) -> dict[str, Any]:
    polygons = [[ring[::turn].tolist() for ring in part] for part in parts]
    if len(polygons) == 1:
        return {"type": "Polygon", "coordinates": polygons[0]}
    return {"type": "MultiPolygon", "coordinates": polygons}


def _write_features(
    path: Path, header: dict[str, Any], shapes: Iterable[object], properties: Iterable[object]
) -> None:
    """Write a feature to a line. One at a time, they neither fill memory nor hold up the window."""
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(to_json({"type": "FeatureCollection", **header})[:-1] + b',"features":[')
        for index, (shape, own) in enumerate(zip(shapes, properties, strict=True)):
            feature = {"type": "Feature", "geometry": shape, "properties": own}
            file.write(b",\n"[not index :] + to_json(feature, inf_nan_mode="null"))
        file.write(b"\n]}\n")
