"""A belief network of two restricted Boltzmann machines, trained on an image's own windows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mshi_desktop.algorithms.fields.machines import Machine
from mshi_desktop.algorithms.fields.strips import Place, in_tiles, valid_box, valid_places
from mshi_desktop.algorithms.parallel import part
from mshi_desktop.arrays import Array, Levels, Mask
from mshi_desktop.hooks import Tick, no_tick

LAYER_SIZES = (64, 32)
BATCHES, BATCH = 156, 128
DRAWS = 4  # Of as many windows each. Half of the lesson is picked from them for its contrast.
MARGINS_A_UNIT = 1.25
LOUDEST = 3.0  # A window whose root mean square is above this many units is scaled down to it.
MOST_JOINT = 3  # With more channels than this, one network sees each channel by itself.
BLOCK = 64  # Windows in one product. Larger ones would start the threads of BLAS beside ours.
WINDOWS_AT_ONCE = 4096
INPUTS_A_TILE = 1 << 19


@dataclass(frozen=True, eq=False)
class Network:
    layers: tuple[Machine, ...]
    window: int
    units: Array
    """For each channel, how many levels an input of 1 stands for."""
    errors: Array
    """(layers, epochs): the root mean square error of each layer's reconstructions in training."""

    @property
    def filters(self) -> Array:
        """(units, window, window, channels): what the first layer answers to, strongest first."""
        weights = self.layers[0].weights.T
        weights = weights[np.argsort(-np.linalg.norm(weights, axis=1))]
        return np.moveaxis(weights.reshape(len(weights), -1, self.window, self.window), 1, 3)

    def recalled(self, windows: Array, channels: slice) -> Array:
        """Return the most probable values of (channels, side², n) windows, by mean field."""
        units = self.units[channels, np.newaxis, np.newaxis]
        inputs, means, gains = _inputs(windows / units)
        values = np.zeros((-(-len(inputs) // BLOCK), BLOCK, inputs.shape[1]), np.float32)
        values.reshape(-1, inputs.shape[1])[: len(inputs)] = inputs
        for layer in self.layers:
            values = layer.up(values)
        for layer in reversed(self.layers):
            values = layer.down(values)
        values = np.ascontiguousarray(values.reshape(-1, inputs.shape[1])[: len(inputs)].T)
        return (values.reshape(windows.shape) * gains + means) * units


def critical_window(clusters: int = 2) -> int:
    """Return m_c + 1, where m_c solves m² / (m² + 2m(K − 1)²) = ½ for K clusters."""
    return 2 * (clusters - 1) ** 2 + 1


def trained(
    levels: Levels,
    valid: Mask,
    window: int,
    margins: Array,
    epochs: int,
    seed: int = 0,
    tick: Tick = no_tick,
) -> Network:
    """Train each layer in turn, on what the one before makes of the windows.

    `margins` are the differences, in levels, that are noise in each channel.
    """
    rng, units = np.random.default_rng(seed), (MARGINS_A_UNIT * margins).astype(np.float32)
    box = valid_box(valid)
    data = _lesson(levels[box], valid[box], window, units, rng, part(tick, 0, 0.1))
    layers, errors = [], []
    for depth, size in enumerate(LAYER_SIZES):
        layers.append(layer := Machine.fresh(data, size, depth == 0, rng))
        start = 0.1 + 0.45 * depth
        errors.append(layer.train(data, epochs, rng, part(tick, start, start + 0.45)))
        data = layer.up(data)
    return Network(tuple(layers), window, units, np.array(errors))


def swept(
    network: Network, levels: Levels, valid: Mask, bounds: Array, tick: Tick = no_tick
) -> Levels:
    """Replace every wholly valid window by what the network recalls, and average the overlaps.

    `bounds` is (2, channels): the least and the greatest level to give.
    """
    side, joint = network.window, network.filters.shape[3]
    rim = ((side - 1, side - 1),) * 2

    def sweep(tile: Levels, usable: Mask, place: Place) -> Levels:
        planes = np.pad(np.moveaxis(tile, 2, 0), ((0, 0), *rim), "reflect")
        whole: Any = np.pad(usable, rim, "reflect")
        for axis in range(2):
            whole = np.moveaxis(sliding_window_view(whole, side, axis), 2, 0).all(axis=0)
        sums, counts = np.zeros(planes.shape, np.float32), np.zeros(planes.shape[1:], np.float32)
        rows, columns = whole.shape
        for down, across in np.ndindex(side, side):
            counts[down : down + rows, across : across + columns] += whole
        height = max(1, WINDOWS_AT_ONCE // columns)
        for top in range(0, rows, height):
            wanted = whole[top : top + height]
            _add_windows(network, planes[:, top:], place[2], wanted, sums[:, top:])
        inner = (..., slice(side - 1, rows), slice(side - 1, columns))
        means = sums[inner] / np.maximum(counts[inner], 1) + 0.5
        means = means.clip(*bounds[:, place[2], np.newaxis, np.newaxis]).astype(np.uint16)
        return np.moveaxis(np.where(counts[inner] > 0, means, planes[inner]), 0, 2)

    return in_tiles(sweep, levels, valid, side - 1, INPUTS_A_TILE // max(9, side**2), joint, tick)


def _add_windows(
    network: Network, planes: Array, channels: slice, wanted: Mask, sums: Array
) -> None:
    """Add what is recalled of the `wanted` windows, which start at the planes' first pixel."""
    (rows, columns), side = wanted.shape, network.window
    shifts = [np.s_[:, y : y + rows, x : x + columns] for y, x in np.ndindex(side, side)]
    windows = np.stack([planes[shift] for shift in shifts], axis=1, dtype=np.float32)
    recalled = network.recalled(windows.reshape(*windows.shape[:2], -1), channels).reshape(
        windows.shape
    )
    recalled *= wanted
    for index, shift in enumerate(shifts):
        sums[shift] += recalled[:, index]


def _inputs(windows: Array) -> tuple[Array, Array, Array]:
    """Return (n, inputs) for (channels, side², n) windows, and the means and gains taken out."""
    means = windows.mean(axis=1, keepdims=True)
    centred = (windows - means).reshape(-1, windows.shape[2])
    gains = np.maximum(1, np.sqrt(np.square(centred).mean(axis=0)) / LOUDEST)
    return (centred / gains).T, means, gains


def _lesson(
    levels: Levels, valid: Mask, side: int, units: Array, rng: np.random.Generator, tick: Tick
) -> Array:
    """Return (batches, size, inputs). Edges are rare, so half are drawn by their contrast."""
    count, draws = BATCHES * BATCH, []
    for places in valid_places(valid, rng, DRAWS * count, tick).reshape(8 * DRAWS, -1):
        tick(1)
        draws.append(_inputs(_windows_at(levels, valid, places, side, units, rng))[0])
    odds = np.concatenate([np.square(draw).mean(axis=1, dtype=float) ** 2 for draw in draws])
    odds += odds.mean() or 1
    chosen = rng.choice(len(odds), count, p=odds / odds.sum())
    return np.concatenate(draws)[chosen].reshape(BATCHES, BATCH, -1)


def _windows_at(
    levels: Levels, valid: Mask, places: Array, side: int, units: Array, rng: np.random.Generator
) -> Array:
    """Return (channels, side², n), in units. A pixel that is not valid takes the centre's value."""
    centres = np.divmod(places, valid.shape[1])
    offsets = np.divmod(np.arange(side**2)[:, np.newaxis], side)
    moved = [
        (centre + offset - side // 2).clip(0, length - 1)
        for centre, offset, length in zip(centres, offsets, valid.shape, strict=True)
    ]
    rows, columns = np.where(valid[moved[0], moved[1]], moved, np.array(centres)[:, np.newaxis])
    if (channels := levels.shape[2]) > MOST_JOINT:
        one = rng.integers(0, channels, len(places))
        return (levels[rows, columns, one] / units[one])[np.newaxis]
    return np.ascontiguousarray(np.moveaxis(levels[rows, columns] / units, 2, 0))
