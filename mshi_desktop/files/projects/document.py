"""The JSON document of a project file. A change here needs a new version and a migration."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt

FORMAT = "mshi-desktop project"
VERSION = 1
NAME = "project.json"

Number = Annotated[int, Field(ge=1, lt=2**31)]
Box = tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt, NonNegativeInt]
"""Top, left, rows and columns. The masks follow each other in `masks.npy`, as packed bits."""


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class Header(BaseModel):
    """What every version of the format starts with."""

    format: Literal["mshi-desktop project"]
    version: PositiveInt


class SizeEntry(Entry):
    x: PositiveFloat
    y: PositiveFloat
    unit: str


class PlaceEntry(Entry):
    transform: tuple[float, float, float, float, float, float] | None
    epsg: int | None
    tags: tuple[tuple[int, int, int, str | tuple[int, ...] | tuple[float, ...] | int | float], ...]


class ImageEntry(Entry):
    name: str
    kind: Literal["grey", "colour", "channels"]
    channel_names: tuple[str, ...]
    pixel_size: SizeEntry | None
    plane: NonNegativeInt
    planes: PositiveInt
    inverted: bool
    georeference: PlaceEntry | None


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
    number: Number
    name: Annotated[str, Field(min_length=1)]
    colour: Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]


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


class Document(Entry):
    format: str = FORMAT
    version: int = VERSION
    recipe: dict[str, Any]
    categories: list[CategoryEntry]
    scale: SizeEntry | None
    planes: Annotated[list[PlaneEntry], Field(min_length=1)]
    shown: NonNegativeInt
    view: SavedView
