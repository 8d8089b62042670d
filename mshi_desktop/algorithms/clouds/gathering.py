"""Improved mean shift: weighted points on integer levels move one at a time, and fuse."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import part, spread
from mshi_desktop.arrays import Array
from mshi_desktop.hooks import Tick, no_tick

WORK_A_PIECE = 1 << 22  # Differences between two ticks.


@dataclass(frozen=True, eq=False)
class Swarm:
    """The points between two sweeps."""

    points: Array
    """int64 (n, channels)."""
    weights: Array
    owners: Array
    """For each of the first points, the index of the point that it has become part of."""
    reach: int
    """The square of the radius, rounded down."""
    energy: int
    """Σ wᵢ·wⱼ·min(‖xᵢ − xⱼ‖², reach) over pairs."""
    restless: int
    """How many points are not at the mean of those within reach. At 0, no sweep moves any."""

    @property
    def strain(self) -> float:
        """The energy as a share of what it would be if no two pixels were within reach."""
        total = int(self.weights.sum())
        return self.energy / max(1, self.reach * total * (total - 1) // 2)


def swarm_of(points: Array, weights: Array, radius: float, tick: Tick = no_tick) -> Swarm:
    """Return the swarm of integer (n, channels) points before any sweep. Equal ones fuse."""
    points, owners = np.unique(np.asarray(points, np.int64), axis=0, return_inverse=True)
    weights = np.bincount(owners.ravel(), weights).astype(np.int64)
    # A radius beyond the cloud's diameter changes nothing, but could overflow.
    reach = int(min(radius, float(np.linalg.norm(np.ptp(points, axis=0))) + 1) ** 2)
    return _surveyed(points, weights, owners.ravel(), reach, tick)


def gathered(swarm: Swarm, tick: Tick = no_tick) -> Swarm:
    """Sweep once: move each point, lightest first, to the weighted mean of those within reach."""
    axes, weights = swarm.points.T.copy(), swarm.weights.copy()
    hosts, order = np.arange(len(weights)), np.argsort(weights, kind="stable")
    for piece in _pieces(axes):
        tick(piece.start / len(order) * 0.8)
        _move(axes, weights, hosts, order[piece], swarm.reach)
    while not weights[hosts].all():  # A host may itself have fused later.
        hosts = hosts[hosts]
    left = weights > 0
    owners = (np.cumsum(left) - 1)[hosts[swarm.owners]]
    return _surveyed(axes.T[left], weights[left], owners, swarm.reach, part(tick, 0.8, 1))


def _surveyed(points: Array, weights: Array, owners: Array, reach: int, tick: Tick) -> Swarm:
    axes, every = points.T.copy(), np.arange(len(points))
    parts = spread(lambda piece: _survey(axes, weights, every[piece], reach), _pieces(axes), tick)
    shares = np.concatenate([share for share, _ in parts])
    # In Python's integers, since the energy of a large image passes 64 bits.
    energy = int(shares.astype(object) @ weights.astype(object)) // 2
    return Swarm(points, weights, owners, reach, energy, sum(count for _, count in parts))


def _pieces(axes: Array) -> list[slice]:
    length = max(1, WORK_A_PIECE // axes.size)
    return [slice(start, start + length) for start in range(0, axes.shape[1], length)]


@kernel
def _look_around(
    axes: Array, weights: Array, point: int, reach: int, room: Array, mean: Array
) -> int:
    """Put the rounded mean of the points within reach in `mean`. Return Σ wⱼ·min(d², reach)."""
    channels, count = axes.shape
    for other in range(count):
        room[other] = 0
    for channel in range(channels):
        values, own = axes[channel], axes[channel, point]
        for other in range(count):
            gap = np.int64(np.int32(values[other] - own))  # Such a product is one instruction.
            room[other] += gap * gap
    share = total = 0
    for other in range(count):
        weight, squared = weights[other], room[other]
        share += weight * min(squared, reach)
        room[other] = weight if squared <= reach else 0
        total += room[other]
    for channel in range(channels):
        values, summed = axes[channel], 0
        for other in range(count):
            summed += room[other] * values[other]
        mean[channel] = (2 * summed + total) // (2 * total)
    return share


@kernel
def _is_at(axes: Array, point: int, place: Array) -> bool:
    channel = 0
    while channel < len(place) and axes[channel, point] == place[channel]:
        channel += 1
    return channel == len(place)


@kernel
def _move(axes: Array, weights: Array, hosts: Array, visits: Array, reach: int) -> None:
    room, mean = np.empty(len(weights), np.int64), np.empty(len(axes), np.int64)
    for point in visits:
        _look_around(axes, weights, point, reach, room, mean)
        for channel in range(len(axes)):
            axes[channel, point] = mean[channel]
        first, wanted = axes[0], mean[0]
        for other in range(len(weights)):
            if (
                first[other] == wanted
                and other != point
                and weights[other]
                and _is_at(axes, other, mean)
            ):
                weights[other] += weights[point]
                weights[point], hosts[point] = 0, other
                break


@kernel
def _survey(axes: Array, weights: Array, visits: Array, reach: int) -> tuple[Array, int]:
    room, mean = np.empty(len(weights), np.int64), np.empty(len(axes), np.int64)
    shares, restless = np.empty(len(visits), np.int64), 0
    for index in range(len(visits)):
        shares[index] = _look_around(axes, weights, visits[index], reach, room, mean)
        restless += not _is_at(axes, visits[index], mean)
    return shares, restless
