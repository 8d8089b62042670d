"""The values to be sorted: their brightness, their counts, and the means of their classes."""

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import bands, spread
from mshi_desktop.arrays import Array, Labels, Mask
from mshi_desktop.hooks import Tick, no_tick

LUMA = (299.0, 587.0, 114.0)  # Rec. 601. Whole weights keep the sums of integers exact.
COUNTED_AT_ONCE = 1 << 22
SORTED_AT_ONCE = 1 << 22


def for_kernel(array: Array) -> Array:
    """Return the values contiguous and read-only, so that a dtype needs one compiled variant."""
    known = {"?": np.uint8, "e": np.float32, "g": np.float64}.get(array.dtype.char, array.dtype)
    view = np.ascontiguousarray(array, known).view()
    view.flags.writeable = False
    return view


def brightness(pixels: Array, colour: bool) -> Array:
    """Return (rows, columns) in the pixels' dtype: Rec. 601 luma, or the mean of the channels."""
    if pixels.shape[2] == 1:
        return pixels[..., 0]
    weights = np.array(LUMA) if colour else np.ones(pixels.shape[2])
    whole = pixels.dtype.kind != "f"
    # The largest 64-bit integers round up to a float that they cannot hold.
    top = np.nextafter(np.iinfo(pixels.dtype).max + 1.0, 0) if pixels.dtype.kind in "iu" else np.inf
    found = np.empty(pixels.shape[:2], for_kernel(pixels[:0]).dtype)
    spread(
        lambda band: _weigh(for_kernel(pixels[band]), weights, whole, top, found[band]),
        bands(found.shape),
    )
    return found.astype(pixels.dtype, copy=False)


@kernel
def _weigh(pixels: Array, weights: Array, whole: bool, top: float, found: Array) -> None:
    # Dividing by a power of two is exact, and keeps a sum of the largest floats finite.
    shares = weights / 1024
    total = shares.sum()
    sums = np.empty(found.shape[1])
    for row in range(found.shape[0]):
        sums[:] = 0
        for channel in range(len(shares)):
            for column in range(len(sums)):
                sums[column] += shares[channel] * pixels[row, column, channel]
        for column in range(len(sums)):
            mean = sums[column] / total
            found[row, column] = min(np.rint(mean), top) if whole else mean


def value_counts(values: Array, valid: Mask | None, tick: Tick = no_tick) -> tuple[Array, Array]:
    """Return the distinct valid values in rising order, and how many pixels have each."""
    flat = values.ravel() if valid is None or valid.all() else values[valid]
    if flat.itemsize > 2 or flat.dtype.kind == "f":
        return _sorted_counts(flat.copy() if np.may_share_memory(flat, values) else flat, tick)
    # Bytes are counted two at a time, as one 16-bit word.
    paired = flat.nbytes // 2 * 2 // flat.itemsize
    words = for_kernel(flat[:paired].view(np.uint16))
    counts = np.zeros(1 << 16, np.int64)
    for part in spread(
        lambda start: _count_words(words[start : start + COUNTED_AT_ONCE]),
        range(0, len(words), COUNTED_AT_ONCE),
        tick,
    ):
        counts += part
    if flat.itemsize == 1:
        pairs = counts.reshape(256, 256)
        counts = pairs.sum(axis=0) + pairs.sum(axis=1)
        counts[flat[paired:].view(np.uint8)] += 1
    occupied = np.flatnonzero(counts)
    distinct = occupied.astype(flat.dtype)
    order = np.argsort(distinct, kind="stable")  # Negative values were counted last.
    return distinct[order], counts[occupied[order]]


@kernel
def _count_words(words: Array) -> Array:
    counts = np.zeros(1 << 16, np.uint32)
    for word in words:
        counts[word] += np.uint32(1)
    return counts


def _sorted_counts(flat: Array, tick: Tick) -> tuple[Array, Array]:
    """Sort `flat` in place, in pieces short enough to cancel between, and count its runs."""

    def halves(piece: Array) -> list[Array]:
        piece.partition(len(piece) // 2)
        return np.split(piece, [len(piece) // 2])

    pieces = [flat]
    while len(pieces[0]) > SORTED_AT_ONCE:
        pieces = [half for pair in spread(halves, pieces, lambda _: tick(0)) for half in pair]
    spread(np.ndarray.sort, pieces, tick)
    starts = run_starts(flat)
    return flat[starts], np.diff(starts, append=len(flat))


def run_starts(*sequences: Array) -> Array:
    """Return the first index, and each at which any of the sequences changes."""
    changes = np.zeros(len(sequences[0]), bool)
    changes[:1] = True
    for each in sequences:
        changes[1:] |= each[1:] != each[:-1]
    return np.flatnonzero(changes)


def class_means(pixels: Array, classes: Labels, count: int) -> tuple[Array, Array]:
    """Return the sizes (count,) and means (count, channels) of classes from 1; 0 if empty."""
    # Bands that depend on the cores would change the round-off of floats.
    height = max(1, COUNTED_AT_ONCE // pixels[0].size)
    parts = spread(
        lambda top: _class_sums(
            for_kernel(pixels[top : top + height]), for_kernel(classes[top : top + height]), count
        ),
        range(0, len(pixels), height),
    )
    sums = np.sum(parts, axis=0)[1:]
    return sums[:, -1].astype(np.int64), sums[:, :-1] / np.maximum(sums[:, -1:], 1)


@kernel
def _class_sums(pixels: Array, classes: Labels, count: int) -> Array:
    rows, columns, channels = pixels.shape
    sums = np.zeros((count + 1, channels + 1))
    for row in range(rows):
        for column in range(columns):
            own = np.uintp(classes[row, column])
            sums[own, channels] += 1
            for channel in range(channels):
                sums[own, channel] += pixels[row, column, channel]
    return sums
