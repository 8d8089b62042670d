"""Thresholds by hand: class 2 is inside any of the intervals, and class 1 is the rest."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from pydantic import field_validator

from mshi_desktop.algorithms import sorting
from mshi_desktop.arrays import Labels
from mshi_desktop.core.levels.spaces import Space
from mshi_desktop.core.levels.working import Window, Working
from mshi_desktop.core.method import Ending, Quantity, State
from mshi_desktop.core.settings import AUTOMATIC, VALUE_UNIT, Look, setting
from mshi_desktop.core.sorting.intervals import closed, parse, spell
from mshi_desktop.core.sorting.method import Sorting
from mshi_desktop.core.sorting.palette import Palette
from mshi_desktop.core.sorting.values import CHANNEL, places_of, scalar_of
from mshi_desktop.core.views import Thresholds, Views
from mshi_desktop.hooks import Tick

INSIDE = Quantity("inside", "Inside", "%")


class Threshold(Sorting):
    name = "threshold"
    title = "Threshold"
    rank = 1
    quantities = (INSIDE,)

    intervals: str | None = setting(
        None,
        Look(
            "Inside",
            "The values to take, such as “above 100” or “10 to 20, 200 to 255”. Drag them on the "
            "histogram. Automatic is above Otsu's threshold.",
            unit=VALUE_UNIT,
        ),
    )
    channel: int | None = setting(None, CHANNEL, ge=1)

    @field_validator("intervals", mode="before")
    @classmethod
    def _spelt(cls, given: Any) -> str | None:
        automatic = given is None or (isinstance(given, str) and given == AUTOMATIC)
        return None if automatic else spell(parse(given))

    def resolved(self, space: Space) -> Self:
        if self.intervals:
            return self
        scalar = scalar_of(space, self.channel)
        found = sorting.best_thresholds(scalar.values, scalar.counts, 2)
        return self.changed(intervals=str(found[0] if len(found) else scalar.values[-1]))

    def advance(self, working: Working, state: State, tick: Tick) -> State:
        scalar_of(working.space, self.channel, tick)
        palette = self.draft(working)
        return State(palette, quantities={INSIDE.key: 100 * palette.sizes[1] / palette.sizes.sum()})

    def draft(self, working: Working) -> Palette:
        """Outside is dark and inside is bright, since their means may well be alike."""
        scalar, valid = scalar_of(working.space, self.channel), working.image.valid
        ends = closed(parse(self.resolved(working.space).intervals), scalar.pixels.dtype)

        def sort(window: Window, _tick: Tick) -> Labels:
            return sorting.classes_by_intervals(scalar.pixels[window], valid[window], ends)

        values = scalar.values[np.newaxis]
        of_values = sorting.classes_by_intervals(values, np.ones(values.shape, bool), ends)
        sizes = np.bincount(of_values[0], scalar.counts, 3)[1:]
        extremes = working.space.extremes if working.space.plain else _corners(working)
        return Palette(working, places_of(working, extremes), sizes, sort)

    def ending(self, history: Sequence[Mapping[str, float]]) -> Ending | None:
        if len(history) == 1:
            return None
        share = history[1][INSIDE.key]
        return Ending("converged", f"{share:.3g}% of the pixels are {self.intervals}")

    def views(self, working: Working, state: State) -> Views:
        scalar = scalar_of(working.space, self.channel)
        intervals = parse(self.resolved(working.space).intervals)
        return Views(
            Thresholds(
                scalar.name, scalar.values, scalar.counts, intervals=intervals, setting="intervals"
            )
        )


def _corners(working: Working) -> Any:
    return working.grid.levels(working.space.extremes[np.newaxis])[0].astype(float)
