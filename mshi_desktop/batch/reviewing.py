"""Keep the exports and the tables up with corrections, between runs."""

from collections.abc import Callable

from mshi_desktop.batch.folder import Folder
from mshi_desktop.batch.items import Item
from mshi_desktop.batch.tables import write_tables
from mshi_desktop.batch.task import forget, work_on
from mshi_desktop.core.result import Result


def bring_up_to_date(
    folder: Folder,
    item: Item,
    known: Result | None = None,
    cancel: Callable[[], bool] | None = None,
) -> None:
    """Write an image's exports again, once its correction was saved or discarded."""
    standing = folder.standing(item)
    if not (standing.mark or folder.started):
        forget(folder, item)
    elif not standing.record or standing.record.form != folder.form(item):
        work_on(folder, item, cancel=cancel, known=known)


def rewrite_tables(folder: Folder, cancel: Callable[[], bool] | None = None) -> None:
    """Write the tables, after measuring any correction that a new rule or scale has outdated."""
    items = folder.items()
    for standing in folder.standings(items):
        if standing.mark and not standing.record:
            work_on(folder, standing.item, cancel=cancel)
    write_tables(folder, items)
