"""One image's row of the summary."""

from typing import Any

import numpy as np

from mshi_desktop.algorithms import sorting
from mshi_desktop.api.recipes import Outcome
from mshi_desktop.arrays import Array, Mask, with_channels
from mshi_desktop.core.regions.measurements import UNSCALED, area_unit, usable_size
from mshi_desktop.files.exports.sheets import heading
from mshi_desktop.files.exports.things import Things
from mshi_desktop.files.recipes.automatic import chosen_values

Row = dict[str, Any]


def summary_of(outcome: Outcome) -> Row:
    """Return every column but those of the objects' categories."""
    subject, result = outcome.subject, outcome.result
    things, valid = subject.things, result.history.working.image.valid
    size, objects = usable_size(subject.pixel_size), subject.content == "objects"
    pixel, unit = size.x * size.y, area_unit(size)
    row: Row = {"regions": int(result.labels.max()), "objects": len(things) if objects else None}
    row[heading("area analysed", unit)] = int(np.count_nonzero(valid)) * pixel
    if objects:
        row |= {f"{k}_objects": v for k, v in _totals(things, np.ones(len(things), bool)).items()}
    elif palette := result.history.records[result.last].palette:
        for category in things.categories:
            count = sum(thing.category == category for thing in things.each)
            row[heading(f"count {category.name}")] = count
        for number, count in enumerate(palette.sizes.tolist(), 1):
            row[f"{heading('area', unit)}_class_{number}"] = count * pixel
    row |= _levels(things, valid, valid & (things.places == 0) if objects else valid)
    if (stated := subject.pixel_size) and size is not UNSCALED:
        row[heading("pixel width", size.unit)] = stated.x
        row[heading("pixel height", size.unit)] = stated.y
    row |= chosen_values(result, outcome.found)
    last = result.history.records[result.last].quantities
    row |= {heading(key): float(at) for key, at in last.items() if key.startswith("threshold")}
    return row | {"steps": result.last, "ending": result.ending and result.ending.reason}


def by_category(things: Things) -> dict[int, Row]:
    """Return the columns of each category that has objects; 0 is for those without one."""
    numbers = np.array([each.category.number if each.category else 0 for each in things.each])
    return {
        number: {"count": int(own.sum()), "share": float(own.mean()), **_totals(things, own)}
        for number in np.unique(numbers).tolist()
        for own in [numbers == number]
    }


def _totals(things: Things, chosen: Mask) -> Row:
    """Return the whole area of some objects, and in each channel the mean of their means."""
    row: Row = {}
    for column in things.measured:
        values, title = column.values[chosen], heading(column.name, column.unit)
        if column.group == "area":
            row[title] = float(values.sum())
        elif column.group == "mean":
            row[heading(column.alias) if title in row else title] = (
                float(values.mean()) if len(values) else None
            )
    return row


def _levels(things: Things, valid: Mask, ground: Mask) -> Row:
    """Return each channel's mean over all that is analysed, and its median outside the objects."""
    image, pixels = things.image, with_channels(things.image.pixels)
    means = sorting.class_means(pixels, valid.astype(np.int32), 1)[1][0]
    names = ("",) if image.kind == "grey" else image.channel_names
    if len(set(names)) < len(names):
        names = tuple(f"channel {number}" for number in range(1, len(names) + 1))
    row = {heading(f"{name} mean"): float(mean) for name, mean in zip(names, means, strict=True)}
    return row | {
        heading(f"{name} background"): _median(pixels[..., channel], ground)
        for channel, name in enumerate(names)
    }


def _median(values: Array, where: Mask) -> float | None:
    if not where.any():
        return None
    distinct, counts = sorting.value_counts(values, where)
    ends = np.cumsum(counts)
    low, high = distinct[np.searchsorted(ends, [(ends[-1] + 1) // 2, ends[-1] // 2 + 1])].tolist()
    return low / 2 + high / 2
