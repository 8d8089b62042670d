"""Conditions on measurements, as people type them: "area > 100, red mean <= 80"."""

import operator
import re
from collections.abc import Sequence

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.core.measurements import Column
from mshi_desktop.core.settings import unknown
from mshi_desktop.errors import MshiError

COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "≤": operator.le,
    "≥": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_CONDITION = re.compile(rf"(.+?)({'|'.join(COMPARISONS)})(.+)")


def matching(columns: Sequence[Column], text: str) -> Array:
    """Return which rows meet every condition. A bare number asks for the first column's value."""
    by_name = {column.name.casefold(): column.values for column in columns}
    rows = np.ones(len(columns[0].values), bool)
    # A comma before a digit belongs to a number, and is reported as such below.
    for part in filter(None, map(str.strip, re.split(r",(?!\d)|\band\b", text))):
        found = _CONDITION.fullmatch(f"{columns[0].name}={part}" if part.isdecimal() else part)
        if not found:
            raise MshiError(f"{part!r} is no condition; write one like area > 100.")
        name, comparison, limit = (group.strip() for group in found.groups())
        if name.casefold() not in by_name:
            raise unknown("column", name, by_name)
        try:
            rows &= COMPARISONS[comparison](by_name[name.casefold()], float(limit))
        except ValueError:
            raise MshiError(f"{limit!r} is no number; write it like 1500 or 0.5.") from None
    return rows
