"""The JSON document of a project file. A change here needs a new version and a migration."""

import re
import struct
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)
lazy from tifffile import DATATYPE, TIFF

from mshi_desktop.core.reading import LEAST_SIDE, MOST_SIDE

FORMAT = "mshi-desktop project"
VERSION = 2
NAME = "project.json"

Colour = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
FileName = Annotated[str, AfterValidator(lambda name: re.sub(r"(?s)^(.*[/\\\0])?(.:)*", "", name))]
"""Without a folder or drive, since exports are named after it and a source is looked for by it."""
PlacingTag = Literal[33550, 33922, 34264, 34735, 34736, 34737]
Double = Annotated[float, Field(allow_inf_nan=True)]  # Some programs write an unused one as NaN.
TagValue = str | tuple[int, ...] | tuple[Double, ...] | int | Double
Tag = tuple[PlacingTag, int, int, TagValue]
Side = Annotated[float, Field(ge=LEAST_SIDE, le=MOST_SIDE)]
Number = Annotated[int, Field(ge=1, lt=2**31)]
Box = tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt, NonNegativeInt]
"""Top, left, rows and columns. The masks follow each other in `masks.npy`, as packed bits."""


def _as_tiff_holds_it(tag: Tag) -> Tag:
    _, kind, count, value = tag
    if kind == DATATYPE.ASCII and isinstance(value, str):
        return tag
    try:
        form = TIFF.DATA_FORMATS[kind]  # Such as "2I" for a fraction.
        numbers = value if isinstance(value, tuple) else (value,)
        struct.pack(f"<{count * int(form[0])}{form[1]}", *numbers)
    except KeyError, OverflowError, struct.error:
        raise ValueError("its type, count and values disagree") from None
    return tag


class Entry(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, ser_json_inf_nan="constants", defer_build=True
    )


class Header(BaseModel):
    """What every version of the format starts with."""

    format: Literal["mshi-desktop project"]
    version: PositiveInt


class SizeEntry(Entry):
    x: Side
    y: Side
    unit: str


class PlaceEntry(Entry):
    transform: tuple[float, float, float, float, float, float] | None
    epsg: int | None
    tags: tuple[Annotated[Tag, AfterValidator(_as_tiff_holds_it)], ...]


class ImageEntry(Entry):
    name: FileName
    kind: Literal["grey", "colour", "channels"]
    channel_names: tuple[str, ...]
    pixel_size: SizeEntry | None
    plane: NonNegativeInt
    planes: PositiveInt
    inverted: bool
    georeference: PlaceEntry | None
    # Format 1 ends here, and means these defaults.
    channel_colours: tuple[Colour, ...] = ()
    renamed: bool = False
    axes: tuple[tuple[str, PositiveInt], ...] = ()
    projected: bool = False
    crop: tuple[int, ...] | None = None
    read_channels: tuple[int, ...] | None = None
    joined: tuple[FileName, ...] = ()
    nodata: float | None = None
    """Declared by the user. `valid.npy` is the mask without it."""


class ObjectEntry(Entry):
    number: Number
    box: Box
    category: Annotated[int, Field(ge=-1)]
    """0 leaves it to the rules, and −1 is none whatever they say."""
    name: str
    note: str
    found: bool


class PlaneEntry(Entry):
    image: ImageEntry
    objects: list[ObjectEntry]
    selection: Box
    next_number: Number


class CategoryEntry(Entry):
    number: Annotated[int, Field(ge=1, le=1_000_000)]  # YOLO lists every number up to the highest.
    name: Annotated[str, Field(min_length=1)]
    colour: Colour


class SavedView(Entry):
    """How the project was being looked at. Whatever is None is left to the window."""

    centre: tuple[float, float] | None = None
    """x and y; None where the image was fitted to the window."""
    zoom: PositiveFloat = 1.0
    ranges: tuple[tuple[float, float], ...] | None = None
    overlays: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    changes: bool = False
    step: NonNegativeInt | None = None
    merges: NonNegativeInt | None = None
    colours: tuple[Colour, ...] | None = None
    hidden: tuple[NonNegativeInt, ...] | None = None


class Document(Entry):
    format: str = FORMAT
    version: int = VERSION
    recipe: dict[str, Any]
    categories: list[CategoryEntry]
    scale: SizeEntry | None
    planes: Annotated[list[PlaneEntry], Field(min_length=1)]
    shown: NonNegativeInt
    view: SavedView
