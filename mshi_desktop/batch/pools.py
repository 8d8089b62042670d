"""Where a batch's tasks run: threads, processes or a Dask cluster, each behind an `Executor`."""

import math
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from multiprocessing.synchronize import Event

from mshi_desktop.batch.folder import Folder
from mshi_desktop.batch.items import Item
from mshi_desktop.batch.records import Record
from mshi_desktop.batch.task import work_on
from mshi_desktop.core.memory import free_bytes
from mshi_desktop.errors import MshiError

WORKER_BYTES = 400 << 20  # A process with its kernels loaded, or compiling them.
USUAL_BYTES = 100 << 20  # What an image is taken to need until it has been read.
MOST_PROCESSES = 61  # Windows waits on no more.
CONNECT_SECONDS = 10

_stopping: Event | None = None
"""In a worker process: set once the batch is cancelled."""


@dataclass(frozen=True)
class Pool:
    executor: Executor
    workers: int
    task: Callable[[Folder, Item], Record]

    def submit(self, folder: Folder, item: Item) -> Future[Record]:
        return self.executor.submit(self.task, folder, item)


def core_count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(os.environ.get("NUMBA_NUM_THREADS") or usable or 1)


@contextmanager
def local_pool(most: int, needed: int, processes: bool) -> Iterator[Pool]:
    """Give up to `most` workers: as many as have room for images of the `needed` bytes.

    Leaving the block cancels whatever is still running.
    """
    free = free_bytes()
    workers = max(1, min(most, MOST_PROCESSES, free // (WORKER_BYTES + max(needed, USUAL_BYTES))))
    room = max(needed, free // workers - WORKER_BYTES) if workers > 1 else math.inf
    executor: Executor
    stopping: Event | threading.Event
    if processes:
        context = multiprocessing.get_context("spawn")  # A fork would inherit locks and Qt.
        stopping, threads = context.Event(), max(1, core_count() // workers)
        executor = ProcessPoolExecutor(workers, context, _begin_process, (stopping, threads))
        task = partial(_work_in_process, room=room)
    else:
        stopping, executor = threading.Event(), ThreadPoolExecutor(workers, "batch")
        task = partial(work_on, room=room, cancel=stopping.is_set)
    try:
        yield Pool(executor, workers, task)
    finally:
        stopping.set()
        executor.shutdown(cancel_futures=True)


@contextmanager
def cluster_pool(address: str) -> Iterator[Pool]:
    """Give the workers of a Dask scheduler. They must see the folders under the same paths."""
    try:
        from distributed import Client
    except ImportError:
        raise MshiError(
            "A scheduler needs Dask; install it with pip install distributed."
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MshiError(f"No Dask scheduler answers at {address}; check the address.") from error
    with client:
        # A cluster that grows on demand must see tasks before it has any worker.
        workers = max(8, sum(client.nthreads().values()))
        yield Pool(client.get_executor(pure=False), workers, work_on)


def _begin_process(stopping: Event, threads: int) -> None:
    global _stopping
    _stopping = stopping
    os.environ["NUMBA_NUM_THREADS"] = str(threads)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to deal with.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for its next task for ever."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _work_in_process(folder: Folder, item: Item, room: float) -> Record:
    assert _stopping
    return work_on(folder, item, room, _stopping.is_set)
