"""A belief network of two restricted Boltzmann machines, trained on an image's own windows."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mshi_desktop.algorithms.fields.strips import in_strips, valid_box
from mshi_desktop.arrays import Array, Levels, Mask
from mshi_desktop.hooks import Tick, no_tick

UNITS = (64, 32)
WINDOWS = 20_000
BATCH = 128
RATE, BIAS_RATE, MOMENTUM = 0.02, 0.2, 0.9
FIRST_WEIGHTS = 0.01
SCALES_A_UNIT = 1.5
MOST_JOINT = 3  # With more channels than this, one network sees each channel by itself.
BLOCK = 64  # Windows in one product. Larger ones would start the threads of BLAS beside ours.


@dataclass(frozen=True, eq=False)
class Layer:
    weights: Array
    """(visible, hidden)."""
    visible: Array
    hidden: Array
    """The biases."""
    gaussian: bool

    def up(self, values: Array) -> Array:
        return _logistic(values @ self.weights, self.hidden)

    def down(self, values: Array) -> Array:
        inputs = values @ np.ascontiguousarray(self.weights.T)
        return inputs + self.visible if self.gaussian else _logistic(inputs, self.visible)


@dataclass(frozen=True, eq=False)
class Network:
    layers: tuple[Layer, ...]
    window: int
    unit: float
    """How many levels an input of 1 stands for."""
    errors: Array
    """(layers, epochs): the root mean square error of each layer's reconstructions in training."""

    @property
    def filters(self) -> Array:
        """(units, window, window, channels): what each unit of the first layer answers to."""
        weights = self.layers[0].weights.T
        return np.moveaxis(weights.reshape(len(weights), -1, self.window, self.window), 1, 3)

    def recalled(self, windows: Array) -> Array:
        """Return each window's most probable values, by mean field: up the stack, and down."""
        for layer in self.layers:
            windows = layer.up(windows)
        for layer in reversed(self.layers):
            windows = layer.down(windows)
        return windows


def critical_window(clusters: int = 2) -> int:
    """Return m_c + 1, where m_c solves m² / (m² + 2m(K − 1)²) = ½ for K clusters."""
    return 2 * (clusters - 1) ** 2 + 1


def trained(
    levels: Levels,
    valid: Mask,
    window: int,
    scale: float,
    epochs: int,
    seed: int = 0,
    tick: Tick = no_tick,
) -> Network:
    """Train each layer in turn by one-step contrastive divergence. `scale` is σ, in levels."""
    rng, unit = np.random.default_rng(seed), SCALES_A_UNIT * scale / levels.shape[2] ** 0.5
    box = valid_box(valid)
    data = _sampled(levels[box], valid[box], window, rng)
    data = ((data - data.mean(axis=2, keepdims=True)) / unit).reshape(-1, BATCH, data[0].size)
    layers, errors = [], np.zeros((len(UNITS), epochs))
    for depth, units in enumerate(UNITS):
        weights = rng.normal(0, FIRST_WEIGHTS, (data.shape[2], units)).astype(np.float32)
        biases = (np.zeros(size, np.float32) for size in weights.shape)
        layer = Layer(weights, *biases, gaussian=depth == 0)
        speeds = [np.zeros_like(part) for part in (weights, layer.visible, layer.hidden)]
        for epoch in range(epochs):
            tick((depth * epochs + epoch) / errors.size)
            errors[depth, epoch] = _train_epoch(layer, speeds, data, rng)
        layers.append(layer)
        data = layer.up(data)
    return Network(tuple(layers), window, unit, errors)


def swept(
    network: Network, levels: Levels, valid: Mask, top: int = 65535, tick: Tick = no_tick
) -> Levels:
    """Replace every wholly valid window by what the network recalls, and average the overlaps."""
    size, joint = network.window, network.filters.shape[3]

    def sweep(part: Levels, usable: Mask, _first: int) -> Levels:
        rim = ((size - 1, size - 1),) * 2
        planes = np.pad(np.moveaxis(part, 2, 0), ((0, 0), *rim), "reflect")
        whole = sliding_window_view(np.pad(usable, rim, "reflect"), (size, size)).all(axis=(2, 3))
        sums, counts = np.zeros(planes.shape, np.float32), np.zeros(planes.shape[1:], np.float32)
        rows, columns = whole.shape
        for down, across in np.ndindex(size, size):
            counts[down : down + rows, across : across + columns] += whole
        height = max(1, 4096 // columns)
        for start, row in np.ndindex(len(planes) // joint, -(-rows // height)):
            group, row = slice(start * joint, (start + 1) * joint), row * height
            span, wanted = slice(row, row + height + size - 1), whole[row : row + height]
            _add_windows(network, planes[group, span], wanted, sums[group, span])
        inner = (..., slice(size - 1, rows), slice(size - 1, columns))
        means = (sums[inner] / np.maximum(counts[inner], 1) + 0.5).clip(0, top).astype(np.uint16)
        return np.moveaxis(np.where(counts[inner] > 0, means, planes[inner]), 0, 2)

    return in_strips(sweep, levels, valid, size - 1, tick)


def _add_windows(network: Network, planes: Array, wanted: Mask, sums: Array) -> None:
    size, (rows, columns) = network.window, wanted.shape
    windows = np.moveaxis(sliding_window_view(planes, (size, size), (1, 2)), (1, 2), (3, 4))
    windows = windows.astype(np.float32, order="C")
    means = windows.mean(axis=(1, 2), keepdims=True)
    inputs = np.zeros((-(-wanted.size // BLOCK) * BLOCK, len(planes) * size**2), np.float32)
    inputs[: wanted.size] = (
        ((windows - means) / np.float32(network.unit)).reshape(-1, wanted.size).T
    )
    recalled = network.recalled(inputs.reshape(-1, BLOCK, inputs.shape[1])).reshape(inputs.shape)
    recalled = np.ascontiguousarray(recalled[: wanted.size].T).reshape(windows.shape)
    recalled = (recalled * np.float32(network.unit) + means) * wanted
    for down, across in np.ndindex(size, size):
        sums[:, down : down + rows, across : across + columns] += recalled[:, down, across]


def _sampled(levels: Levels, valid: Mask, size: int, rng: np.random.Generator) -> Array:
    """Return float32 (n, channels, size²): random windows, whose gaps take the centre's value."""
    count, channels = WINDOWS // BATCH * BATCH, levels.shape[2]
    per_row = np.count_nonzero(valid, axis=1).cumsum()
    ranks = rng.integers(0, per_row[-1], count)
    places = ranks if per_row[-1] == valid.size else np.flatnonzero(valid)[ranks]
    first = [part[:, np.newaxis] for part in np.divmod(places, valid.shape[1])]
    offsets = np.divmod(np.arange(size**2), size)
    moved = [
        (start + offset - size // 2).clip(0, length - 1)
        for start, offset, length in zip(first, offsets, valid.shape, strict=True)
    ]
    rows, columns = np.where(valid[moved[0], moved[1]], moved, first)
    if channels > MOST_JOINT:
        values = levels[rows, columns, rng.integers(0, channels, (count, 1))][..., np.newaxis]
    else:
        values = levels[rows, columns]
    return values.transpose(0, 2, 1).astype(np.float32, order="C")


def _train_epoch(
    layer: Layer, speeds: list[Array], batches: Array, rng: np.random.Generator
) -> float:
    parts, squares = (layer.weights, layer.visible, layer.hidden), 0.0
    for index in rng.permutation(len(batches)):
        seen = batches[index]
        odds = layer.up(seen)
        dreamt = layer.down((rng.random(odds.shape, np.float32) < odds).astype(np.float32))
        again, errors = layer.up(dreamt), seen - dreamt
        slopes = seen.T @ odds - dreamt.T @ again, errors.sum(axis=0), (odds - again).sum(axis=0)
        for part, speed, slope, rate in zip(
            parts, speeds, slopes, (RATE, BIAS_RATE, BIAS_RATE), strict=True
        ):
            speed *= MOMENTUM
            speed += rate / BATCH * slope
            part += speed
        squares += float(np.square(errors).mean())
    return float((squares / len(batches)) ** 0.5)


def _logistic(inputs: Array, biases: Array) -> Array:
    """Overwrites `inputs`. By tanh, which cannot overflow."""
    inputs += biases
    inputs *= 0.5
    np.tanh(inputs, out=inputs)
    inputs *= 0.5
    inputs += 0.5
    return inputs
