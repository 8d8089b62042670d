"""Otsu's method: the thresholds that leave the least variance within the classes."""

from collections.abc import Mapping, Sequence

from mshi_desktop.algorithms import sorting
from mshi_desktop.arrays import Labels
from mshi_desktop.core.levels.working import WHOLE, Window, Working
from mshi_desktop.core.method import Ending, State
from mshi_desktop.core.settings import Look, setting
from mshi_desktop.core.sorting.method import Sorting, fewer_classes
from mshi_desktop.core.sorting.palette import Palette
from mshi_desktop.core.sorting.values import CHANNEL, places_of, points_of, scalar_of
from mshi_desktop.core.views import Curve, Thresholds, Views
from mshi_desktop.hooks import Tick


class Otsu(Sorting):
    name = "otsu"
    title = "Otsu"
    rank = 2

    classes: int = setting(
        2,
        Look("Classes", "How many classes the values are divided into.", slider=(2, 8)),
        ge=2,
        le=8,
    )
    channel: int | None = setting(None, CHANNEL, ge=1)

    def advance(self, working: Working, state: State, tick: Tick) -> State:
        scalar, valid = scalar_of(working.space, self.channel, tick), working.image.valid
        thresholds = sorting.best_thresholds(scalar.values, scalar.counts, self.classes, tick)

        def sort(window: Window, _tick: Tick) -> Labels:
            return sorting.classes_by_thresholds(scalar.pixels[window], valid[window], thresholds)

        count = len(thresholds) + 1
        sizes, means = sorting.class_means(points_of(working), sort(WHOLE, tick), count)
        found = {f"threshold {n}": float(at) for n, at in enumerate(thresholds, 1)}
        return State(Palette(working, places_of(working, means), sizes, sort), thresholds, found)

    def ending(self, history: Sequence[Mapping[str, float]]) -> Ending | None:
        if len(history) == 1:
            return None
        found = [f"{at:.6g}" for key, at in history[1].items() if key.startswith("threshold")]
        told = f"Divided at {', '.join(found)}" if found else "Nothing to divide"
        return Ending("converged", told + fewer_classes(len(found) + 1, self.classes))

    def views(self, working: Working, state: State) -> Views:
        scalar = scalar_of(working.space, self.channel)
        values, counts, at = scalar.values, scalar.counts, state.memory
        if at is None or len(at) == 0:
            return Views(thresholds=Thresholds(scalar.name, values, counts))
        x, y = sorting.variance_curve(values, counts, at)
        curve = Curve("Variance", scalar.name, "variance", x, {"variance within classes": y})
        return Views(thresholds=Thresholds(scalar.name, values, counts, tuple(at.tolist()), curve))
