"""Keep a second run out of a folder of results, whose tables would mix two recipes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from mshi_desktop.batch.items import BOOKS
from mshi_desktop.errors import MshiError
from mshi_desktop.files.writing import make_folder, write_bytes

RUNNING = f"{BOOKS}/running"


@contextmanager
def claimed(out: Path) -> Iterator[None]:
    """Hold the folder for the block. The claim of a run that was killed does not count."""
    path = out / RUNNING
    with suppress(OSError, ValueError, psutil.Error):
        claim = path.read_bytes()
        if claim == _claim_of(number := int(claim.partition(b" ")[0])):
            raise MshiError(
                f"Another run (process {number}) is writing to {out}; let it end first."
            )
    make_folder(path.parent)
    write_bytes(path, _claim_of(os.getpid()))
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def _claim_of(number: int) -> bytes:
    """The time of its start tells a process from a later one with the same number."""
    process = psutil.Process(number)
    alive = process.status() != psutil.STATUS_ZOMBIE
    return f"{number} {process.create_time():.0f} {alive}".encode()
