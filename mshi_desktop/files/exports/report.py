"""One HTML page that needs no other file, no network and no script."""

import base64
from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template

import numpy as np

from mshi_desktop.assets import RESOURCES
from mshi_desktop.core.regions.measurements import Column
from mshi_desktop.drawing import words
from mshi_desktop.drawing.flatten import stride_for
from mshi_desktop.drawing.plots.panels import Chart
from mshi_desktop.files import provenance
from mshi_desktop.files.exports import charts, sheets
from mshi_desktop.files.exports.picture import picture
from mshi_desktop.files.exports.subject import Subject
from mshi_desktop.files.exports.things import Things
from mshi_desktop.files.figures.still import figure_bytes
from mshi_desktop.files.writing import png_bytes, write_bytes

PICTURE_DOTS = 2400
MOST_ROWS = 500
PRINTED_GROUPS = ("", "area", "perimeter", "roundness", "mean")  # What fits across a page.


def write_report(subject: Subject, path: Path) -> None:
    result, image, things, size = subject.result, subject.image, subject.things, subject.pixel_size
    # Detail, Find Objects and the rules may have changed since the run, which they do not affect.
    latest = subject.scene.work.project.recipe if subject.scene.work else result.recipe
    asked, used = latest.with_run_of(result.recipe), latest.with_run_of(result.used)
    count = f"{len(things):,} {things.word if len(things) == 1 else subject.content}"
    ending = result.ending.message if result.ending else ""
    texts = {
        "name": image.name,
        "summary": " · ".join(filter(None, [used.method.title, ending, count])),
        "listed": f"The first {MOST_ROWS} of {count}." * (len(things) > MOST_ROWS),
        "csv_name": f"{image.stem}.measurements.csv",
        "caveat": _caveat(subject, bool(used.rules)),
    }
    command = [*provenance.command_for(image, size, used), f"--of={subject.content}"]
    pixels = picture(subject, stride_for(image.shape, PICTURE_DOTS))
    subject.tick(0.3)
    markup = {
        "picture": _address("image/png", png_bytes(pixels)),
        "charts": _figure(charts.entropy_curves(subject)) + _figure(charts.histograms(subject)),
        "totals": _totals(things),
        "csv": _address("text/csv", sheets.csv_bytes(sheets.table_of(things))),
        "rows": _table(_columns(things)),
        "command": " ".join(f"<span>{escape(word)}</span>" for word in command),
        "settings": _facts(provenance.settings_of(asked, used)),
        "image": _facts(provenance.facts_of(image, size)),
        "versions": _facts(provenance.versions()),
    }
    page = Template((RESOURCES / "report.html").read_text(encoding="utf-8"))
    text = page.substitute(markup, **{key: escape(text) for key, text in texts.items()})
    write_bytes(path, text.encode(errors="replace"))


def _caveat(subject: Subject, ruled: bool) -> str:
    things = subject.things
    if subject.result.cancelled:
        return f"This run was stopped by hand after {subject.result.last} steps."
    if by_hand := sum(not thing.automatic for thing in things.each):
        edited = words.counted(by_hand, "object")
        return f"The command leaves out the work by hand on {edited}; the project file holds it."
    return "The command leaves out the rules for categories, which are listed below." * ruled


def _address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _figure(panels: Sequence[Chart]) -> str:
    source = _address("image/svg+xml", figure_bytes(panels, ".svg"))
    titles = escape("; ".join(panel.title for panel in panels))
    return f'<img class="chart" width="{460 * min(len(panels), 2)}" alt="{titles}" src="{source}">'


def _columns(things: Things) -> list[Column]:
    table = sheets.table_of(things)
    texts = [name for name in ("category", "name", "note") if any(table.get(name, ()))]
    return [
        Column(things.word, np.array(table[things.word])),
        *(Column(name, np.array(table[name], object)) for name in texts),
        *things.measured,
    ]


def _totals(things: Things) -> str:
    """Return the count and the area of each category."""
    area, areas = things.measured[0], defaultdict(list)
    for thing, value in zip(things.each, area.values.tolist(), strict=True):
        areas[thing.category].append(value)
    if things.word == "class" or not any(areas):
        return ""
    kinds = [*things.categories, *[None] * (None in areas)]
    sums = np.array([sum(areas[kind]) for kind in kinds], float)
    counts = np.array([len(areas[kind]) for kind in kinds])
    return _table(
        [
            Column(
                "category", np.array([kind.name if kind else "Other" for kind in kinds], object)
            ),
            Column("count", counts),
            Column("total area", sums, area.unit),
            Column("mean area", sums / np.maximum(counts, 1), area.unit),
        ]
    )


def _table(columns: Sequence[Column]) -> str:
    def cells(column: Column) -> list[str]:
        kinds = ["number"] * (column.values.dtype != object)
        kinds += ["more"] * (column.group not in PRINTED_GROUPS)
        style, form = f' class="{" ".join(kinds)}"', words.column_format(column.values)
        texts = (escape(format(value, form)) for value in column.values[:MOST_ROWS].tolist())
        return [f"<th{style}>{escape(column.title)}</th>", *(f"<td{style}>{t}</td>" for t in texts)]

    head, *body = (f"<tr>{''.join(row)}</tr>\n" for row in zip(*map(cells, columns), strict=True))
    return f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"


def _facts(facts: Iterable[tuple[str, str]]) -> str:
    rows = (f"<tr><th>{escape(name)}</th><td>{escape(text)}</td></tr>\n" for name, text in facts)
    return f"<table>{''.join(rows)}</table>"
