"""What a format's reader hands back, and the last steps that all formats share."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mshi_desktop.arrays import Array, Mask, with_channels
from mshi_desktop.core.image import Georeference, Image, Kind, PixelSize, plain_names
from mshi_desktop.core.reading import LEAST_SIDE, MOST_SIDE
from mshi_desktop.core.stack import Axes
from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading.parts import Part, shifted
from mshi_desktop.files.reading.refusals import EmptyPlaneError

FEW_CHANNELS = 16
"""An unnamed last axis of up to this length is likelier channels than columns."""

# For each EXIF or TIFF orientation: whether rows become columns, and then the step along each.
TURNS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


@dataclass(frozen=True, eq=False)
class Decoded:
    """One plane, which may still lie on its side. The other fields are those of `Image`."""

    pixels: Array
    valid: Mask | None = None
    planes: int = 1
    orientation: int = 1
    kind: Kind | None = None
    channel_names: tuple[str, ...] | None = None
    pixel_size: PixelSize | None = None
    inverted: bool = False
    georeference: Georeference | None = None
    channel_colours: tuple[str, ...] = ()
    axes: Axes = ()
    slices: range | None = None
    """The planes that a projection joins, where the axes do not tell."""
    whole: tuple[int, int] | None = None
    """The rows and columns of the plane, if this is only a part."""

    @property
    def whole_shape(self) -> tuple[int, int]:
        return self.whole or (self.pixels.shape[0], self.pixels.shape[1])

    @property
    def channels(self) -> int:
        return with_channels(self.pixels).shape[2]

    @property
    def is_colour(self) -> bool:
        return self.channels == 3 and self.kind != "channels"

    @property
    def names(self) -> tuple[str, ...]:
        kind: Kind = "colour" if self.is_colour else "channels" if self.channels > 1 else "grey"
        return self.channel_names or plain_names(kind, self.channels)

    def image(self, **facts: Any) -> Image:
        fields = vars(self) | facts
        del fields["orientation"], fields["slices"], fields["whole"]
        pixels = np.require(fields.pop("pixels"), requirements="W")
        try:
            return Image.from_array(pixels, **fields)
        except MshiError as error:
            other = "rectangle" if facts.get("crop") else "plane" if self.planes > 1 else "file"
            later = "no valid pixel" in str(error) and facts["plane"] + 1 < self.planes
            kind = EmptyPlaneError if later else MshiError
            raise kind(f"{str(error).removesuffix('.')}; choose another {other}.") from None

    def cut(self, part: Part) -> Decoded:
        """Return a part of a whole, upright plane."""
        if part.crop or part.overview:
            window = part.window(self.whole_shape, self.channels)
            return replace(
                self,
                pixels=self.pixels[window].copy(),  # A view would keep the whole alive.
                valid=None if self.valid is None else self.valid[window],
                georeference=shifted(self.georeference, window),
                whole=self.whole_shape,
            ).with_only(part)
        return self.with_only(part)

    def with_only(self, part: Part) -> Decoded:
        """Keep the part's channels."""
        if (chosen := part.chosen(self.channels)) is None:
            return self
        return replace(
            self,
            pixels=np.take(with_channels(self.pixels), chosen, axis=2),
            kind="channels",
            channel_names=tuple(self.names[each] for each in chosen),
            channel_colours=self.channel_colours and tuple(self.channel_colours[c] for c in chosen),
        )

    def upright(self) -> Decoded:
        if self.orientation not in TURNS:
            return self
        turn, size = TURNS[self.orientation], self.pixel_size
        return replace(
            self,
            orientation=1,
            pixels=_turned(self.pixels, *turn),
            valid=None if self.valid is None else _turned(self.valid, *turn),
            pixel_size=replace(size, x=size.y, y=size.x) if size and turn[0] else size,
        )


def _turned(array: Array, swap: bool, down: int, across: int) -> Array:
    source = (array.swapaxes(0, 1) if swap else array)[::down, ::across]
    turned = np.empty(source.shape, source.dtype)
    copy_channels(source, turned)
    return turned


def copy_channels(source: Array, target: Array) -> None:
    """Copy channel by channel, in bands that stay in the cache.

    Left to itself numpy loops over each pixel's few channels, which takes longer than decoding.
    """
    source, target = with_channels(source), with_channels(target)
    for top in range(0, len(source), 32):
        for channel in range(source.shape[2]):
            target[top : top + 32, :, channel] = source[top : top + 32, :, channel]


def calibration(x: float, y: float, unit: str) -> PixelSize | None:
    """Return a pixel size, unless the file's numbers are placeholders."""
    known = all(LEAST_SIDE <= side <= MOST_SIDE for side in (x, y))
    return PixelSize(float(x), float(y), unit) if known else None
