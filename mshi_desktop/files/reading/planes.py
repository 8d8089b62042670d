"""One file's plane, or the maximum of its slices."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from mshi_desktop.arrays import usable_pixels, with_channels
from mshi_desktop.core.image import has_data
from mshi_desktop.core.stack import slices_of
from mshi_desktop.errors import Cancelled, MshiError
from mshi_desktop.files.reading.decoded import Decoded
from mshi_desktop.files.reading.formats import format_of
from mshi_desktop.files.reading.parts import Part
from mshi_desktop.files.reading.refusals import ChoosePartError, Refusal, TooLargeWhole
from mshi_desktop.hooks import no_tick


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Turn a refusal into one sentence about a file."""
    try:
        yield
    except Refusal as refusal:
        kind = ChoosePartError if isinstance(refusal, TooLargeWhole) else MshiError
        cause, remedy = refusal.args
        raise kind(f"{name} {cause}; {remedy}.") from refusal.__cause__
    except MemoryError:
        raise MshiError(
            f"{name} does not fit in the free memory; close other programs, or crop it."
        ) from None


def read_plane(path: Path, plane: int, part: Part) -> Decoded:
    with naming(path.name or str(path)):
        (decoded,) = _decode(path, [plane], part)
    return decoded


def slices_with(decoded: Decoded, plane: int) -> range:
    """Return the planes of the projection that holds this one."""
    return decoded.slices or slices_of(decoded.axes or (("plane", decoded.planes),), plane)


def project(path: Path, one: Decoded, plane: int, part: Part, nodata: float | None) -> Decoded:
    """Return each pixel's highest valid values, given `one` plane of the slices as read."""
    others = [number for number in slices_with(one, plane) if number != plane]

    def usable(each: Decoded) -> np.ndarray:
        valid = usable_pixels(each.pixels, each.valid)
        return valid if nodata is None else valid & has_data(each.pixels, nodata, each.is_colour)

    with naming(path.name):
        highest, found = with_channels(one.pixels).copy(), usable(one)
        stored = usable_pixels(one.pixels, one.valid)
        for done, each in enumerate(_decode(path, others, replace(part, tick=no_tick))):
            part.tick(done / len(others))
            pixels, valid = with_channels(each.pixels), usable(each)
            if (each.whole_shape, pixels.shape) != (one.whole_shape, highest.shape):
                raise Refusal("has planes of different sizes, so no projection", "choose one")
            highest = highest.astype(np.result_type(highest, pixels), copy=False)
            if valid.all() and found.all():
                np.maximum(highest, pixels, out=highest)
            else:
                np.maximum(highest, pixels, out=highest, where=(valid & found)[..., np.newaxis])
                np.copyto(highest, pixels, where=(valid & ~found)[..., np.newaxis])
                found |= valid
    return replace(one, pixels=highest, valid=stored | found)


def _decode(path: Path, planes: Iterable[int], part: Part) -> Iterator[Decoded]:
    file_format = format_of(path)
    decoded = file_format.read(path, planes, part)
    try:
        yield from decoded
    except Refusal, MemoryError, Cancelled:
        raise
    except Exception as error:  # On bad bytes, decoders raise errors of every type.
        raise Refusal(
            f"is cut short, damaged or a rare kind of {file_format.name} file",
            "copy it again, or save it afresh from the program that made it",
        ) from error
