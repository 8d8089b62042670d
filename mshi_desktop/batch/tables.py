"""The two tables of a batch, joined from its records one image at a time."""

import csv
import io
import re
from collections.abc import Iterable

from mshi_desktop.batch.folder import Folder, Standing
from mshi_desktop.batch.items import Item
from mshi_desktop.batch.records import Record, rows_in
from mshi_desktop.batch.summary import Row
from mshi_desktop.files.exports.sheets import ENCODING, csv_text
from mshi_desktop.files.writing import replacing

REGIONS, SUMMARY = "regions.csv", "summary.csv"
WHOLE_AREA = re.compile(r"(area_[^_]+)_objects")


class Headings(list[str]):
    """Those of every image. One that comes late still stands beside its kin."""

    def take(self, headings: Iterable[str]) -> None:
        known, new = set(self), []
        if known.issuperset(headings := list(headings)):
            return
        for heading in headings:
            if heading not in known:
                new.append(heading)
            elif new:
                place = self.index(heading)
                self[place:place], new = new, []
        self.extend(new)


def write_tables(folder: Folder, items: list[Item]) -> None:
    """Write both tables. An image whose record is outdated has a summary, but no numbers."""
    of_rows, of_summary = Headings(["file", "plane"]), Headings()
    for standing in folder.standings(items):
        of_rows.take(standing.record.headings if standing.record else ())
        of_summary.take(_summary(folder, standing))
    with (
        replacing(folder.out / REGIONS) as first,
        replacing(folder.out / SUMMARY) as second,
        first.open("w", encoding=ENCODING, errors="replace", newline="") as regions,
        second.open("w", encoding=ENCODING, errors="replace", newline="") as summary,
    ):
        regions.write(csv_text([of_rows]))
        summary.write(csv_text([of_summary]))
        for standing in folder.standings(items):
            summary.write(csv_text([[*map(_summary(folder, standing).get, of_summary)]]))
            if standing.record and standing.record.headings:
                regions.write(_rows(folder, standing.item, standing.record, of_rows))


def _summary(folder: Folder, standing: Standing) -> Row:
    item, record, mark = standing
    row: Row = {"file": item.name, "plane": item.plane, "state": standing.state}
    row["corrected"] = bool(mark and mark.corrected)
    if record is None:
        return row | {"note": "Not yet run with this recipe."}
    row |= {key: record.summary.get(key) for key in ("regions", "objects")}
    if (groups := record.by_category) is not None:
        names = {number: name for name, number in record.names.items()} | _names(folder)
        if names and "uncategorised" not in names.values():
            names[0] = "uncategorised"
        none = {"count": 0, "share": 0.0 if groups else None}
        none |= {found[1]: 0 for key in record.summary if (found := WHOLE_AREA.fullmatch(key))}
        counted = [(name, groups.get(number, none)) for number, name in names.items()]
        row |= {f"{key}_{name}": own[key] for key in none for name, own in counted}
        row |= {f"{key}_{name}": cell for name, own in counted for key, cell in own.items()}
    return row | record.summary | {"note": record.error or record.warning}


def _rows(folder: Folder, item: Item, record: Record, headings: list[str]) -> str:
    """Return an image's rows under the table's headings, and with today's names of categories."""
    text, names = rows_in(folder.record_path(item)).decode(errors="replace"), _names(folder)
    renamed = {
        _as_cell(old): names[number]
        for old, number in record.names.items()
        if names.get(number, old) != old
    }
    if record.headings == headings and not renamed:
        return text
    file = io.StringIO()
    writer = csv.DictWriter(file, headings)  # The cells are safe for spreadsheets already.
    for row in csv.DictReader(io.StringIO(text, newline=""), record.headings):
        if row.get("category") in renamed:
            row["category"] = _as_cell(renamed[row["category"]])
        writer.writerow(row)
    return file.getvalue()


def _as_cell(text: str) -> str:
    return next(csv.reader(io.StringIO(csv_text([[text]]), newline="")))[0]


def _names(folder: Folder) -> dict[int, str]:
    return {category.number: category.name for category in folder.plan.categories}
