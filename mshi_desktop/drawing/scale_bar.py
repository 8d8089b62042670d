"""The length and the label of a scale bar."""

import math

from mshi_desktop.core.image import PixelSize
from mshi_desktop.core.regions.measurements import UNSCALED, usable_size

METRES = {"nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3}


def scale_bar(size: PixelSize | None, most_pixels: float) -> tuple[float, str] | None:
    """Return the longest round length that fits: in the image's pixels, and in words."""
    size = usable_size(size)
    if size is UNSCALED:
        return None
    most = most_pixels * size.x
    power = 10.0 ** math.floor(math.log10(most))
    length = max(digit * power for digit in (1, 2, 5) if digit * power <= most * 1.0001)
    if size.unit not in METRES:
        return length / size.x, f"{length:g} {size.unit}"
    metres = length * METRES[size.unit]
    unit = max(
        (unit for unit in METRES if METRES[unit] <= metres * 1.0001),
        key=METRES.__getitem__,
        default="nm",
    )
    return length / size.x, f"{metres / METRES[unit]:g} {unit}"
