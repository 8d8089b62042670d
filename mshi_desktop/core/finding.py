"""Find the separate objects of an image: choose a channel, outline them, keep those wanted."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Labels, with_channels
from mshi_desktop.core.image import Image
from mshi_desktop.core.settings import Look, Settings, setting
from mshi_desktop.hooks import Tick, no_tick

GROUP = "Find objects"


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


def find(image: Image, settings: FindSettings, tick: Tick = no_tick) -> Found:
    """Find every separate object in `image`."""
    values = np.where(image.valid, with_channels(image.pixels).mean(2), 0).astype(np.float32)
    _, bright, radius = max(algorithms.survey(values, image.valid))
    labels = algorithms.separate_objects(values, image.valid, bright, radius, tick)
    return Found(labels, int(labels.max()), "brightness", bright)
