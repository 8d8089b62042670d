"""Threads that do the work, so that the GUI thread never waits."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal, Slot

from mshi_desktop import algorithms
from mshi_desktop.errors import Cancelled, MshiError
from mshi_desktop.hooks import Hooks

PROGRESS_SECONDS = 0.04
COMPILING = "Compiling for this processor (once only)"


class Job:
    """A worker's view of one piece of work."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._reported = ("", 0.0)
        self.started = False
        self.dropped = False
        """Nobody wants this job any more: nothing that it sends arrives."""
        self.stopping = threading.Event()

    @property
    def hooks(self) -> Hooks:
        return Hooks(self._report, self.stopping.is_set)

    def watch_compiling(self) -> AbstractContextManager[None]:
        """Report any compiling inside the block, since it takes seconds."""
        return algorithms.watch_compiling(lambda: self._report(COMPILING, 0))

    def send(self, slot: Callable[..., object], *arguments: object) -> None:
        """Call `slot` on the GUI thread."""
        self._worker.posted.emit(lambda: self.dropped or slot(*arguments))

    def drop(self) -> None:
        self.dropped = True
        self.stopping.set()

    def _report(self, stage: str, done: float) -> None:
        now = time.monotonic()
        if stage != self._reported[0] or now - self._reported[1] > PROGRESS_SECONDS:
            self._reported = (stage, now)
            self.send(self._worker.progressed.emit, stage, done)


class Worker(QObject):
    """One thread, and its jobs. Each job ends exactly once: finished, cancelled or failed."""

    posted = Signal(object)
    progressed = Signal(str, float)
    failed = Signal(str)
    busy_changed = Signal()

    def __init__(self, parent: QObject, name: str) -> None:
        super().__init__(parent)
        # Python's threads, because Qt's have too small a stack to compile on under macOS.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self._thread.submit(int)  # Start it now: when memory has run out, none can be started.
        self._jobs: list[Job] = []
        self.closed = False
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return any(not job.dropped for job in self._jobs)

    def start[Answer](
        self, work: Callable[[Job], Answer], done: Callable[[Answer], object]
    ) -> None:
        """Do `work` instead of all earlier jobs, and give its answer to `done`."""
        for job in self._jobs:
            job.drop()
        self.append(work, done)

    def follow[Answer](
        self, work: Callable[[Job], Answer], done: Callable[[Answer], object]
    ) -> None:
        """Do `work` after the job in hand, instead of any that wait: a stream never starves."""
        for job in self._jobs:
            if not job.started:
                job.drop()
        self.append(work, done)

    def append[Answer](
        self, work: Callable[[Job], Answer], done: Callable[[Answer], object]
    ) -> None:
        """Do `work` after all earlier jobs."""
        if self.closed:
            return
        job = Job(self)
        self._jobs.append(job)
        self._thread.submit(self._do, job, work, done)
        self.busy_changed.emit()

    def stop(self) -> None:
        """Ask the jobs to end early, but still take their answers."""
        for job in self._jobs:
            job.stopping.set()

    def drop(self) -> None:
        """Cancel the jobs, and ignore their answers."""
        for job in self._jobs:
            job.drop()
        self.busy_changed.emit()

    def join(self) -> None:
        self._thread.shutdown()

    def _do(self, job: Job, work: Callable[[Job], Any], done: Callable[[Any], object]) -> None:
        job.started = True
        try:
            if not job.dropped:
                job.send(done, work(job))
        except Cancelled:
            pass
        except MshiError as error:
            job.send(self.failed.emit, str(error))
        except Exception as error:
            job.send(self._report_fault, error)
        finally:
            self.posted.emit(lambda: self._end(job))

    def _report_fault(self, error: Exception) -> None:
        if isinstance(error, MemoryError):
            self.failed.emit("There is not enough memory; try a smaller image or fewer channels.")
        else:
            self.failed.emit(f"An unexpected error occurred: {type(error).__name__}: {error}")
        raise error  # For the log and its dialog.

    def _end(self, job: Job) -> None:
        self._jobs.remove(job)
        self.busy_changed.emit()

    @Slot(object)
    def _call(self, function: Callable[[], object]) -> None:
        function()


class Workers(QObject):
    """Makes the window's workers, gathers their errors, and sees them out."""

    failed = Signal(str)

    def __init__(self, parent: QObject, elder: Workers | None = None) -> None:
        """An `elder`, of another window, sees these out with its own."""
        super().__init__(parent)
        self._keepers = [self, *filter(None, [elder])]
        self._all: list[Worker] = []
        self._finishing: list[Worker] = []

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self._all)

    def new(self, name: str, finish: bool = False) -> Worker:
        """Return a new worker. With `finish`, its jobs are completed even if the window closes."""
        worker = Worker(self, name)
        worker.failed.connect(self.failed)
        for keeper in self._keepers:
            keeper._all.append(worker)
            keeper._finishing += [worker] * finish
        return worker

    def close(self) -> None:
        """Take no more jobs, and cancel those that can be."""
        for worker in self._all:
            worker.closed = True
            if worker not in self._finishing:
                worker.drop()

    def join(self) -> None:
        """Wait for the threads to end."""
        self.close()
        for worker in self._all:
            worker.join()
