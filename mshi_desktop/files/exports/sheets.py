"""Tables as CSV that opens right in a spreadsheet, and the graph as GraphML."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array
from mshi_desktop.core.image import Image
from mshi_desktop.core.method import ENTROPY
from mshi_desktop.files.exports.subject import Subject
from mshi_desktop.files.exports.things import Things
from mshi_desktop.files.figures.style import legible
from mshi_desktop.files.writing import write_bytes

Table = dict[str, list[Any]]
"""Each column's heading, and its values."""

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
ENCODING = "utf-8-sig"  # Without the mark, Excel takes the file for the system's code page.
GRAPHML_TYPES = {int: "long", float: "double", str: "string"}


def heading(name: str, unit: str = "") -> str:
    """Return a heading that R and pandas take as it is.

    >>> heading("long axis", "µm"), heading("area", "µm²")
    ('long_axis_um', 'area_um2')
    """
    unit = unit.replace("µ", "u").replace("²", "2")
    return re.sub(r"\s+", "_", f"{name} {unit}".strip())


def measurements_of(things: Things) -> Table:
    table: Table = {}
    for column in things.measured:
        title = heading(column.name, column.unit)  # Two channels may have one name.
        table[heading(column.alias) if title in table else title] = column.values.tolist()
    return table


def table_of(things: Things) -> Table:
    """Return a row for each thing: its number, its texts, its measurements and its map place."""
    table: Table = {things.word: [thing.number for thing in things.each]}
    if things.word == "object" or (things.word == "region" and things.categories):
        table["category"] = [each.category.name if each.category else "" for each in things.each]
    if things.word == "object":
        table["name"] = [thing.name for thing in things.each]
        table["note"] = [thing.note for thing in things.each]
    table |= measurements_of(things)
    if (place := things.image.georeference) and place.transform:
        centres = on_map(things.image, np.column_stack([table["x_px"], table["y_px"]]))
        table["map_x"], table["map_y"] = centres.T.tolist()
    return table


def on_map(image: Image, points: Array) -> Array:
    """Return the map's coordinates of (n, 2) points of a georeferenced image."""
    assert image.georeference
    matrix = np.reshape(image.georeference.transform or (), (2, 3))
    return points[:, :1] * matrix[:, 0] + points[:, 1:] * matrix[:, 1] + matrix[:, 2]


def rows_of(table: Table) -> Iterator[tuple[Any, ...]]:
    return zip(*table.values(), strict=True)


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """Return lines of CSV. A text that a spreadsheet would run as a formula gets a leading '."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [f"'{c}" if type(c) is str and c.startswith(FORMULA_STARTS) else c for c in row]
        for row in rows
    )
    return file.getvalue()


def csv_bytes(table: Table) -> bytes:
    return (csv_text([list(table)]) + csv_text(rows_of(table))).encode(ENCODING, "replace")


def write_measurements(subject: Subject, path: Path) -> None:
    write_bytes(path, csv_bytes(table_of(subject.things)))


def write_curve(subject: Subject, path: Path) -> None:
    """Write a row for each step, and then one for each count of regions."""
    result, regions = subject.result, subject.regions.regions
    steps, merges = result.steps, range(len(regions.entropies))
    table: Table = {
        "stage": ["step"] * len(steps) + ["merge"] * len(merges),
        "index": [*range(len(steps)), *merges],
        "regions": [None] * len(steps) + [regions.hierarchy.count - done for done in merges],
        "entropy_bits": [float(step.entropy) for step in steps] + regions.entropies.tolist(),
    }
    for quantity in result.used.method.quantities:
        values = [step.quantities.get(quantity.key) for step in steps]
        if quantity != ENTROPY and any(value is not None for value in values):
            table[heading(quantity.key, quantity.unit)] = values + [None] * len(merges)
    write_bytes(path, csv_bytes(table))


def write_graph(subject: Subject, path: Path) -> None:
    """Write a node for each row of the table, and an edge for each pair of neighbours."""
    things, table = subject.things, table_of(subject.things)
    numbers = table.pop(things.word)
    if subject.content == "regions":
        edges = subject.regions.edges
    else:
        connectivity = subject.result.used.regions.connectivity
        edges = algorithms.region_graph(things.places, connectivity).edges
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ]
    node = '<node id="{}">'
    for key, (name, values) in enumerate(table.items()):
        kind = GRAPHML_TYPES[type(values[0])] if values else "string"
        title = quoteattr(legible(name))
        lines.append(f'<key id="d{key}" for="node" attr.name={title} attr.type="{kind}"/>')
        node += f'<data key="d{key}">{{}}</data>'
        if kind == "string":
            table[name] = [escape(legible(text)) for text in values]
    lines.append('<graph edgedefault="undirected">')
    lines += map(f"{node}</node>".format, numbers, *table.values(), strict=True)
    ends = np.array([0, *numbers])[edges.T].tolist()
    lines += map('<edge source="{}" target="{}"/>'.format, *ends, strict=True)
    write_bytes(path, "\n".join([*lines, "</graph>", "</graphml>", ""]).encode())
