"""How a file is read: which part of it becomes the image, and what the user knows better."""

from typing import Any

from pydantic import field_validator

from mshi_desktop.core.settings import Look, Settings, setting

LEAST_SIDE, MOST_SIDE = 1e-30, 1e30
"""Of a pixel, in any unit. Areas and moments stay finite between these."""


class Reading(Settings):
    """The keywords of `read_image`, and the command's flags for its input."""

    plane: int = setting(0, Look("Plane", "The page, slice or frame of a stack, from 0."), ge=0)
    projection: bool = setting(
        False,
        Look(
            "Maximum projection",
            "Take each pixel's highest value through the slices, at the time of the plane.",
        ),
    )
    read_channels: tuple[int, ...] | None = setting(
        None,
        Look(
            "Channels to read",
            "Read only these channels, numbered from 1. The image numbers them afresh, "
            "in this order.",
        ),
    )
    crop: tuple[int, ...] | None = setting(
        None,
        Look("Rectangle", "Read only this rectangle: left, top, right and bottom.", unit="px"),
    )
    nodata: float | None = setting(
        None, Look("Nodata", "A value that stands for no measurement, beside the file's own.")
    )
    channel_names: tuple[str, ...] | None = setting(
        None, Look("Channel names", "A name for each channel, in place of the file's.")
    )
    pixel_size: tuple[float, ...] | None = setting(
        None,
        Look("Pixel size", "A pixel's width, or width and height, in place of the file's."),
    )
    pixel_unit: str = setting("um", Look("Unit", "The unit of the pixel size."))

    @field_validator("read_channels", "pixel_size", mode="before")
    @classmethod
    def _one_or_more(cls, value: Any) -> Any:
        value = cls._plain(value)
        return (value,) if isinstance(value, int | float) else value

    @field_validator("read_channels")
    @classmethod
    def _each_once(cls, numbers: tuple[int, ...] | None) -> tuple[int, ...] | None:
        if numbers is not None and (min(numbers, default=0) < 1 or len({*numbers}) < len(numbers)):
            raise ValueError("must be one or more different numbers from 1")
        return numbers

    @field_validator("channel_names")
    @classmethod
    def _unlike(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        names = names and tuple(" ".join(name.split()) for name in names)
        if names is not None and len({name.casefold() for name in names if name}) < len(names):
            raise ValueError("must all differ, and none be empty")
        return names or None

    @field_validator("crop")
    @classmethod
    def _a_rectangle(cls, crop: tuple[int, ...] | None) -> tuple[int, ...] | None:
        if crop is None or (len(crop) == 4 and 0 <= crop[0] < crop[2] and 0 <= crop[1] < crop[3]):
            return crop
        raise ValueError("must be left, top, right and bottom, from 0 and around some pixels")

    @field_validator("pixel_size")
    @classmethod
    def _two_sides(cls, sides: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if sides is not None and (len(sides) not in (1, 2) or min(sides) <= 0):
            raise ValueError("must be one or two numbers above 0")
        if sides is not None and not LEAST_SIDE <= min(sides) <= max(sides) <= MOST_SIDE:
            raise ValueError(f"must be between {LEAST_SIDE:g} and {MOST_SIDE:g}")
        return sides and (sides[0], sides[-1])

    @field_validator("pixel_unit")
    @classmethod
    def _spelt_one_way(cls, unit: str) -> str:
        if not (unit := unit.strip()):
            raise ValueError("must be a unit such as um")
        return "um" if unit in ("µm", "μm") else unit
