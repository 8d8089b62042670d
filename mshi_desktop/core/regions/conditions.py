"""Conditions on measurements, as people type them: "area > 100, channel 2 mean above 800"."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.core.regions.measurements import Column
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
    " above ": operator.gt,
    " below ": operator.lt,
    " is ": operator.eq,
}
_CONDITION = re.compile(rf"(.+?)(?: is(?= above | below ))?({'|'.join(COMPARISONS)})(.+)")


def parsed(text: str, first: str = "object") -> Iterator[tuple[str, Callable[..., Any], str]]:
    """Yield each condition's column, comparison and limit. A bare number is of the `first`."""
    text = " ".join(text.casefold().split())
    # A comma before a digit belongs to a number, and is reported as such below.
    for part in filter(None, map(str.strip, re.split(r",(?!\d)| and ", text))):
        found = _CONDITION.fullmatch(f"{first}={part}" if part.isdecimal() else part)
        if not found:
            raise MshiError(f"{part!r} is no condition; write one like area > 100.")
        yield found[1].strip(), COMPARISONS[found[2]], found[3].strip()


def matching(columns: Sequence[Column], text: str) -> Array:
    """Return which rows meet every condition. A bare number asks for the first column's value."""
    by_name = {column.alias: column.values for column in columns if column.alias}
    by_name |= {column.name.casefold(): column.values for column in columns}
    rows = np.ones(len(columns[0].values), bool)
    for name, compare, limit in parsed(text, columns[0].name):
        if name not in by_name:
            raise unknown("column", name, by_name)
        if by_name[name].dtype == object:
            rows &= np.array([compare(each.casefold(), limit) for each in by_name[name]], bool)
            continue
        rows &= compare(by_name[name], number_in(limit))
    return rows


def number_in(limit: str) -> float:
    try:
        return float(limit)
    except ValueError:
        raise MshiError(f"{limit!r} is no number; write it like 1500 or 0.5.") from None
