"""The base of the methods that sort values into classes."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.core.levels.spaces import Space
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.method import Method
from mshi_desktop.core.sorting.values import plain_step

LUMA = np.array([0.299, 0.587, 0.114])


class Sorting(Method):
    """Its steps are `Palette`s, and its regions are the connected parts of each class."""

    starts: ClassVar[Mapping[str, object]] = {"detail": 1, "min_size": 1}
    colour_space = "stored"
    sorts = True

    def grid_step(self, space: Space) -> float:
        return plain_step(space)


def darkest_first(working: Working, places: Array, sizes: Array) -> tuple[Array, Array]:
    """Return the order of the classes that have pixels, and a table from index + 1 to number."""
    space = working.space
    if space.unit:  # The first channel of Lab is the lightness.
        brightness = places[:, 0]
    elif space.image.kind == "colour" and places.shape[1] == 3:
        brightness = places @ LUMA
    else:
        brightness = places.sum(axis=1)
    order = brightness.argsort(kind="stable")
    order = order[sizes[order] > 0]
    numbers = np.zeros(len(places) + 1, np.int32)
    numbers[order + 1] = np.arange(1, len(order) + 1)
    return order, numbers


def fewer_classes(found: int, asked: int) -> str:
    """Return the end of a message that says why there are fewer classes than were asked for."""
    if found >= asked:
        return ""
    return f": the image has only {found} distinct value{'s' * (found > 1)}"
