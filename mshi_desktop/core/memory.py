"""Refuse a job that cannot fit in memory, before it starts."""

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from mshi_desktop.core.image import Image
from mshi_desktop.errors import MshiError

# A run's peak, beyond the image itself: see `memory` in tests/benchmarks/opening.py.
BYTES_A_PIXEL = 28
BYTES_A_SAMPLE = 6
ALWAYS_FITS = 64 << 20  # Asking the system would take longer than such a job's first step.

UNITS = ((1e9, "GB"), (1e6, "MB"), (1e3, "kB"))
CONTAINER = Path("/sys/fs/cgroup")


def needed_bytes(shape: tuple[int, int], channels: int) -> int:
    """Return about what segmenting takes, where so many channels decide the outlines."""
    return shape[0] * shape[1] * (BYTES_A_PIXEL + BYTES_A_SAMPLE * channels)


def free_bytes() -> int:
    """Return the least that the system, `ulimit` and a container leave to this process."""
    free = [psutil.virtual_memory().available]
    if psutil.LINUX:
        process = psutil.Process()
        if (limit := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            free.append(limit - process.memory_info().vms)
        with suppress(OSError, ValueError):  # Without a limit the file is missing, or says "max".
            free.append(int((CONTAINER / "memory.max").read_text()) - process.memory_info().rss)
    return max(0, min(free))


def require_room(image: Image, channels: Sequence[int] | None = None) -> None:
    """Raise `MshiError` unless a run fits. `channels` are the recipe's."""
    count = len(channels or image.channel_names)
    needed = needed_bytes(image.shape, count)
    if needed <= ALWAYS_FITS or needed <= (free := free_bytes()):
        return
    side = math.isqrt(free // needed_bytes((1, 1), count))
    fewer = "let fewer channels decide the outlines, or " * (needed_bytes(image.shape, 1) <= free)
    raise MshiError(
        f"Segmenting {image.name} needs about {amount(needed)} of memory, and {amount(free)} is "
        f"free; {fewer}crop it to about {side:,} × {side:,} pixels."
    )


def amount(count: int) -> str:
    """Return a number of bytes in words."""
    size, unit = next((each for each in UNITS if count >= each[0]), UNITS[-1])
    return f"{count / size:,.{int(count < 10 * size)}f} {unit}"
