"""The kinds of array that the layers hand each other, and checks on those that users hand us."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mshi_desktop.errors import MshiError

Array = NDArray[Any]
Levels = NDArray[np.uint16]
"""Working levels: (rows, columns, channels), C-contiguous."""
Mask = NDArray[np.bool_]
"""(rows, columns), C-contiguous."""
Labels = NDArray[np.int32]
"""(rows, columns): numbers from 1, and 0 where a pixel is not valid."""

MOST_CHANNELS = 512


def checked_pixels(array: ArrayLike, name: str = "array", rows_optional: bool = False) -> Array:
    """Return `array` as an image of numbers in the machine's byte order, or say what is wrong."""
    try:
        pixels = np.asarray(array)
    except ValueError:
        raise MshiError(f"{name} must have rows of equal length.") from None
    if pixels.dtype.kind not in "buif":
        raise MshiError(f"{name} must hold real numbers, not {pixels.dtype}.")
    if pixels.size == 0:
        raise MshiError(f"{name} is empty: its shape is {pixels.shape}.")
    if pixels.ndim == 1 and rows_optional:
        pixels = pixels[np.newaxis]
    if pixels.ndim not in (2, 3):
        raise MshiError(
            f"{name} must be (rows, columns) or (rows, columns, channels), not {pixels.shape}."
        )
    if pixels.ndim == 3 and pixels.shape[2] > MOST_CHANNELS:
        raise MshiError(
            f"{name} has {pixels.shape[2]} channels and the limit is {MOST_CHANNELS}; "
            "channels go on the last axis."
        )
    return pixels.astype(pixels.dtype.newbyteorder("="), copy=False)


def usable_pixels(pixels: Array, valid: ArrayLike | None = None) -> Mask:
    """Return a new mask of the pixels that are in `valid`, if given, and finite in each channel."""
    shape = pixels.shape[:2]
    mask = np.ones(shape, bool) if valid is None else np.array(valid, bool, order="C")
    if mask.shape != shape:
        raise MshiError(f"valid must have the image's shape {shape}, not {mask.shape}.")
    if pixels.dtype.kind == "f":
        for channel in np.moveaxis(with_channels(pixels), 2, 0):
            mask &= np.isfinite(channel)
    return mask


def with_channels(pixels: Array) -> Array:
    """Return a view that has a channel axis, even if it is one long."""
    return pixels if pixels.ndim == 3 else pixels[..., np.newaxis]
