"""A recipe's values in words, for the dialog that saves or runs it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mshi_desktop.core.regions.measurements import usable_size
from mshi_desktop.core.settings import VALUE_UNIT, Settings
from mshi_desktop.drawing import words
from mshi_desktop.files.recipes.automatic import EARLIER
from mshi_desktop.files.recipes.plan import Plan

TITLES = {
    "stop_rule": "Stopping rule",
    "stop_threshold": "Stopping threshold",
    "max_passes": "Longest run",
    "min_size": "Smallest region",
    "find_channel": "Objects' channel",
    "least_area": "Smallest object",
    "most_area": "Largest object",
}
"""For the settings whose own titles lean on their group in the form."""


class Value(NamedTuple):
    name: str
    title: str
    text: str
    how: str = "Fixed"
    help: str = ""
    of_objects: bool = False


def values_of(plan: Plan, chosen: Mapping[str, Any], unit: str, kind: str) -> list[Value]:
    """Return the values that are `chosen` for each image, and then those that are set."""
    recipe, size = plan.recipe, usable_size(plan.scale)
    first = f"{recipe.earlier.title}, then " if recipe.earlier else ""
    values = [Value("method", "Method", first + recipe.method.title)]
    if recipe.earlier:
        values += _of(recipe.earlier, chosen, unit, EARLIER)
    for part in (recipe.method, recipe.regions, recipe.preparation):
        values += _of(part, chosen, unit)
    parts = ("crop", "read_channels", "nodata", "channel_names")
    values += [value for value in _of(plan.reading, chosen, unit) if value.name in parts]
    sides = " × ".join(dict.fromkeys(map(words.number, (size.x, size.y))))
    text, how = (
        (f"{sides} {size.unit}", "Fixed") if plan.scale else ("Each file's own", "Automatic")
    )
    values.append(Value("pixel_size", "Pixel size", text, how))
    values += [value._replace(of_objects=True) for value in _of(recipe.finding, chosen, unit)]
    values += [Value("", name, condition, of_objects=True) for name, condition in recipe.rules]
    # Leave out what means nothing for this kind of image, unless it was changed.
    idle = {
        option.name
        for option in recipe.options()
        if kind not in option.look.kinds and recipe.values()[option.name] == option.default
    }
    values = [value for value in values if value.name not in idle]
    return sorted(values, key=lambda value: value.name not in chosen)


def _of(part: Settings, chosen: Mapping[str, Any], unit: str, prefix: str = "") -> Iterator[Value]:
    for option in part.options():
        name, look = prefix + option.name, option.look
        if (value := chosen.get(name, getattr(part, option.name))) is None:
            continue
        if isinstance(value, bool):
            text = "Yes" if value else "No"
        elif isinstance(value, tuple):
            text = ", ".join(
                each if isinstance(each, str) else words.number(each) for each in value
            )
        else:
            text = look.titles.get(value) or (
                value if isinstance(value, str) else words.number(value)
            )
        shown_unit = unit if look.unit == VALUE_UNIT else look.unit
        title = TITLES.get(name, look.title) + " (earlier)" * bool(prefix)
        yield Value(name, title, f"{text} {shown_unit}".strip(), help=look.help)
