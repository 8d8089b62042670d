"""Everything that decides a result, apart from the image."""

from dataclasses import replace
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, SerializeAsAny, field_validator

from mshi_desktop.core.image import Image
from mshi_desktop.core.method import Method
from mshi_desktop.core.objects import shapes
from mshi_desktop.core.objects.finding import FindSettings
from mshi_desktop.core.settings import VALUE_UNIT, Look, Option, Settings, setting, unknown
from mshi_desktop.errors import MshiError

FARTHEST = 10**9  # Far beyond this, a corner's place on the screen overflows in the kernels.

NAMING_CHANNELS = ("channels", "channel", "find_channel")


class Preparation(Settings):
    """Which values a method sees."""

    colour_space: Literal["lab", "stored"] | None = setting(
        None,
        Look(
            "Colour",
            "Lab measures colour differences as people see them. It is used for colour "
            "photographs only, never for the channels of a microscope or a satellite. Automatic "
            "is Lab for methods that smooth, and as stored for those that sort values.",
            group="Values",
            titles={"lab": "Lab", "stored": "As stored"},
            kinds=("colour",),
            resets=("range_radius",),
        ),
    )
    channels: tuple[int, ...] | None = setting(
        None,
        Look(
            "Channels",
            "The channels that decide the outlines, numbered from 1. All of them, unless told.",
            group="Values",
            kinds=("colour", "channels"),
        ),
    )
    balance_channels: bool = setting(
        False,
        Look(
            "Balance channels",
            "Scale each channel to the contrast of the first, for channels in unlike units.",
            group="Values",
            kinds=("channels",),
        ),
    )

    area: tuple[float, ...] | None = setting(
        None,
        Look(
            "Area of interest",
            "Analyse only this: left, top, right and bottom of a rectangle, or x and y of each "
            "corner of a polygon. The whole image, unless told.",
            unit="px",
            kinds=(),  # It is drawn on the image, not typed into the form.
        ),
    )

    @property
    def outline(self) -> list[shapes.Point]:
        """The corners of the area of interest, if there is one."""
        area = self.area or ()
        return shapes.corners(list(zip(area[::2], area[1::2], strict=True)))

    def limit(self, image: Image) -> Image:
        """Return the image with only the area of interest valid."""
        if not self.area:
            return image
        valid = image.valid & shapes.polygon(self.outline, image.shape).whole(image.shape)
        if not valid.any():
            raise MshiError(f"The area of interest holds no valid pixel of {image.name}.")
        return replace(image, valid=valid)

    @field_validator("area")
    @classmethod
    def _in_pairs(cls, area: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if area is not None and (len(area) < 4 or len(area) % 2):
            raise ValueError("must be x and y of two or more corners")
        if area is not None and max(map(abs, area)) > FARTHEST:
            raise ValueError(f"must lie within {FARTHEST:,} px")
        return area

    @field_validator("channels", mode="before")
    @classmethod
    def _one_or_more(cls, value: Any) -> Any:
        return (value,) if isinstance(value := cls._plain(value), int) else value

    @field_validator("channels")
    @classmethod
    def _numbered_from_one(cls, channels: tuple[int, ...] | None) -> tuple[int, ...] | None:
        if channels is not None and min(channels, default=0) < 1:
            raise ValueError("must be one or more numbers from 1")
        return channels and tuple(sorted(set(channels)))


class RegionSettings(Settings):
    """How a method's zones become regions."""

    detail: float = setting(
        0.5,
        Look(
            "Detail",
            "How finely the image is divided: 0 is one region, and 1 leaves every base region.",
            slider=(0, 1),
        ),
        ge=0,
        le=1,
    )
    min_size: int | None = setting(
        None,
        Look(
            "Least area",
            "Smaller zones join their most similar neighbour before any merging. "
            "Automatic grows with the image.",
            unit="px",
            group="Regions",
        ),
        ge=1,
    )
    keep_spots: bool = setting(
        True,
        Look(
            "Keep spots",
            "A zone below the least area stays if it stands far out from all around it.",
            group="Regions",
        ),
    )
    connectivity: Literal[4, 8] = setting(
        4,
        Look(
            "Neighbours",
            "Whether regions that meet only at a corner are neighbours in the graph.",
            group="Regions",
            titles={4: "4: sides", 8: "8: and corners"},
        ),
    )

    @property
    def keep_zones(self) -> bool:
        """Whether the regions are the method's zones, with nothing merged."""
        return self.detail == 1 and self.min_size == 1


class Rule(NamedTuple):
    """Objects that meet the condition get the category, unless they were given one by hand."""

    category: str
    condition: str


class Recipe(BaseModel):
    """The settings of a run. A value of None is automatic: it is chosen for each image."""

    model_config = ConfigDict(frozen=True)

    preparation: Preparation = Preparation()
    earlier: SerializeAsAny[Method] | None = None
    """A method to run first. `method` then starts from its last step instead of the image."""
    method: SerializeAsAny[Method]
    regions: RegionSettings = RegionSettings()
    finding: FindSettings = FindSettings()
    rules: tuple[Rule, ...] = ()

    def runs_like(self, other: Recipe) -> bool:
        """Tell whether both give the same steps and the same tree of regions."""
        return self == self.with_run_of(other)

    def with_run_of(self, other: Recipe) -> Recipe:
        """Return `other`, with those settings of this recipe that need no run."""
        regions = other.regions.changed(detail=self.regions.detail)
        return other.model_copy(
            update={"regions": regions, "finding": self.finding, "rules": self.rules}
        )

    def with_method(self, method: Method) -> Recipe:
        """Return this recipe for another method, with the region settings that it starts from."""
        usual = {name: getattr(RegionSettings(), name) for name in self.method.starts}
        regions = self.regions.changed(**{**usual, **method.starts})
        earlier = self.earlier if method.sorts else None
        return self.model_copy(update={"method": method, "regions": regions, "earlier": earlier})

    def for_other_values(self) -> Recipe:
        """Return it with whatever names a channel, or is in an image's units, automatic again."""

        def freed(part: Settings) -> Settings:
            names = (
                option.name
                for option in part.options()
                if option.look.unit == VALUE_UNIT or option.name in NAMING_CHANNELS
            )
            return part.changed(**dict.fromkeys(names))

        parts = self._parts() | ({"earlier": self.earlier} if self.earlier else {})
        return self.model_copy(update={key: freed(part) for key, part in parts.items()})

    def options(self) -> list[Option]:
        """Describe every setting that `changed` takes."""
        return [option for part in self._parts().values() for option in part.options()]

    def values(self) -> dict[str, Any]:
        """Return every setting that `changed` takes, by name."""
        return {name: value for part in self._parts().values() for name, value in part}

    def changed(self, /, **values: Any) -> Self:
        """Return a copy with other values, each named as its own part names it."""
        for name in values.keys() - self.values().keys():
            raise unknown("setting", name, self.values())
        parts = {
            key: part.changed(**{name: values[name] for name, _ in part if name in values})
            for key, part in self._parts().items()
        }
        return self.model_copy(update=parts)

    def _parts(self) -> dict[str, Settings]:
        return {
            "method": self.method,
            "regions": self.regions,
            "preparation": self.preparation,
            "finding": self.finding,
        }
