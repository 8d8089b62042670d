"""One plane of an image, as its file holds it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from mshi_desktop.arrays import Array, Mask, checked_pixels, usable_pixels, with_channels
from mshi_desktop.errors import MshiError

Kind = Literal["grey", "colour", "channels"]


@dataclass(frozen=True)
class PixelSize:
    """The width and height of one pixel."""

    x: float
    y: float
    unit: str
    """Such as "um", "mm" or "m". A map's may be "degree", which never becomes an area."""


@dataclass(frozen=True)
class Georeference:
    """Where an image lies on a map."""

    transform: tuple[float, ...] | None
    """(a, b, c, d, e, f): x = a·column + b·row + c and y = d·column + e·row + f, with (0, 0) at
    the first pixel's top left corner. None where the file has only control points."""
    epsg: int | None
    """The code of the coordinate system, unless the file defines its own."""
    tags: tuple[tuple[int, int, int, Any], ...]
    """The file's GeoTIFF tags as (code, type, count, value), for an export to carry over."""


@dataclass(frozen=True, eq=False)
class Image:
    """Pixels, and what is known about them. Build one with `from_array` or `read_image`."""

    pixels: Array
    """(rows, columns) or (rows, columns, channels), in the file's own values, without alpha."""
    valid: Mask
    """False where the file has no value: transparent, nodata, NaN or infinite."""
    kind: Kind
    """Only "colour" is taken for sRGB. A microscope's three "channels" are not."""
    channel_names: tuple[str, ...]
    name: str = "array"
    path: Path | None = None
    pixel_size: PixelSize | None = None
    plane: int = 0
    planes: int = 1
    inverted: bool = False
    """Whether low values are shown white, as in a radiograph. Only the display heeds it."""
    georeference: Georeference | None = None

    @classmethod
    def from_array(
        cls,
        array: ArrayLike,
        valid: ArrayLike | None = None,
        kind: Kind | None = None,
        channel_names: tuple[str, ...] | None = None,
        **facts: Any,
    ) -> Self:
        """Check an array and wrap it, without copying. Three channels are colour unless told.

        `facts` are the remaining fields, such as `name` and `pixel_size`.
        """
        name = facts.get("name", "array")
        pixels = checked_pixels(array, name)
        if pixels.dtype in (np.bool_, np.float16):  # Neither can hold a mean of its own values.
            pixels = pixels.astype(np.uint8 if pixels.dtype == np.bool_ else np.float32)
        channels = with_channels(pixels).shape[2]
        if channels == 1:
            pixels, kind = pixels.reshape(pixels.shape[:2]), "grey"
        kind = kind or ("colour" if channels == 3 else "channels")
        if channels > 1 and kind != "channels" and (kind, channels) != ("colour", 3):
            raise MshiError(f"{name} has {channels} channels, so its kind cannot be {kind!r}.")
        usable = usable_pixels(pixels, valid)
        if not usable.any():
            raise MshiError(f"{name} has no valid pixel: all are transparent, nodata or NaN.")
        names = channel_names or _plain_names(kind, channels)
        if len(names) != channels:
            raise MshiError(f"{name} has {channels} channels but {len(names)} channel names.")
        return cls(np.ascontiguousarray(pixels), usable, kind, tuple(names), **facts)

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return self.pixels.shape[0], self.pixels.shape[1]

    @property
    def stem(self) -> str:
        """What the names of exported files start with."""
        return Path(self.name).stem


def _plain_names(kind: Kind, channels: int) -> tuple[str, ...]:
    if kind == "channels":
        return tuple(f"channel {number}" for number in range(1, channels + 1))
    return ("grey",) if kind == "grey" else ("red", "green", "blue")
