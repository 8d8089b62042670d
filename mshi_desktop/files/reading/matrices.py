"""The formats that hold little but a table of numbers."""

import math
from pathlib import Path

import netpbmfile
import numpy as np

from mshi_desktop.files.reading import colours
from mshi_desktop.files.reading.decoded import FEW_CHANNELS, Decoded
from mshi_desktop.files.reading.refusals import Refusal, check_plane, check_size


def read_pnm(path: Path, plane: int) -> Decoded:
    with netpbmfile.NetpbmFile(path) as file:
        check_size(file.height, file.width, file.depth)
        check_plane(plane, 1)
        # Further images each have a header, which the library would take for pixels.
        samples = file.asarray().reshape(-1, file.height, file.width, file.depth)[0]
    if file.magicnumber in ("P1", "P4"):  # Here 1 is ink.
        samples = ~samples
    samples = colours.filled(samples, file.maxval)
    return Decoded(*colours.split_alpha(samples)) if "ALPHA" in file.tupltype else Decoded(samples)


def read_npy(path: Path, plane: int) -> Decoded:
    array = np.load(path, mmap_mode="r", allow_pickle=False)
    if not 2 <= array.ndim <= 4 or array.size == 0:
        raise Refusal(
            f"holds an array of shape {array.shape}, which is not an image",
            "save one of (rows, columns), with any planes before and any channels after",
        )
    stack = array if _has_planes(array.shape) else array[np.newaxis]
    check_size(*stack.shape[1:])
    check_plane(plane, len(stack))
    return Decoded(np.array(stack[plane], order="C"), planes=len(stack))


def _has_planes(shape: tuple[int, ...]) -> bool:
    """Of three axes, take the neighbours that are nearer to a square for rows and columns."""
    if len(shape) != 3:
        return len(shape) == 4
    first, middle, last = map(math.log, shape)
    return shape[2] > FEW_CHANNELS and abs(last - middle) <= abs(first - middle)
