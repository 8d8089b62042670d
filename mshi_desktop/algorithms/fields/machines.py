"""A restricted Boltzmann machine, and its training by one-step contrastive divergence."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.hooks import Tick

RATE, BIAS_RATE, MOMENTUM = 0.1, 0.2, 0.9
FIRST_WEIGHTS = 0.1
RATED_INPUTS = 27  # With more Gaussian inputs the rate shrinks, or the weights would swing wildly.


@dataclass(frozen=True, eq=False)
class Machine:
    """Its hidden units are binary, and its visible ones binary or Gaussian of variance 1."""

    weights: Array
    """(visible, hidden)."""
    visible: Array
    hidden: Array
    """The biases."""
    gaussian: bool

    @classmethod
    def fresh(cls, data: Array, units: int, gaussian: bool, rng: np.random.Generator) -> Machine:
        """Return random weights for (batches, size, visible) data, and biases that fit its mean."""
        weights = rng.normal(0, FIRST_WEIGHTS, (data.shape[2], units)).astype(np.float32)
        visible = data.mean(axis=(0, 1))
        if not gaussian:
            shares = visible.clip(0.001, 0.999)
            visible = np.log(shares / (1 - shares))
        return cls(weights, visible, np.zeros(units, np.float32), gaussian)

    def up(self, values: Array) -> Array:
        """Return the probability that each hidden unit is on."""
        return _logistic(values @ self.weights, self.hidden)

    def down(self, values: Array) -> Array:
        """Return the mean of each visible unit."""
        inputs = values @ np.ascontiguousarray(self.weights.T)
        return inputs + self.visible if self.gaussian else _logistic(inputs, self.visible)

    def train(self, batches: Array, epochs: int, rng: np.random.Generator, tick: Tick) -> Array:
        """Learn in place. Return the root mean square error of each epoch's reconstructions."""
        parts, squares = (self.weights, self.visible, self.hidden), np.zeros(epochs)
        speeds = [np.zeros_like(part) for part in parts]
        shrink = min(1, RATED_INPUTS / len(self.visible)) ** 0.5 if self.gaussian else 1
        rates = [rate * shrink / batches.shape[1] for rate in (RATE, BIAS_RATE, BIAS_RATE)]
        for epoch in range(epochs):
            tick(epoch / epochs)
            for index in rng.permutation(len(batches)):
                seen = batches[index]
                odds = self.up(seen)
                dreamt = self.down((rng.random(odds.shape, np.float32) < odds).astype(np.float32))
                again, errors = self.up(dreamt), seen - dreamt
                slopes = seen.T @ odds - dreamt.T @ again, errors.sum(0), (odds - again).sum(0)
                for part, speed, slope, rate in zip(parts, speeds, slopes, rates, strict=True):
                    speed *= MOMENTUM
                    speed += rate * slope
                    part += speed
                squares[epoch] += np.vdot(errors, errors)
        return np.sqrt(squares / batches.size)


def _logistic(inputs: Array, biases: Array) -> Array:
    """Overwrites `inputs`. By tanh, which cannot overflow."""
    inputs += biases
    inputs *= 0.5
    np.tanh(inputs, out=inputs)
    inputs *= 0.5
    inputs += 0.5
    return inputs
