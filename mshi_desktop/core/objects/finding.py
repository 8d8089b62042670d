"""Find the separate objects of an image: choose a channel, outline them, keep those wanted."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from pydantic import ValidationInfo, field_validator

from mshi_desktop import algorithms
from mshi_desktop.arrays import MOST_CHANNELS, Array, Labels, Mask, with_channels
from mshi_desktop.core.image import Image
from mshi_desktop.core.settings import Look, Settings, setting
from mshi_desktop.errors import MshiError
from mshi_desktop.hooks import Tick, no_tick

GROUP = "Find objects"
POLARITIES = {"either": (True, False), "bright": (True,), "dark": (False,)}
SURVEY_SHARE = 0.3
"""Of the time that a search takes."""
LEAST_BRIGHTNESS = 0.5
"""If brightness holds less than this share of the variance, single colours are tried as well."""
HUE_SAMPLES = 64

Box = tuple[slice, slice]


class FindSettings(Settings):
    """What counts as an object. A value of None is automatic."""

    find_channel: int | None = setting(
        None,
        Look(
            "Channel",
            "The channel that shows the objects, numbered from 1. Automatic takes the brightness "
            "of a colour image, and otherwise the channel with the clearest objects.",
            group=GROUP,
            kinds=("colour", "channels"),
        ),
        ge=1,
        le=MOST_CHANNELS,
    )
    find_polarity: Literal["either", "bright", "dark"] = setting(
        "either",
        Look(
            "Objects are",
            "Whether objects are brighter or darker than what surrounds them.",
            group=GROUP,
            titles={"either": "Automatic", "bright": "Bright", "dark": "Dark"},
        ),
    )
    least_area: float | None = setting(
        None,
        Look(
            "Smallest",
            "Objects of less area are left out. Automatic leaves out specks.",
            unit="px",
            group=GROUP,
        ),
        ge=0,
    )
    most_area: float | None = setting(
        None,
        Look(
            "Largest",
            "Objects of more area are left out. Automatic sets no limit.",
            unit="px",
            group=GROUP,
        ),
        gt=0,
    )
    split_touching: bool = setting(
        True,
        Look("Split touching", "Cut a clump into its objects where it narrows.", group=GROUP),
    )
    skip_border: bool = setting(
        False,
        Look(
            "Skip border",
            "Leave out objects that the edge of the image or of the analysed area cuts off.",
            group=GROUP,
        ),
    )

    @field_validator("most_area")
    @classmethod
    def _not_under_least(cls, most: float | None, info: ValidationInfo) -> float | None:
        if most is not None and most < (info.data.get("least_area") or 0):
            raise ValueError("must be at least least_area")
        return most


@dataclass(frozen=True, eq=False)
class Found:
    """The objects, and what was chosen in order to find them."""

    labels: Labels
    """Objects from 1, in the reading order of their first pixels; 0 is background."""
    count: int
    channel: str
    """The name to show, such as "brightness" or "DAPI"."""
    bright: bool
    """Whether the objects are brighter than their background."""
    used: FindSettings
    """With each automatic value as it was chosen. A colour image's brightness stays automatic."""


def find(image: Image, settings: FindSettings, tick: Tick = no_tick) -> Found:
    """Find every separate object in `image`."""
    return algorithms.stoppable(partial(_find, image, settings), image.valid.size, tick)


def _find(image: Image, settings: FindSettings, tick: Tick) -> Found:
    box = _valid_box(image.valid)  # So that a pad without values changes nothing.
    valid = np.ascontiguousarray(image.valid[box])
    names, channels = zip(*_channels(image, box, settings.find_channel), strict=True)
    prospect = algorithms.best_prospect(
        channels,
        valid,
        POLARITIES[settings.find_polarity],
        algorithms.part(tick, 0, SURVEY_SHARE),
    )
    pieces = algorithms.separate_objects(
        prospect, settings.split_touching, algorithms.part(tick, SURVEY_SHARE, 1)
    )

    least = pieces.least_area if settings.least_area is None else settings.least_area
    wanted = pieces.convincing & (pieces.areas >= least)
    if settings.most_area is not None:
        wanted &= pieces.areas <= settings.most_area
    if settings.skip_border:
        wanted &= ~pieces.cut_off
    labels = np.zeros(image.shape, np.int32)
    labels[box], count = algorithms.renumbered(pieces.labels, wanted, valid)
    tick(1.0)
    # Only a colour image's list starts with its brightness.
    number = prospect.channel + (image.kind != "colour")
    used = settings.changed(
        find_channel=settings.find_channel or number or None,
        find_polarity="bright" if prospect.bright else "dark",
        least_area=min(least, settings.most_area or least),
    )
    return Found(labels, count, names[prospect.channel], prospect.bright, used)


def _valid_box(valid: Mask) -> Box:
    rows, columns = np.flatnonzero(valid.any(axis=1)), np.flatnonzero(valid.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _channels(image: Image, box: Box, number: int | None) -> list[tuple[str, Array]]:
    """Return the names and values of the channels that are worth a survey."""
    planes = np.moveaxis(with_channels(image.pixels)[box], 2, 0)
    named = list(zip(image.channel_names, planes, strict=True))
    if number is not None:
        if number > len(named):
            raise MshiError(
                f"find_channel must be at most {len(named)} for {image.name}, not {number}."
            )
        return [named[number - 1]]
    if image.kind != "colour":
        return named
    red, green, blue = planes
    if red.dtype.itemsize <= 2:  # Whole numbers stay whole, which tells how they were rounded.
        brightness = red.astype(np.int32) + green + blue
    else:
        brightness = red / 3 + green / 3 + blue / 3
    if _differs_in_hue(image.pixels[box], image.valid[box]):
        return [("brightness", brightness), *named]
    return [("brightness", brightness)]


def _differs_in_hue(pixels: Array, valid: Mask) -> bool:
    """Whether brightness misses most of what varies, as with red berries on green leaves."""
    stride = 1 + min(valid.shape) // HUE_SAMPLES
    colours = pixels[::stride, ::stride][valid[::stride, ::stride]].astype(np.float64)
    if not colours.any():
        return False
    colours /= np.abs(colours).max()
    return bool(colours.mean(axis=1).var() < LEAST_BRIGHTNESS * colours.var(axis=0).mean())
