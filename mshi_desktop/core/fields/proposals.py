"""Region proposals from a smoothed image, and the edit that makes them objects."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mshi_desktop.algorithms import fields
from mshi_desktop.arrays import Array, Labels
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.fields.method import FieldMethod, grain_of
from mshi_desktop.core.objects import shapes
from mshi_desktop.core.objects.patch import NOTHING, Patch
from mshi_desktop.core.objects.project import Object
from mshi_desktop.core.result import Result
from mshi_desktop.errors import MshiError
from mshi_desktop.hooks import Tick, no_tick

LEAST_AREA = 30


@dataclass(frozen=True, eq=False)
class Proposals:
    labels: Labels
    """(rows, columns): the proposals from 1, and 0 elsewhere."""

    @cached_property
    def patches(self) -> list[Patch]:
        return shapes.patches_of(self.labels)

    @cached_property
    def boxes(self) -> Array:
        """int (n, 4): the left, top, width and height of each, in the order of their labels."""
        boxes = [(each.left, each.top, *each.mask.shape[::-1]) for each in self.patches]
        return np.array(boxes, int).reshape(-1, 4)


def propose(result: Result, least_area: int = LEAST_AREA, tick: Tick = no_tick) -> Proposals:
    """Return what the edges of a run's last step enclose."""
    method, working = result.used.method, result.history.working
    if not isinstance(method, FieldMethod):
        raise MshiError(f"{method.title} makes no proposals; use random-cluster or belief-network.")
    margins = method.scale(working) / grain_of(working.space).weights
    smoothed = result.history.state(result.last, tick).levels
    return Proposals(fields.proposed(smoothed, working.image.valid, margins, least_area, tick))


def unclaimed(work: Work, patches: Iterable[Patch]) -> list[Patch]:
    """Return the free pixels of each patch, or none if the user has most of it already."""
    allowed, selection = work.permit(taking=False), work.plane.selection
    pairs = ((allowed(patch) - selection, patch) for patch in patches)
    return [free if 2 * free.area > patch.area else NOTHING for free, patch in pairs]


def keep_proposals(work: Work, patches: Iterable[Patch], category: int = 0) -> Work:
    """Make objects of those that are unclaimed. Every other object stays whole."""
    new = [Object(0, patch, category) for patch in unclaimed(work, patches) if patch]
    return work.adding(new).picking([]) if new else work
