"""The work on one image. It runs in a thread, in another process or on another machine."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from mshi_desktop.api.recipes import Outcome, carry_out, outcome_of
from mshi_desktop.batch.corrections import load_correction, same_image, same_pixels
from mshi_desktop.batch.folder import Folder
from mshi_desktop.batch.items import BOOKS, OUTPUT, Item
from mshi_desktop.batch.records import Mark, Record
from mshi_desktop.batch.summary import by_category, summary_of
from mshi_desktop.core.image import Image
from mshi_desktop.core.memory import needed_bytes
from mshi_desktop.core.result import Result
from mshi_desktop.core.stack import slices_of
from mshi_desktop.errors import Cancelled, MshiError
from mshi_desktop.files.exports.sheets import csv_text, rows_of
from mshi_desktop.hooks import Hooks


class NeedsRoom(Exception):  # noqa: N818  (not an error: it is run again, beside fewer others)
    """Its argument is the bytes that the image needs."""


def work_on(
    folder: Folder,
    item: Item,
    room: float = math.inf,
    cancel: Callable[[], bool] | None = None,
    known: Result | None = None,
) -> Record:
    """Write an image's exports and then its record. A failure is a record too.

    Args:
        room: the bytes that it may use.
        known: a run that may save one of a corrected image.
    """
    mark, planes = folder.mark(item), None
    # Taken before the files are read, so that a change from now on outdates the record.
    blank = Record(basis=folder.basis(item, mark), form=folder.form(item))
    try:
        image = folder.read(item)
        planes = planes_of(folder, image)
        channels = len(folder.plan.recipe.preparation.channels or image.channel_names)
        if (needed := needed_bytes(image.shape, channels) + image.pixels.nbytes) > room:
            raise NeedsRoom(needed)
        outcome = _outcome(folder, item, image, mark, Hooks(cancel=cancel), known)
        parts, rows = _written(folder, item, outcome, image)
        if mark and not same_pixels(image, outcome.result.image):
            parts["warning"] = (
                f"{image.name} is no longer the image that was corrected; the results are the "
                "correction's until you discard it."
            )
        return _kept(folder, item, blank.model_copy(update={**parts, "planes": planes}), rows)
    except Cancelled, NeedsRoom:
        raise
    except Exception as error:  # Whatever it is, the other images go on.
        return record_failure(folder, item, _sentence(item, error), planes or _peek(folder, item))


def record_failure(folder: Folder, item: Item, sentence: str, planes: Iterable[int] = ()) -> Record:
    record = Record(basis=folder.basis(item, folder.mark(item)), error=sentence, planes=[*planes])
    with suppress(MshiError):  # The disk may be what failed.
        _kept(folder, item, record)
    return record


def forget(folder: Folder, item: Item) -> None:
    """Remove an image's exports and its record."""
    _remove_outputs(folder, item, ())
    folder.record_path(item).unlink(missing_ok=True)


def forget_untaken(folder: Folder, items: list[Item]) -> None:
    """Remove the results of planes, projections and pairs that only an earlier recipe took.

    Those of a file that has merely gone stay, since no run could make them again.
    """
    taken = {folder.record_path(standing.item) for standing in folder.standings(items)}
    for path in {*(folder.out / BOOKS).glob("*.record")} - taken:
        if (record := Record.read(path)) and record.taking not in ("", folder.taking):
            _remove(folder, record.outputs)
            with suppress(OSError):
                path.unlink()


def planes_of(folder: Folder, image: Image) -> list[int]:
    """Return the planes of an image's file that the recipe takes, if this is the first."""
    if image.plane or not folder.plan.every_plane:
        return []
    projection = folder.plan.reading.projection
    return [n for n in range(image.planes) if not projection or slices_of(image.stack, n)[0] == n]


def _peek(folder: Folder, item: Item) -> list[int]:
    """A stack's first plane may be its only bad one."""
    with suppress(MshiError):
        if item.plane == 0 and folder.plan.every_plane:
            return planes_of(folder, replace(folder.read(replace(item, plane=1)), plane=0))
    return []


def _outcome(
    folder: Folder, item: Item, image: Image, mark: Mark | None, hooks: Hooks, known: Result | None
) -> Outcome:
    if not mark:
        return carry_out(folder.plan, image, hooks)
    project = load_correction(folder, item, mark)[0]
    if known and same_image(known.image, project.plane.image):
        project = project.with_plane(image=known.image)
    return outcome_of(folder.plan, project, hooks, known)


def output_stem(item: Item, image: Image) -> str:
    return item.stem + image.stem.removeprefix(PurePosixPath(image.name).stem)


def _written(
    folder: Folder, item: Item, outcome: Outcome, image: Image
) -> tuple[dict[str, Any], str]:
    """Write the exports. Return the parts of the record, and the rows of the table."""
    table, things = outcome.table, outcome.subject.things
    objects = outcome.subject.content == "objects"
    parts = {
        "height": outcome.result.image.shape[0],
        "summary": summary_of(outcome),
        "by_category": by_category(things) if objects else None,
        "headings": ["file", "plane", *table],
        "names": {each.name: each.number for each in things.categories if objects},
    }
    paths = outcome.save(folder.out / PurePosixPath(item.name).parent, output_stem(item, image))
    parts["outputs"] = [path.relative_to(folder.out).as_posix() for path in paths]
    return parts, csv_text((item.name, item.plane, *row) for row in rows_of(table))


def _kept(folder: Folder, item: Item, record: Record, rows: str = "") -> Record:
    _remove_outputs(folder, item, record.outputs)
    record = record.model_copy(update={"taking": folder.taking})
    record.write(folder.record_path(item), rows.encode(errors="replace"))
    return record


def _remove_outputs(folder: Folder, item: Item, but: Iterable[str]) -> None:
    """Remove what an earlier run wrote for this image, which would pass for current."""
    if earlier := Record.read(folder.record_path(item)):
        _remove(folder, {*earlier.outputs} - {*but})


def _remove(folder: Folder, outputs: Iterable[str]) -> None:
    """Records may come from elsewhere, so only exports among the results are believed."""
    for path in (folder.out / name for name in outputs):
        inside = path.is_relative_to(folder.out) and ".." not in path.parts
        if inside and OUTPUT.fullmatch(path.name):
            with suppress(OSError):
                path.unlink()


def _sentence(item: Item, error: Exception) -> str:
    if isinstance(error, MshiError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"{item.title} does not fit in the free memory; close other programs, or crop it."
    return f"An unexpected error occurred: {type(error).__name__}: {error}"
