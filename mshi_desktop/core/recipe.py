"""Everything that decides a result, apart from the image."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, SerializeAsAny, field_validator

from mshi_desktop.core.method import Method
from mshi_desktop.core.settings import Look, Option, Settings, setting, unknown


class Preparation(Settings):
    """Which values a method sees."""

    colour_space: Literal["lab", "stored"] = setting(
        "lab",
        Look(
            "Colour",
            "Lab measures colour differences as people see them. It is used for colour "
            "photographs only, never for the channels of a microscope or a satellite.",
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
    connectivity: Literal[4, 8] = setting(
        4,
        Look(
            "Neighbours",
            "Whether regions that meet only at a corner are neighbours in the graph.",
            group="Regions",
            titles={4: "4: sides", 8: "8: and corners"},
        ),
    )


class Recipe(BaseModel):
    """The settings of a run. A value of None is automatic: it is chosen for each image."""

    model_config = ConfigDict(frozen=True)

    preparation: Preparation = Preparation()
    earlier: SerializeAsAny[Method] | None = None
    """A method to run first. `method` then starts from its last step instead of the image."""
    method: SerializeAsAny[Method]
    regions: RegionSettings = RegionSettings()

    def options(self) -> list[Option]:
        """Describe every setting that `changed` takes."""
        return [option for part in self._parts().values() for option in part.options()]

    def values(self) -> dict[str, Any]:
        """Return every setting that `changed` takes, by name."""
        return {name: value for part in self._parts().values() for name, value in part}

    def changed(self, **values: Any) -> Self:
        """Return a copy with other values, each named as its own part names it."""
        for name in values.keys() - self.values().keys():
            raise unknown("setting", name, self.values())
        parts = {
            key: part.changed(**{name: values[name] for name, _ in part if name in values})
            for key, part in self._parts().items()
        }
        return self.model_copy(update=parts)

    def _parts(self) -> dict[str, Settings]:
        return {"method": self.method, "regions": self.regions, "preparation": self.preparation}
