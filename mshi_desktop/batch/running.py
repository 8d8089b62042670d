"""Run a recipe on whatever images of a folder still need it, and write the tables."""

import re
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from mshi_desktop.batch.claims import claimed
from mshi_desktop.batch.folder import STARTED, Folder, Standing
from mshi_desktop.batch.items import BOOKS, Item
from mshi_desktop.batch.pools import Pool, cluster_pool, core_count, local_pool
from mshi_desktop.batch.records import Record
from mshi_desktop.batch.tables import write_tables
from mshi_desktop.batch.task import NeedsRoom, forget_untaken, record_failure
from mshi_desktop.errors import MshiError
from mshi_desktop.files.writing import write_bytes

LOOK_SECONDS = 0.1  # How often a cancel is looked for.
DRAFT = re.compile(r"\.[0-9a-f]{12}\.(?!mshi$)\w+")


@dataclass
class Report:
    """How a batch stands."""

    total: int = 0
    """It grows as the planes of stacks become known."""
    run: int = 0
    kept: int = 0
    """The images that were up to date already."""
    failed: dict[str, str] = field(default_factory=dict)
    """For each image that was skipped, why."""
    warnings: dict[str, str] = field(default_factory=dict)
    cancelled: bool = False
    seconds_left: float | None = None

    @property
    def done(self) -> int:
        return self.run + self.kept + len(self.failed)


class Means(NamedTuple):
    """What a batch runs on."""

    workers: int | None = None
    scheduler: str | None = None
    processes: bool = True


Watch = Callable[[Report, Item | None], object]
"""Told of each image that has been dealt with, and once with None before the first."""


class Batch:
    def __init__(
        self,
        folder: Folder,
        watch: Watch = lambda _report, _item: None,
        cancel: Callable[[], bool] = lambda: False,
    ) -> None:
        self._folder, self._watch, self._cancel = folder, watch, cancel
        self._report = Report()
        self._waiting: deque[Item] = deque()
        self._large: list[tuple[int, Item]] = []
        self._suspects: list[Item] = []
        """Those in hand when a worker died."""
        self._first = (0.0, 0)
        """When the first image was done, which also loaded the kernels, and how many were then."""

    def run(self, means: Means) -> Report:
        if means.workers is not None and means.workers < 1:
            raise MshiError(f"workers must be at least 1, not {means.workers}.")
        items = self._folder.items()
        with claimed(self._folder.out):
            return self._run(items, means)

    def _run(self, items: list[Item], means: Means) -> Report:
        folder = self._folder
        folder.settle()
        write_bytes(folder.out / STARTED, b"")
        _remove_drafts(folder, items)
        forget_untaken(folder, items)
        for item in items:
            self._take_up(item)
        self._watch(self._report, None)
        try:
            if means.scheduler and self._waiting:
                with cluster_pool(means.scheduler) as pool:
                    self._feed(pool, self._waiting, last_resort=True)
            else:
                self._run_here(means.workers or core_count(), means.processes)
        finally:
            _remove_drafts(folder, items)  # A worker may have died.
            write_tables(folder, items)
        self._report.cancelled = self._report.done < self._report.total
        return self._report

    def _run_here(self, most: int, processes: bool) -> None:
        """Run the usual images on every core, large ones on fewer, and suspects alone."""
        while (self._waiting or self._large or self._suspects) and not self._cancel():
            queue, needed, alone = self._waiting, 0, False
            if not queue and self._large:
                needed = max(needed for needed, _ in self._large)
                queue, self._large = deque(item for _, item in self._large), []
            elif not queue:
                queue, self._suspects, alone = deque(self._suspects), [], True
            with local_pool(1 if alone else min(most, len(queue)), needed, processes) as pool:
                self._feed(pool, queue, alone)
            if queue is not self._waiting:
                (self._suspects if alone else self._waiting).extend(queue)

    def _feed(self, pool: Pool, queue: deque[Item], last_resort: bool) -> None:
        """Keep the workers busy, with so few tasks out that memory never grows with the folder."""
        out: dict[Future[Record], Item] = {}
        most, broken = 2 * pool.workers - last_resort, False
        while (out or (queue and not broken)) and not self._cancel():
            try:
                while queue and len(out) < most and not broken:
                    future = pool.submit(self._folder, queue[0])
                    out[future] = queue.popleft()
            except BrokenExecutor:
                broken = True
            for future in wait(out, LOOK_SECONDS, FIRST_COMPLETED).done:
                broken |= not self._collect(future, out.pop(future), last_resort)

    def _collect(self, future: Future[Record], item: Item, last_resort: bool) -> bool:
        """Take a task's answer, and tell whether its pool still works."""
        works = True
        try:
            record = future.result()
        except NeedsRoom as room:
            self._large.append((room.args[0], item))
            return True
        except CancelledError:
            raise MshiError("The scheduler was lost; run the batch again to resume.") from None
        except Exception as error:
            works = not isinstance(error, BrokenExecutor)
            if not (works or last_resort):
                self._suspects.append(item)
                return False
            cause = f"({type(error).__name__}); it may be damaged, or too large for the memory"
            record = record_failure(self._folder, item, f"{item.name} ended its worker {cause}.")
        self._count(item, record, ran=True)
        self._estimate()
        self._watch(self._report, item)
        return works

    def _take_up(self, item: Item) -> None:
        self._report.total += 1
        standing = self._folder.standing(item)
        if standing.record and is_up_to_date(self._folder, standing):
            self._count(item, standing.record, ran=False)
        else:
            self._waiting.append(item)

    def _count(self, item: Item, record: Record, ran: bool) -> None:
        report = self._report
        if record.error:
            report.failed[item.title] = record.error
        else:
            report.run, report.kept = report.run + ran, report.kept + (not ran)
        if record.warning:
            report.warnings[item.title] = record.warning
        for plane in record.planes[1:]:
            self._take_up(replace(item, plane=plane))

    def _estimate(self) -> None:
        report, (then, before), now = self._report, self._first, time.monotonic()
        if not before:
            self._first = now, report.run
        elif report.run > before + 1:
            report.seconds_left = (
                (now - then) / (report.run - before) * (report.total - report.done)
            )


def is_up_to_date(folder: Folder, standing: Standing) -> bool:
    """Tell whether a run would write just what is there. A failure is always tried again."""
    item, record, _ = standing
    if not record or record.error or record.form != folder.form(item):
        return False
    return all((folder.out / name).exists() for name in record.outputs)


def _remove_drafts(folder: Folder, items: list[Item]) -> None:
    """Remove the half-written files of a run that was killed."""
    places = {(folder.out / item.name).parent for item in items} | {folder.out, folder.out / BOOKS}
    for path in (path for place in places for path in place.glob(".*")):
        if DRAFT.fullmatch(path.name):
            with suppress(OSError):
                path.unlink()
