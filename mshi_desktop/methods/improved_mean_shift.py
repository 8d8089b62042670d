"""Improved mean shift: the values move one at a time, until none can lower the energy."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.algorithms import clouds
from mshi_desktop.arrays import Labels
from mshi_desktop.core.levels import sampling
from mshi_desktop.core.levels.spaces import Space
from mshi_desktop.core.levels.working import Window, Working
from mshi_desktop.core.method import Ending, Quantity, State
from mshi_desktop.core.settings import VALUE_UNIT, Look, setting
from mshi_desktop.core.sorting.method import Sorting, darkest_first
from mshi_desktop.core.sorting.palette import Palette
from mshi_desktop.core.views import Points, Views
from mshi_desktop.hooks import Tick, no_tick

RADII_A_DEVIATION = 3
LEAST_RADIUS = 2  # In levels. With less, rounding holds every point in place.
MOST_TRAILS = 60

ENERGY = Quantity("energy", "Energy", "share")
RESTLESS = Quantity("restless", "Still moving", "points")
CLASSES = Quantity("classes", "Classes", "")


class ImprovedMeanShift(Sorting):
    name = "improved-mean-shift"
    title = "Improved mean shift"
    research = True
    rank = 1
    step_words = ("sweep", "sweeps")
    quantities = (ENERGY, RESTLESS, CLASSES)

    radius: float | None = setting(
        None,
        Look(
            "Radius",
            "Values within this distance draw each other together. Larger leaves fewer classes. "
            "Automatic is a third of the values' deviation.",
            unit=VALUE_UNIT,
            slider=(1 / 4, 16),
        ),
        gt=0,
    )

    def resolved(self, space: Space) -> Self:
        if self.radius:
            return self
        grid = space.grid(self.grid_step(space))
        sample = grid.levels(space.sample[np.newaxis])[0]
        deviation = sample.clip(*sampling.bulk(sample)).var(axis=0).sum() ** 0.5
        radius = max(LEAST_RADIUS, deviation / RADII_A_DEVIATION) * grid.step
        return self.changed(radius=float(f"{radius:.3g}"))

    def advance(self, working: Working, state: State, tick: Tick) -> State:
        bins, swarms = state.memory or self._start(working, algorithms.held(tick, 0))
        swarm = clouds.gathered(swarms[-1], tick)
        sums = [np.bincount(swarm.owners, channel) for channel in bins.sums.T]
        means = np.transpose(sums) / swarm.weights[:, np.newaxis]
        order, numbers = darkest_first(working, means, swarm.weights)
        of_cell = numbers[np.insert(swarm.owners + 1, 0, 0)]

        def sort(window: Window, tick: Tick) -> Labels:
            return bins.painted(of_cell, window, tick)

        found = {ENERGY.key: swarm.strain, RESTLESS.key: swarm.restless, CLASSES.key: len(order)}
        palette = Palette(working, means[order], swarm.weights[order], sort)
        return State(palette, (bins, (*swarms, swarm)), found)

    def ending(self, history: Sequence[Mapping[str, float]]) -> Ending | None:
        done, last = len(history) - 1, history[-1]
        if done == 0 or last[RESTLESS.key]:
            return None
        count = int(last[CLASSES.key])
        classes = f"{count:,} class{'es' * (count > 1)}"
        return Ending("converged", f"Halted after {self.counted(done)}: {classes}")

    def views(self, working: Working, state: State) -> Views:
        swarms = (state.memory or self._start(working, no_tick))[1]
        heaviest = swarms[0].weights[swarms[0].owners].argsort()[-MOST_TRAILS:]
        trails = np.array([each.points[each.owners[heaviest]] for each in swarms], float)
        return Views(points=Points(swarms[-1].points.astype(float), swarms[-1].weights, trails))

    def _start(self, working: Working, tick: Tick) -> tuple[clouds.Bins, tuple[clouds.Swarm, ...]]:
        assert self.radius
        radius = min(working.in_levels(self.radius), 1e7)
        bins = clouds.binned(working.levels, working.image.valid, radius, tick)
        return bins, (clouds.swarm_of(bins.means, bins.weights, radius, tick),)
