"""COCO and YOLO, in pieces that also make one data set of many images."""

import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_json

from mshi_desktop import algorithms
from mshi_desktop.algorithms import tracing
from mshi_desktop.arrays import with_channels
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.project import Category
from mshi_desktop.drawing.tones import Tones, shade
from mshi_desktop.files.exports.subject import Subject
from mshi_desktop.files.exports.things import Thing, Things
from mshi_desktop.files.writing import png_bytes, replacing

CocoImage = tuple[str, tuple[int, int], Iterable[dict[str, Any]]]
"""A picture's file name, its rows and columns, and its annotations."""


def upright_png(image: Image) -> bytes:
    """Return the picture that the annotations fit: upright, in 8 bits, and with no metadata."""
    if image.pixels.dtype == np.uint8 and image.kind != "channels" and image.valid.all():
        return png_bytes(image.pixels)
    rgba = shade(with_channels(image.pixels), image.valid, image, Tones.of(image))
    return png_bytes(rgba[..., 0] if image.kind == "grey" else rgba[..., :3])


def spare_number(categories: Sequence[Category]) -> int:
    """Return the number for things without a category: the one after the last."""
    return max((category.number for category in categories), default=0) + 1


def category_names(categories: Sequence[Category], spare: bool = True) -> dict[int, str]:
    names = {category.number: category.name for category in categories}
    if spare or not names:
        names[spare_number(categories)] = "uncategorised" if names else "object"
    return names


def coco_annotations(things: Things, polygons: bool = False) -> Iterator[dict[str, Any]]:
    """Yield one image's annotations, without the ids that `write_coco_set` gives them."""
    count, spare = len(things), spare_number(things.categories)
    shapes = algorithms.measure_shapes(things.places, count)
    outlines: Iterable[object]
    if polygons:
        traced = tracing.trace_slit_rings(things.places).polygons(count)
        outlines = ([ring[:-1].ravel().tolist() for (ring,) in parts] for parts in traced)
    else:
        runs = tracing.run_lengths(things.places, count)
        outlines = ({"size": things.image.shape, "counts": own.tolist()} for own in runs)
    facts = zip(things.each, shapes.pixels.tolist(), shapes.boxes.tolist(), outlines, strict=True)
    for thing, area, box, outline in facts:
        texts = {key: text for key, text in (("name", thing.name), ("note", thing.note)) if text}
        yield {
            "category_id": _category(thing, spare),
            "iscrowd": 0,
            "area": area,
            "bbox": box,
            "attributes": {"number": thing.number, **texts},
            "segmentation": outline,
        }


def write_coco_set(path: Path, images: Iterable[CocoImage], categories: Sequence[Category]) -> None:
    """Write one JSON file. It takes the images one at a time, and numbers all from 1."""
    listed, used, count = [], set(), 0
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(b'{"info":{},"licenses":[],"annotations":[')
        for number, (name, (rows, columns), annotations) in enumerate(images, 1):
            listed.append({"id": number, "file_name": name, "width": columns, "height": rows})
            for annotation in annotations:
                count += 1
                used.add(annotation["category_id"])
                whole = {"id": count, "image_id": number, **annotation}
                # pycocotools reads in the system's encoding, so only ASCII is safe.
                plain = (line := to_json(whole)).isascii()
                file.write(b",\n"[count == 1 :] + (line if plain else json.dumps(whole).encode()))
        names = category_names(categories, spare_number(categories) in used)
        kinds = [{"id": n, "name": name, "supercategory": ""} for n, name in names.items()]
        file.write(b"\n]," + json.dumps({"images": listed, "categories": kinds})[1:].encode())


def picture_beside(path: Path) -> Path:
    return path.with_suffix(".image.png")


def write_coco(subject: Subject, path: Path, polygons: bool = False) -> None:
    things, picture = subject.things, picture_beside(path)
    entry = picture.name, things.image.shape, coco_annotations(things, polygons)
    with replacing(picture) as draft:  # It takes its place only if the annotations do.
        draft.write_bytes(upright_png(things.image))
        write_coco_set(path, [entry], things.categories)


def yolo_text(things: Things) -> str:
    """Return one image's label file: each line is a category from 0, and a polygon from 0 to 1."""
    spare, lines = spare_number(things.categories), []
    # Corners are whole numbers, so each is put into words once.
    across, down = (
        np.array([f"{place / length:.7g}" for place in range(length + 1)], object)
        for length in things.image.shape[::-1]
    )
    traced = tracing.trace_slit_rings(things.places).polygons(len(things))
    for thing, parts in zip(things.each, traced, strict=True):
        x, y = tracing.joined([ring for (ring,) in parts])[:-1].T
        corners = " ".join(np.column_stack([across[x], down[y]]).ravel().tolist())
        lines.append(f"{_category(thing, spare) - 1} {corners}\n")
    return "".join(lines)


def yolo_yaml(categories: Sequence[Category], spare: bool = True) -> str:
    """Return `data.yaml` for the folders `images` and `labels` beside it."""
    names = category_names(categories, spare)
    lines = [
        f"  {number - 1}: {json.dumps(names.get(number, f'unused {number}'), ensure_ascii=False)}\n"
        for number in range(1, max(names) + 1)
    ]
    return "train: images\nval: images\nnames:\n" + "".join(lines)


def write_yolo(subject: Subject, path: Path) -> None:
    things, stem = subject.things, subject.image.stem
    spare = not all(thing.category for thing in things.each)
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr("data.yaml", yolo_yaml(things.categories, spare))
        archive.writestr(f"images/{stem}.png", upright_png(things.image))
        archive.writestr(f"labels/{stem}.txt", yolo_text(things), zipfile.ZIP_DEFLATED, 1)


def _category(thing: Thing, spare: int) -> int:
    return thing.category.number if thing.category else spare
