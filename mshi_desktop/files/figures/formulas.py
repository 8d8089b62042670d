"""TeX formulas as pictures."""

from functools import lru_cache

import numpy as np
lazy from matplotlib.font_manager import FontProperties
lazy from matplotlib.mathtext import MathTextParser

from mshi_desktop.arrays import Array
from mshi_desktop.files.figures.style import styled


@lru_cache(maxsize=64)
def typeset(formula: str, height: float) -> Array:
    """Return uint8 ink for a formula between dollars, in type that is `height` dots high."""
    with styled():
        font = FontProperties(size=height, math_fontfamily="stix")
        return np.array(MathTextParser("agg").parse(formula, 72, font).image)
