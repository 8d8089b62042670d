"""A compression as six pictures: the whole image above, and a close-up below."""

import math

import numpy as np

from mshi_desktop.arrays import Array, with_channels
from mshi_desktop.core.fields.compression import Compression
from mshi_desktop.core.levels.working import Window
from mshi_desktop.drawing import words
from mshi_desktop.drawing.palette import HEAT, INK, YELLOW, ramp, rgb
from mshi_desktop.drawing.plots.panels import Plate
from mshi_desktop.drawing.tones import Tones, shade

MOST_SIDE = 640
CLOSE_ROWS, CLOSE_COLUMNS = 45, 60
BRIGHTEST_DEVIATIONS = 4


def overview_stride(found: Compression) -> int:
    """Return a stride that keeps no time with the tiles, or only kept pixels might be seen."""
    stride = math.ceil(max(found.image.shape) / MOST_SIDE)
    while math.gcd(stride, found.k + 1) > 1:
        stride += 1
    return stride


def compression_plates(found: Compression, tones: Tones, at: tuple[float, float]) -> list[Plate]:
    """`at` is the row and the column of the close-up's middle."""
    image, stride = found.image, overview_stride(found)
    whole, close = (slice(None, None, stride),) * 2, _around(at, image.shape)
    brightest = BRIGHTEST_DEVIATIONS * found.deviation or 1

    def shown(pixels: Array, window: Window, mask: Array = image.valid) -> Array:
        return shade(with_channels(pixels[window]), mask[window], image, tones)

    def error(window: Window) -> Array:
        shares = np.sqrt(np.square(found.error_in(window) / brightest).mean(axis=2))
        rgba = np.full((*shares.shape, 4), 255, np.uint8)
        rgba[..., :3] = ramp(HEAT, np.linspace(0, 1, 256))[(shares.clip(0, 1) * 255).astype(int)]
        return rgba * image.valid[window][..., np.newaxis]

    above = {
        "Original": shown(image.pixels, whole),
        "Rebuilt": shown(found.pixels, whole),
        f"Error, from 0 to {words.number(float(f'{brightest:.2g}'))}": error(whole),
    }
    below = {
        "Kept pixels, close up": shown(image.pixels, close, found.kept),
        "Rebuilt, close up": shown(found.pixels, close),
        "Error, close up": error(close),
    }
    for rgba in above.values():
        _frame(rgba, close, stride)
    return [Plate(title, rgba) for title, rgba in (above | below).items()]


def compression_summary(found: Compression) -> str:
    quality = f"PSNR {found.psnr:.1f} dB" if found.deviation else "nothing is lost"
    return f"{found.share:.1%} of the pixels are kept  ·  {quality}"


def _around(at: tuple[float, float], shape: tuple[int, int]) -> Window:
    def span(middle: float, size: int, length: int) -> slice:
        start = max(0, min(int(middle - size / 2), length - size))
        return slice(start, min(length, start + size))

    return span(at[0], CLOSE_ROWS, shape[0]), span(at[1], CLOSE_COLUMNS, shape[1])


def _frame(rgba: Array, window: Window, stride: int) -> None:
    """Draw round a window, outside it, in lines that stay visible at any size."""
    width = max(1, round(max(rgba.shape) / 250))

    def grown(by: int) -> tuple[slice, ...]:
        return tuple(slice(max(0, s.start // stride - by), s.stop // stride + by) for s in window)

    inside = rgba[grown(0)].copy()
    for colour, by in ((INK, 2 * width), (YELLOW, width)):
        rgba[grown(by)] = (*rgb(colour)[0], 255)
    rgba[grown(0)] = inside
