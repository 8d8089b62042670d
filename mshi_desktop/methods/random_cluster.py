"""Random clusters: edges open within a margin, and then values and edges anneal together."""

from collections.abc import Mapping, Sequence

from mshi_desktop import algorithms
from mshi_desktop.algorithms import fields
from mshi_desktop.arrays import Array, Labels
from mshi_desktop.core.fields.method import FieldMethod, grain_of, level_bounds
from mshi_desktop.core.fields.percolation import percolation_curve
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.method import Ending, Quantity, State
from mshi_desktop.core.settings import SEED, Look, setting
from mshi_desktop.core.views import Edges, Views
from mshi_desktop.hooks import Tick

ENERGY = Quantity("energy", "Energy", "a pixel")
CLOSED = Quantity("closed", "Closed edges", "share")
BETA = Quantity("beta", "Inverse temperature", "β")


class RandomCluster(FieldMethod):
    name = "random-cluster"
    title = "Random clusters"
    rank = 2
    step_words = ("temperature", "temperatures")
    quantities = (ENERGY, CLOSED, BETA)

    temperatures: int = setting(
        30,
        Look(
            "Temperatures",
            "In how many steps the image cools. With none, the clusters at the margin are kept.",
            slider=(0, 100),
        ),
        ge=0,
        le=1000,
    )
    edge_cost: float = setting(
        2.0,
        Look(
            "Edge cost",
            "What a closed edge adds to the energy. Higher leaves fewer boundaries.",
            slider=(0.5, 16),
        ),
        gt=0,
        le=1e6,
    )
    seed: int = setting(0, SEED, ge=0, lt=2**32)

    def advance(self, working: Working, state: State, tick: Tick) -> State:
        index, bounds = state.memory or (0, level_bounds(working, algorithms.held(tick, 0)))
        valid, beta = working.image.valid, fields.coldness(index, self.temperatures)
        weights, scale = grain_of(working.space).weights, self.scale(working)
        field = fields.Field(working.levels, valid, bounds, weights, scale, self.edge_cost)
        levels = field.annealed(state.levels, beta, index, self.seed, algorithms.part(tick, 0, 0.8))
        energy, closed = field.energy(levels, algorithms.part(tick, 0.8, 1))
        found = {ENERGY.key: energy, CLOSED.key: closed, BETA.key: beta}
        return State(levels, (index + 1, bounds), found)

    def ending(self, history: Sequence[Mapping[str, float]]) -> Ending | None:
        done = len(history) - 1
        if done < self.temperatures:
            return None
        if done == 0:
            return Ending("converged", f"Kept the clusters at a margin of {self.margin:g}")
        closed = f"{history[-1][CLOSED.key]:.1%} of the edges are closed"
        return Ending("converged", f"Cooled through {self.counted(done)}: {closed}")

    def zones(self, working: Working, state: State) -> Labels:
        if state.memory:
            return super().zones(working, state)
        return fields.clusters(self._closed(working, state), working.image.valid)

    def views(self, working: Working, state: State) -> Views:
        right, below = self._closed(working, state)
        return Views(curve=percolation_curve(working, self.margin), edges=Edges(right, below))

    def _closed(self, working: Working, state: State) -> Array:
        scale, valid = self.scale(working), working.image.valid
        if not state.memory:
            return fields.closed_edges(state.levels, valid, scale)
        gap, weights = fields.breaking_gap(scale, self.edge_cost), grain_of(working.space).weights
        return fields.closed_edges(state.levels, valid, gap, weights=weights)
