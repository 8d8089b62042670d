"""Samples that lie in a file just as they will in memory."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from mshi_desktop.arrays import Array
from mshi_desktop.files.reading.refusals import cut_short


def read_raw(path: Path | str, offset: int, stored: DTypeLike, shape: tuple[int, ...]) -> Array:
    """Return them in the machine's byte order, without a second copy."""
    samples = np.fromfile(path, stored, math.prod(shape), offset=offset)
    if samples.size < math.prod(shape):
        raise cut_short()
    if not samples.dtype.isnative:
        samples = samples.byteswap(inplace=True).view(samples.dtype.newbyteorder())
    return samples.reshape(shape)
