"""Intervals of values, as people type them: "above 100", or "10 to 20, 200 to 255"."""

import math
import re
from collections.abc import Iterable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mshi_desktop.arrays import Array

HOW = "must be like 'above 100', 'below 50' or '10 to 20, 200 to 255', each from low to high"
_NUMBER = r"([-+]?(?:inf|(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?))"
_ABOVE = re.compile(rf"(?:above|>)? ?{_NUMBER}")
_BELOW = re.compile(rf"(?:below|<) ?{_NUMBER}")
_BETWEEN = re.compile(rf"{_NUMBER} ?(?:to|\.\.|:|-|–) ?{_NUMBER}")


class Interval(NamedTuple):
    low: float
    high: float
    strict: bool = False
    """Whether its one finite end is left out, as in "above 100"."""

    def __str__(self) -> str:
        if not self.strict:
            return f"{_text(self.low)} to {_text(self.high)}"
        return f"above {_text(self.low)}" if self.high == math.inf else f"below {_text(self.high)}"


def parse(given: Any) -> tuple[Interval, ...]:
    """Read text, a number (above it), a pair, or a list of pairs, in which None is no limit.

    >>> spell(parse([(10, 20.5), (200, None)])), spell(parse("<5; 7-9")), spell(parse(3))
    ('10 to 20.5, 200 to inf', 'below 5, 7 to 9', 'above 3')
    """
    try:
        intervals = tuple(_intervals(given))
    except TypeError, ValueError, OverflowError:
        raise ValueError(HOW) from None
    if not intervals or not all(each.low <= each.high for each in intervals):
        raise ValueError(HOW)
    return intervals


def spell(intervals: Iterable[Interval]) -> str:
    return ", ".join(map(str, intervals))


def closed(intervals: Iterable[Interval], dtype: np.dtype[Any]) -> Array:
    """Return (n, 2) ends, all included, that take the same values of this type."""

    def beyond(end: float, way: float) -> float:
        if math.isinf(end):
            return end
        if dtype.kind == "f":
            return float(np.nextafter(dtype.type(end), dtype.type(way)))
        return math.floor(end) + 1 if way > 0 else math.ceil(end) - 1

    with np.errstate(over="ignore"):
        ends = [
            (beyond(low, math.inf), beyond(high, -math.inf)) if strict else (low, high)
            for low, high, strict in intervals
        ]
    return np.array(ends, float)


def _intervals(given: Any) -> Iterable[Interval]:
    if isinstance(given, str):
        # "1,5 to 3" is refused: its comma may be a decimal one.
        parts = re.split(r";|,(?!\d)| or | and ", " ".join(given.lower().replace("−", "-").split()))
        return [_typed(part.strip()) for part in parts if part.strip()]
    if isinstance(given, Real):
        return [Interval(float(given), math.inf, True)]
    pairs = [given] if all(end is None or isinstance(end, Real) for end in given) else given
    return [
        Interval(
            -math.inf if low is None else float(low), math.inf if high is None else float(high)
        )
        for low, high in pairs
    ]


def _typed(text: str) -> Interval:
    if found := _ABOVE.fullmatch(text):
        return Interval(float(found[1]), math.inf, True)
    if found := _BELOW.fullmatch(text):
        return Interval(-math.inf, float(found[1]), True)
    if found := _BETWEEN.fullmatch(text):
        return Interval(float(found[1]), float(found[2]))
    raise ValueError(text)


def _text(value: float) -> str:
    return repr(float(value)).removesuffix(".0")
