"""Metropolis updates of values and edge states under Geman and Geman's energy.

With every distance in units of `scale` (σ), a pixel costs ½‖x − observed‖², an open edge
½‖x − x′‖² and a closed one `cost`. The sum is multiplied by the count of channels, so that each
channel is as warm as a grey image would be.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mshi_desktop.algorithms.fields.edges import over_edges
from mshi_desktop.algorithms.fields.strips import Place, in_tiles, valid_box
from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.arrays import Array, Levels, Mask
from mshi_desktop.hooks import Tick, no_tick

COLDEST = 100.0
SWEEPS = 4
CLOSED_COST = 2.0
PROPOSAL_DEVIATIONS = 2.5
# Each row reads its random numbers from a random place in one table, which lets its loop vectorise.
DRAWS = 1 << 16
VALUES_A_TILE = 1 << 18


def coldness(index: int, count: int) -> float:
    """Return β at temperature `index`, from 0, of `count`. It rises geometrically from 1."""
    return float(COLDEST ** (index / (count - 1))) if count > 1 else COLDEST


def breaking_gap(scale: float, cost: float = CLOSED_COST) -> float:
    """Return the difference from which an edge is cheaper closed than open."""
    return float(scale * (2 * cost) ** 0.5)


@dataclass(frozen=True, eq=False)
class Field:
    """An observed image, and the constants of the energy over it."""

    observed: Levels
    valid: Mask
    bounds: Array
    """(2, channels): the least and greatest observed levels, between which every optimum lies."""
    weights: Array
    """What each channel's differences are multiplied by."""
    scale: float
    """σ, in levels."""
    cost: float = CLOSED_COST

    def annealed(
        self, levels: Levels, beta: float, index: int, seed: int, tick: Tick = no_tick
    ) -> Levels:
        """Return the picture after the sweeps of temperature `index`.

        The first starts with every edge open. A later one draws the edges afresh from their odds
        given the values, so that a picture is the whole state.
        """
        seen = self.observed[valid_box(self.valid)]
        rows, columns, channels = seen.shape
        deviations = (self.scale / channels**0.5 / self.weights).astype(np.float32)[
            :, np.newaxis, np.newaxis
        ]
        price = np.float32(self.cost * channels)
        rng = np.random.default_rng([seed, index])
        starts = rng.integers(0, DRAWS, (rows, SWEEPS, channels + 2), np.uint16)
        steps, allowances, odds = _draws(seed, DRAWS + columns)
        steps = steps * np.float32(PROPOSAL_DEVIATIONS / (5 * beta) ** 0.5)
        allowances, odds = allowances / np.float32(beta), odds / np.float32(beta)

        def cool(part: Levels, usable: Mask, place: Place) -> Levels:
            top, left = place[0].start, place[1].start
            values, data = _planes(part, deviations), _planes(seen[place], deviations)
            present = np.pad(usable, 1).astype(np.float32)
            links = np.stack([present * np.roll(present, -1, axis) for axis in (1, 0)])
            opened = links.copy()
            for sweep in range(SWEEPS):
                places = starts[place[0], sweep].T.astype(np.intp, order="C") + left
                if sweep or index:
                    limits = allowances if sweep else odds
                    _flip(values, links, opened, price, limits, places[channels:], sweep == 0)
                _shift(values, data, opened, steps, allowances, places, top + left)
            cooled = values[:, 1:-1, 1:-1] * deviations + np.float32(0.5)
            cooled.clip(*self.bounds.astype(np.float32)[..., np.newaxis, np.newaxis], out=cooled)
            return np.moveaxis(cooled.astype(np.uint16) * usable, 0, 2)

        return in_tiles(cool, levels, self.valid, 2 * SWEEPS, VALUES_A_TILE, channels, tick)

    def energy(self, levels: Levels, tick: Tick = no_tick) -> tuple[float, float]:
        """Return the energy a pixel, with each edge in its cheaper state, and the share closed."""
        breaking = breaking_gap(self.scale, self.cost)

        def summed(rows: slice, gaps: Array) -> tuple[float, int, int]:
            closed, every = (int(np.count_nonzero(gaps >= least)) for least in (breaking, 0))
            errors = np.subtract(levels[rows], self.observed[rows], dtype=np.float32)
            edges = np.square(gaps.clip(0, breaking, out=gaps), out=gaps).sum()
            squares = np.einsum("ijk,ijk->k", errors, errors, dtype=float)
            return float(squares @ self.weights**2 + edges), closed, every

        parts = over_edges(summed, levels, self.valid, tick, self.weights)
        squares, closed, every = np.sum(parts, axis=0).tolist()
        pixels = int(np.count_nonzero(self.valid))
        return squares / (2 * self.scale**2 * pixels), closed / max(1, every)


@lru_cache(maxsize=2)
def _draws(seed: int, count: int) -> tuple[Array, ...]:
    """Return proposals within ±1, the rises of energy that Metropolis accepts, and log odds."""
    rng = np.random.default_rng(seed)
    tables = rng.uniform(-1, 1, count), rng.exponential(size=count), rng.logistic(size=count)
    return tuple(table.astype(np.float32) for table in tables)


def _planes(levels: Levels, deviations: Array) -> Array:
    """Return (channels, rows + 2, columns + 2), in deviations and with a rim."""
    rows, columns, channels = levels.shape
    planes = np.zeros((channels, rows + 2, columns + 2), np.float32)
    np.multiply(np.moveaxis(levels, 2, 0), 1 / deviations, out=planes[:, 1:-1, 1:-1])
    return planes


@kernel
def _shift(
    values: Array,
    data: Array,
    opened: Array,
    steps: Array,
    allowances: Array,
    places: Array,
    first: int,
) -> None:
    """Offer every value a step: the black squares of a chequerboard, and then the white."""
    channels, rows, columns = values.shape[0], values.shape[1] - 2, values.shape[2] - 2
    taken, half, one = np.empty(columns, np.float32), np.float32(0.5), np.float32(1)
    for channel in range(channels):
        for colour in range(2):
            for row in range(rows):
                above, own, below = (
                    values[channel, row],
                    values[channel, row + 1],
                    values[channel, row + 2],
                )
                across, up, down = opened[0, row + 1], opened[1, row], opened[1, row + 1]
                seen, place = data[channel, row + 1], places[channel, row]
                offers, limits, parity = (
                    steps[place:],
                    allowances[place:],
                    (first + row + colour) & 1,
                )
                for at in range(columns):
                    value, step = own[at + 1], offers[at]
                    slope = value - seen[at + 1]
                    slope += across[at] * (value - own[at]) + across[at + 1] * (value - own[at + 2])
                    slope += up[at + 1] * (value - above[at + 1]) + down[at + 1] * (
                        value - below[at + 1]
                    )
                    stiffness = one + across[at] + across[at + 1] + up[at + 1] + down[at + 1]
                    rise = step * (slope + half * stiffness * step)
                    taken[at] = step * np.float32((rise < limits[at]) & ((at & 1) == parity))
                for at in range(columns):
                    own[at + 1] += taken[at]


@kernel
def _flip(
    values: Array,
    links: Array,
    opened: Array,
    price: np.float32,
    limits: Array,
    places: Array,
    afresh: bool,
) -> None:
    """Offer every edge its other state. `afresh` ignores the present one."""
    channels, rows, columns = values.shape[0], values.shape[1] - 2, values.shape[2] - 2
    rises, half = np.empty(columns, np.float32), np.float32(0.5)
    for down in range(2):
        for row in range(rows):
            for at in range(columns):
                rises[at] = -price  # What opening costs.
            for channel in range(channels):
                own, other = (
                    values[channel, row + 1, 1:],
                    values[channel, row + 1 + down, 2 - down :],
                )
                for at in range(columns):
                    rises[at] += half * (own[at] - other[at]) * (own[at] - other[at])
            states, present = opened[down, row + 1, 1:], links[down, row + 1, 1:]
            allowed = limits[places[down, row] :]
            for at in range(columns):
                limit = allowed[at] if afresh or not states[at] else -allowed[at]
                states[at] = present[at] * np.float32(rises[at] < limit)
