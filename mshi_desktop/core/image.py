"""One plane of an image, as its file holds it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from mshi_desktop.arrays import Array, Mask, checked_pixels, usable_pixels, with_channels
from mshi_desktop.core.reading import Reading
from mshi_desktop.core.stack import Axes, describe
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
    channel_colours: tuple[str, ...] = ()
    """As #rrggbb, where the file says how to show its channels."""
    axes: Axes = ()
    """What the planes run through, if the file says."""
    projected: bool = False
    """Whether this is the maximum of the slices, of which `plane` is the first."""
    crop: tuple[int, ...] | None = None
    """Where it lies in the file's plane, if it is only a part: left, top, right and bottom."""
    read_channels: tuple[int, ...] | None = None
    """The file's numbers for the channels, if only some were read."""
    joined: tuple[Path, ...] = ()
    """The files that are its channels, if there are several. A project keeps only their names."""
    nodata: float | None = None
    """The value that the user declared to be none."""
    stored_valid: Mask | None = None
    """What `valid` is without that declaration."""
    renamed: bool = False
    """Whether the channels' names are the user's."""

    def __post_init__(self) -> None:
        if vars(self)["valid"] is None:
            del vars(self)["valid"]

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Mask:
            """Make a plain `valid` on first use: that takes as long as reading a bare file."""
            if name != "valid":
                raise AttributeError(f"'Image' object has no attribute {name!r}")
            return vars(self).setdefault(name, usable_pixels(self.pixels))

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
        # With no mask given, one finite pixel shows that there is a valid one.
        plain = valid is None and np.isfinite(pixels[0, 0]).all()
        usable: Any = None if plain else usable_pixels(pixels, valid)
        if not (plain or usable.any()):
            raise MshiError(f"{name} has no valid pixel: all are transparent, nodata or NaN.")
        names = channel_names or plain_names(kind, channels)
        if len(names) != channels:
            raise MshiError(f"{name} has {channels} channels but {len(names)} channel names.")
        return cls(np.ascontiguousarray(pixels), usable, kind, tuple(names), **facts)

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return self.pixels.shape[0], self.pixels.shape[1]

    @property
    def stem(self) -> str:
        """What the names of exported files start with. No two planes or rectangles share it."""
        parts = [
            Path(self.name).stem,
            f"plane{self.plane}" * (self.plane > 0),
            "max" * self.projected,
            "crop" + "-".join(map(str, self.crop)) if self.crop else "",
        ]
        return "_".join(filter(None, parts))

    @property
    def paths(self) -> tuple[Path, ...]:
        """Every file that it was read from."""
        return (self.joined or (self.path,)) if self.path else ()

    @property
    def place(self) -> tuple[int, bool]:
        """What tells it from the other images of its stack."""
        return self.plane, self.projected

    @property
    def stack(self) -> Axes:
        """The axes of its planes, whether or not the file names them."""
        return self.axes or (("plane", self.planes),)

    @property
    def place_in_words(self) -> str:
        """Such as "time 2 of 5, slice 3 of 7"; nothing if the file has one plane."""
        return describe(self.stack, *self.place)

    @property
    def reading(self) -> Reading:
        """What reads these pixels from the file again."""
        parts = {name: getattr(self, name) for name in ("plane", "read_channels", "crop", "nodata")}
        names = self.channel_names if self.renamed else None
        return Reading(projection=self.projected, channel_names=names, **parts)

    def declared(self, reading: Reading) -> Self:
        """Return the image with whatever nodata, names and pixel size a reading gives."""
        image = self if reading.nodata is None else self.with_nodata(reading.nodata)
        image = image.with_names(reading.channel_names or image.channel_names)
        if not (size := reading.pixel_size):
            return image
        return replace(image, pixel_size=PixelSize(size[0], size[1], reading.pixel_unit))

    def declared_like(self, other: Image) -> Self:
        """Return the image with what the user declared about another plane of its file."""
        alike = len(self.channel_names) == len(other.channel_names)
        image = self.with_nodata(other.nodata)
        if not (alike and (self.renamed or other.renamed)):
            return image
        return image.with_names(other.channel_names, other.renamed)

    def with_names(self, names: tuple[str, ...], renamed: bool = True) -> Self:
        if len(names) != (count := len(self.channel_names)):
            raise MshiError(f"{self.name} needs a name for each of its channels: {count} in all.")
        if names == self.channel_names:
            return self
        return replace(self, channel_names=names, renamed=renamed)

    def with_nodata(self, value: float | None) -> Self:
        """Return the image with another value declared to be none, or with no such value."""
        if value == self.nodata:
            return self
        stored = self.valid if self.stored_valid is None else self.stored_valid
        if value is None:
            return replace(self, valid=stored, nodata=None, stored_valid=None)
        valid = stored & has_data(self.pixels, value, self.kind == "colour")
        if not valid.any():
            where = f" at {self.place_in_words}" * (self.planes > 1)
            raise MshiError(f"{self.name} holds only {value:g}{where}; declare another nodata.")
        return replace(self, valid=valid, nodata=value, stored_valid=stored)


def has_data(pixels: Array, nodata: float, is_colour: bool) -> Mask:
    """Return where the pixels are not the nodata value."""
    value = int(nodata) if nodata.is_integer() and pixels.dtype.kind in "iu" else nodata
    with np.errstate(over="ignore"):
        bands = [band != value for band in np.moveaxis(with_channels(pixels), 2, 0)]
    # One band can truly be black or saturated, but a lone -9999 would spoil every measurement.
    return (np.any if is_colour or nodata in (0, 255) else np.all)(bands, axis=0)


def plain_names(kind: Kind, channels: int) -> tuple[str, ...]:
    if kind == "channels":
        return tuple(f"channel {number}" for number in range(1, channels + 1))
    return ("grey",) if kind == "grey" else ("red", "green", "blue")
