"""Samples that lie in a file just as they will in memory."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from mshi_desktop.arrays import Array
from mshi_desktop.files.reading.refusals import cut_short

LEAST_PIECE = 4 << 20  # Less is read before a thread has started.
MOST_PIECES = min(os.cpu_count() or 1, 4)


def read_raw(path: Path | str, offset: int, stored: DTypeLike, shape: tuple[int, ...]) -> Array:
    """Copy them on several cores, which wins back the time that finding valid pixels takes."""
    samples = np.empty(math.prod(shape), stored)
    count = min(max(samples.nbytes // LEAST_PIECE, 1), MOST_PIECES)

    def read(piece: int) -> None:
        start, end = (samples.size * each // count for each in (piece, piece + 1))
        part = samples[start:end]
        with Path(path).open("rb") as file:
            file.seek(offset + start * samples.itemsize)
            if file.readinto(part.view(np.uint8).data) < part.nbytes:
                raise cut_short()
        if not part.dtype.isnative:
            part.byteswap(inplace=True)

    with ThreadPoolExecutor(count) as pool:
        others = pool.map(read, range(1, count))
        read(0)
        list(others)
    return samples.view(samples.dtype.newbyteorder("=")).reshape(shape)
