"""Image files in: one plane of any format, upright and in the file's own values."""

import logging
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mshi_desktop.core.image import Image
from mshi_desktop.core.reading import Reading
from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading.decoded import Decoded
from mshi_desktop.files.reading.formats import ENDINGS
from mshi_desktop.files.reading.joining import join
from mshi_desktop.files.reading.pairing import joint_name, marks_of, pair_files
from mshi_desktop.files.reading.parts import Part
from mshi_desktop.files.reading.planes import naming, project, read_plane, slices_with
from mshi_desktop.files.reading.refusals import EmptyPlaneError
from mshi_desktop.hooks import Tick, no_tick

__all__ = [
    "ENDINGS",
    "Overview",
    "marks_of",
    "pair_files",
    "read",
    "read_first",
    "read_image",
    "read_overview",
]

PathLike = str | os.PathLike[str]

# The libraries remark on oddities that they read past, and no user can act on that. They are
# quietened for good, since `catch_warnings` is not safe on a worker thread.
warnings.filterwarnings("ignore", module=r"(PIL|imageio|pydicom|tifffile)\b")
for _library in ("imagecodecs", "tifffile"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


class Overview(NamedTuple):
    image: Image
    """Small enough to look at, with every channel."""
    shape: tuple[int, int]
    """The rows and columns of the plane itself."""


def read_image(path: PathLike | Sequence[PathLike], plane: int = 0, **reading: Any) -> Image:
    """Read one plane of an image file, whose format is told from its content.

    Args:
        path: the file, or several of one size that are the channels of one image.
        plane: which page, slice or frame, from 0. No other is decoded, except the earlier frames
            that an animation's frame is drawn over.
        reading: any of `projection=True`, `read_channels=[4, 8]` (from 1),
            `crop=(left, top, right, bottom)`, `nodata=-9999`, `channel_names=["DAPI", "GFP"]`,
            `pixel_size=0.5` or `(x, y)`, and `pixel_unit="um"`.

    Raises:
        MshiError: with the file's name, what is wrong and what to do.
    """
    paths = [Path(path)] if isinstance(path, str | os.PathLike) else [Path(each) for each in path]
    if not paths:
        raise MshiError("The list of files is empty; give one or more.")
    if not hasattr(plane, "__index__") or plane < 0:
        raise MshiError(f"{joint_name(paths)} has no plane {plane!r}; give a whole number, from 0.")
    return read(paths, Reading(plane=plane, **reading))


def read(paths: Sequence[Path], reading: Reading, tick: Tick = no_tick) -> Image:
    """Read a file, or several as channels. `tick` hears of a projection's or a part's progress."""
    name, plane = joint_name(paths), reading.plane
    with naming(name):
        decoded = _decode(paths, reading, Part(reading.crop, reading.read_channels, tick=tick))
        slices = slices_with(decoded, plane) if reading.projection else range(plane, plane + 1)
        image = decoded.image(
            name=name,
            path=paths[0],
            joined=tuple(paths) if len(paths) > 1 else (),
            plane=slices[0],
            projected=len(slices) > 1,
            crop=reading.crop,
            read_channels=reading.read_channels,
        )
        return image.declared(reading)


def read_first(paths: Sequence[Path], reading: Reading, tick: Tick = no_tick) -> Image:
    """Read the plane, or if that has no valid pixel the next one that has."""
    while True:
        try:
            return read(paths, reading, tick)
        except EmptyPlaneError:
            tick(0)
            reading = reading.changed(plane=reading.plane + 1)


def read_overview(paths: Sequence[Path], plane: int = 0, tick: Tick = no_tick) -> Overview:
    """Read a small picture of a plane, however large a TIFF it is in."""
    with naming(name := joint_name(paths)):
        decoded = _decode(paths, Reading(plane=plane), Part(overview=True, tick=tick))
        return Overview(decoded.image(name=name, plane=plane), decoded.whole_shape)


def _decode(paths: Sequence[Path], reading: Reading, part: Part) -> Decoded:
    def finish(path: Path, one: Decoded, own: Part) -> Decoded:
        return project(path, one, reading.plane, own, reading.nodata) if reading.projection else one

    if len(paths) > 1:
        return join(paths, reading.plane, part, finish)
    return finish(paths[0], read_plane(paths[0], reading.plane, part), part)
