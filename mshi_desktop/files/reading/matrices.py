"""The formats that hold little but a table of numbers."""

import math
from pathlib import Path

import netpbmfile
import numpy as np

from mshi_desktop.files.reading import colours
from mshi_desktop.files.reading.decoded import FEW_CHANNELS, Decoded
from mshi_desktop.files.reading.raw import read_raw
from mshi_desktop.files.reading.refusals import Refusal, check_plane, check_size


def read_pnm(path: Path, plane: int) -> Decoded:
    with netpbmfile.NetpbmFile(path) as file:
        shape = file.height, file.width, file.depth
        check_size(*shape, itemsize=file.dtype.itemsize)
        check_plane(plane, 1)
        if file.magicnumber in ("P5", "P6"):
            samples = read_raw(path, file.dataoffset, file.dtype, shape)
        else:  # Further images each have a header, which the library would take for pixels.
            samples = file.asarray().reshape(-1, *shape)[0]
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
    check_size(*stack.shape[1:], itemsize=stack.itemsize)
    check_plane(plane, len(stack))
    if not stack.flags.c_contiguous:
        return Decoded(np.array(stack[plane], order="C"), planes=len(stack))
    start = array.offset + plane * stack[0].nbytes
    return Decoded(read_raw(path, start, stack.dtype, stack.shape[1:]), planes=len(stack))


def _has_planes(shape: tuple[int, ...]) -> bool:
    """Of three axes, take the neighbours that are nearer to a square for rows and columns."""
    if len(shape) != 3:
        return len(shape) == 4
    first, middle, last = map(math.log, shape)
    return shape[2] > FEW_CHANNELS and abs(last - middle) <= abs(first - middle)
