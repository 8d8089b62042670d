"""k-means: Lloyd's iterations on grey values, colours or spectra."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from mshi_desktop.algorithms import sorting
from mshi_desktop.arrays import Labels
from mshi_desktop.core.levels.working import Window, Working
from mshi_desktop.core.method import STOPPING, Ending, Quantity, State
from mshi_desktop.core.settings import SEED, Look, setting
from mshi_desktop.core.sorting.method import Sorting, darkest_first, fewer_classes
from mshi_desktop.core.sorting.palette import Palette
from mshi_desktop.core.sorting.values import places_of, points_of
from mshi_desktop.core.views import Points, Views
from mshi_desktop.hooks import Tick

ERROR = Quantity("error", "Mean squared error", "value²")
MOVED = Quantity("moved", "Changed class", "pixels")
CLASSES = Quantity("classes", "Classes", "")


class KMeans(Sorting):
    name = "kmeans"
    title = "k-means"
    rank = 3
    step_words = ("iteration", "iterations")
    quantities = (ERROR, MOVED, CLASSES)

    classes: int = setting(
        4,
        Look("Classes", "How many centres the values gather round.", slider=(2, 16)),
        ge=1,
        le=64,
    )
    seed: int = setting(0, SEED, ge=0, lt=2**32)
    start: Literal["k-means++", "random"] = setting(
        "k-means++",
        Look(
            "Start",
            "k-means++ spreads the first centres out. Random takes any pixels' values, and ends "
            "in a poor answer more often.",
            titles={"random": "Random"},
        ),
    )
    max_iterations: int = setting(
        1000,
        Look("Limit", "The run stops here even if pixels still move.", "iterations", STOPPING),
        ge=1,
    )

    def advance(self, working: Working, state: State, tick: Tick) -> State:
        points, valid = points_of(working), working.image.valid
        lloyd, done = state.memory or (
            sorting.Lloyd(points, valid, self.classes, self.seed, self.start, tick),
            0,
        )
        step = lloyd.iteration(done + 1, tick)
        places = places_of(working, step.centres)
        order, numbers = darkest_first(working, places, step.sizes)

        def sort(window: Window, tick: Tick) -> Labels:
            nearest = sorting.nearest_centres(points[window], valid[window], step.assigned_by, tick)
            return numbers.take(nearest)

        scale = 1 if working.space.plain else working.grid.step**2
        found = {ERROR.key: step.error * scale, MOVED.key: step.moved, CLASSES.key: len(order)}
        palette = Palette(working, places[order], step.sizes[order], sort)
        return State(palette, (lloyd, done + 1), found)

    def ending(self, history: Sequence[Mapping[str, float]]) -> Ending | None:
        done, last = len(history) - 1, history[-1]
        if done and last[MOVED.key] == 0:
            fewer = fewer_classes(int(last[CLASSES.key]), self.classes)
            return Ending("converged", f"Settled after {self.counted(done)}{fewer}")
        if done >= self.max_iterations:
            moved = f"{last[MOVED.key]:,.0f} pixels still moved"
            return Ending("limit", f"Reached the limit of {self.counted(done)}: {moved}")
        return None

    def views(self, working: Working, state: State) -> Views:
        lloyd, done = state.memory or (
            sorting.Lloyd(
                points_of(working), working.image.valid, self.classes, self.seed, self.start
            ),
            0,
        )
        steps = [lloyd.iteration(index) for index in range(1, done + 1)]
        trails = places_of(working, np.array([lloyd.start, *(step.centres for step in steps)]))
        sizes = steps[-1].sizes if steps else np.ones(len(lloyd.start))
        return Views(points=Points(trails[-1], sizes, trails))
