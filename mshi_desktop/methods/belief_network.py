"""A belief network learns the image's own windows, and replaces each by what it recalls."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.algorithms import fields
from mshi_desktop.core.fields.method import FieldMethod, grain_of, level_bounds
from mshi_desktop.core.levels.spaces import Space
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.method import STOPPING, Ending, Quantity, State
from mshi_desktop.core.settings import SEED, Look, setting
from mshi_desktop.core.views import Curve, Tiles, Views
from mshi_desktop.hooks import Tick

CHANGE = Quantity("change", "Change", "value")
TRAINING = "Training"
# Roughly how red, green and blue follow a level of L, a and b, so that filters show their hues.
LAB_NEAR_GREY = np.array([[3.4, 3.4, 3.4], [1.8, -0.6, 0.0], [0.7, 0.0, -1.7]])


class BeliefNetwork(FieldMethod):
    name = "belief-network"
    title = "Belief network"
    rank = 3
    step_words = ("sweep", "sweeps")
    quantities = (CHANGE,)

    sweeps: int = setting(
        2,
        Look("Sweeps", "How often the network smooths the image.", group=STOPPING, slider=(1, 20)),
        ge=1,
        le=1000,
    )
    window: int | None = setting(
        None,
        Look(
            "Window",
            "The side of the squares that the network sees. Automatic is the least that the "
            "published equation allows.",
            unit="px",
            group=TRAINING,
            slider=(1, 9),
        ),
        ge=1,
        le=9,
    )
    epochs: int = setting(
        10,
        Look(
            "Epochs",
            "How often each layer goes through the sampled windows. With none it stays untrained.",
            group=TRAINING,
            slider=(0, 40),
        ),
        ge=0,
        le=1000,
    )
    seed: int = setting(0, SEED, ge=0, lt=2**32)

    def resolved(self, space: Space) -> Self:
        return super().resolved(space).changed(window=self.window or fields.critical_window())

    def stage(self, step: int) -> str:
        return TRAINING if step == 1 and self.epochs else super().stage(step)

    def advance(self, working: Working, state: State, tick: Tick) -> State:
        assert self.window
        valid, first = working.image.valid, 0.0 if state.memory else 0.7
        weights = grain_of(working.space).weights
        margins = self.scale(working) / len(weights) ** 0.5 / weights
        plan = self.window, margins, self.epochs, self.seed
        network, bounds = state.memory or (
            fields.trained(working.levels, valid, *plan, algorithms.part(tick, 0, first)),
            level_bounds(working, algorithms.held(tick, first)),
        )
        levels = fields.swept(network, state.levels, valid, bounds, algorithms.part(tick, first, 1))
        error = fields.mean_square_error(levels, state.levels, valid, algorithms.held(tick, 1))
        return State(levels, (network, bounds), {CHANGE.key: error**0.5 * working.grid.step})

    def ending(self, history: Sequence[Mapping[str, float]]) -> Ending | None:
        if len(history) <= self.sweeps:
            return None
        side = f"{self.window}×{self.window}"
        return Ending("converged", f"Smoothed in {self.counted(self.sweeps)} of {side} windows")

    def views(self, working: Working, state: State) -> Views:
        if not state.memory:
            return Views()
        network: fields.Network = state.memory[0]
        lines = {f"layer {depth}": errors for depth, errors in enumerate(network.errors, 1)}
        curve = Curve(TRAINING, "epoch", "error", np.arange(1, self.epochs + 1), lines)
        filters = network.filters
        if working.space.unit:
            filters = filters * network.units @ LAB_NEAR_GREY
        return Views(curve=curve if self.epochs else None, tiles=Tiles("Filters", filters))
