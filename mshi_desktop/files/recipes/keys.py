"""A plan as the keys and values of its file. Whatever is wrong among them names itself."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mshi_desktop.core.reading import Reading
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.settings import AUTOMATIC, Option, unknown
from mshi_desktop.errors import MshiError
from mshi_desktop.files.exports import export_named
from mshi_desktop.files.recipes.categories import categories_from, rules_from
from mshi_desktop.files.recipes.data import recipe_to_data
from mshi_desktop.files.recipes.plan import EVERY_PLANE, Handling, Plan
from mshi_desktop.methods import DEFAULT_METHOD, METHODS, recipe_for

TABLES = ("earlier", "categories", "rules")
CHOSEN_BY_NAME = ("method", "preset", "earlier")


def plan_to_data(plan: Plan) -> dict[str, Any]:
    data = recipe_to_data(plan.recipe)
    for name, value in (*plan.reading, *plan.handling):
        data[name] = AUTOMATIC if value is None else value
    data["plane"] = EVERY_PLANE if plan.every_plane else plan.reading.plane
    data["categories"] = {c.name: {"number": c.number, "colour": c.colour} for c in plan.categories}
    return data


def plan_from_data(data: Mapping[str, Any]) -> Plan:
    """Return the plan, or raise `MshiError`. Keys that are left out get their defaults."""
    values = _plainly_named(data)
    tables = {name: values.pop(name) for name in TABLES if name in values}
    method = _method_name(values.pop("method", DEFAULT_METHOD))
    preset = _word("preset", values.pop("preset")) if "preset" in values else None
    earlier = tables.get("earlier")
    first = _method_name(earlier) if earlier and not isinstance(earlier, dict) else None

    options = [*recipe_for(method).options(), *Reading.options(), *Handling.options()]
    _check_tables(tables, {option.name for option in options})
    options = [*(METHODS[first].options() if first else []), *options]
    values = _checked(values, options, method)
    reading = {name: values.pop(name) for name in Reading.model_fields if name in values}
    handling = {name: values.pop(name) for name in Handling.model_fields if name in values}
    if every_plane := str(reading.get("plane", EVERY_PLANE)).strip().casefold() == EVERY_PLANE:
        reading["plane"] = 0
    elif not str(reading["plane"]).isdecimal():
        raise MshiError(f'plane must be "all" or a number from 0, not {reading["plane"]!r}.')

    recipe = recipe_for(method, preset, first, **values)
    if earlier and isinstance(earlier, dict):
        recipe = recipe.model_copy(update={"earlier": _earlier(earlier, preset).method})
    recipe = recipe.model_copy(update={"rules": rules_from(tables.get("rules", {}))})
    plan = Plan(recipe, Reading(**reading), every_plane, _handling(handling, recipe, preset))
    named = [plan.handling.find_category, *(rule.category for rule in recipe.rules)]
    categories = categories_from(tables.get("categories", {}), [*filter(None, named)])
    return replace(plan, categories=categories)


def overridden(data: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return a file's keys with others on top. Another method drops what was the first one's."""
    data = _plainly_named(data)
    old = _method_name(data.get("method", DEFAULT_METHOD))
    if (new := _method_name(changes.get("method", old))) != old:
        gone = {*METHODS[old].model_fields, *METHODS[old].starts, *METHODS[new].starts}
        gone |= set() if METHODS[new].sorts else {"earlier"}
        data = {name: value for name, value in data.items() if name not in gone}
    if "preset" in changes:  # Or the file's values would hide the preset's.
        usual, wanted = (recipe_for(new, name).values() for name in (None, changes["preset"]))
        data = {name: value for name, value in data.items() if usual.get(name) == wanted.get(name)}
    return data | dict(changes)


def _plainly_named(data: Mapping[str, Any]) -> dict[str, Any]:
    """Take "Spatial radius", and a flag's "spatial-radius", for spatial_radius."""
    values: dict[str, Any] = {}
    for key, value in data.items():
        name = _plain(key)
        if name in values:
            raise MshiError(f"{name} is given twice; keep one.")
        values[name] = value
    return values


def _plain(key: str) -> str:
    name = re.sub(r"[\s-]+", "_", key.strip().casefold()).replace("color", "colour")
    return "exports" if name == "export" else name


def _word(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise MshiError(f'{name} must be a name in quotes, as in {name} = "…", not {value!r}.')
    return value.strip().casefold()


def _method_name(value: Any) -> str:
    word = _word("method", value)
    titles = {method.title.casefold(): name for name, method in METHODS.items()}
    if titles.get(word, word) not in METHODS:
        raise unknown("method", value, METHODS)
    return titles.get(word, word)


def _check_tables(tables: Mapping[str, Any], settings: set[str]) -> None:
    """TOML gives a line that was added at the end of the file to the last table."""
    for title, table in tables.items():
        for key, value in table.items() if isinstance(table, dict) and title != "earlier" else ():
            is_rule = title == "rules" and re.search(r"[<>=≤≥]| above | below ", str(value))
            is_category = title == "categories" and isinstance(value, dict)
            # "Plane" may well be a category, but "plane" and "Spatial radius" are settings.
            name = _plain(key) if "_" in _plain(key) else key
            if name in {*settings, *CHOSEN_BY_NAME} and not (is_rule or is_category):
                raise MshiError(f"{key} stands under [{title}]; move it above the first [table].")


def _checked(values: Mapping[str, Any], options: list[Option], method: str) -> dict[str, Any]:
    """Return the values as the settings take them, and refuse those that they would misread."""
    by_name, checked = {option.name: option for option in options}, {}
    for name, value in values.items():
        if name not in by_name:
            raise _stray(name, value, by_name, method)
        option = by_name[name]
        word = value.strip().casefold() if isinstance(value, str) else None
        parts = value if isinstance(value, list) else [value]
        if option.kind is not bool and any(isinstance(part, bool) for part in parts):
            raise MshiError(f"{name} cannot be true or false. {option.look.help}")
        if word in (AUTOMATIC, "automatic") and name != "plane":
            if not option.automatic and name != "find_polarity":
                raise MshiError(
                    f"{name} has no automatic value; its default is {option.default!r}."
                )
            value = option.default
        elif option.choices and word is not None:
            choices = {str(choice).casefold(): choice for choice in option.choices}
            if word not in choices:
                raise unknown(name, value, choices)
            value = choices[word]
        elif option.kind is tuple and isinstance(value, int | float):
            value = [value]
        elif option.kind is tuple and isinstance(value, str):
            if name == "pixel_size" and re.fullmatch(r"\s*\d+,\d+\s*", value):
                raise MshiError(f"pixel_size is unclear as {value!r}; write 1.5, or [1, 5].")
            value = [part.strip() for part in value.split(",") if part.strip()]
        checked[name] = value
    return checked


def _stray(name: str, value: Any, known: Mapping[str, Option], method: str) -> MshiError:
    if isinstance(value, dict) and value.keys() & known.keys():
        return MshiError(
            f"There is no table called [{name}]; move its keys to the top of the file."
        )
    if owners := [other for other, kind in METHODS.items() if name in kind.model_fields]:
        return MshiError(f"{name} is a setting of {' and '.join(owners)}, not of {method}.")
    return unknown("setting", name, [*CHOSEN_BY_NAME, *known, *TABLES[1:]])


def _earlier(table: Mapping[str, Any], preset: str | None) -> Recipe:
    values = _plainly_named(table)
    method = _method_name(values.pop("method", DEFAULT_METHOD))
    shared = {*recipe_for(method).values(), *Reading.model_fields, *Handling.model_fields}
    for name in values.keys() & shared - METHODS[method].model_fields.keys():
        raise MshiError(f"{name} stands under [earlier]; move it above the first [table].")
    return recipe_for(method, preset, **_checked(values, METHODS[method].options(), method))


def _handling(values: Mapping[str, Any], recipe: Recipe, preset: str | None) -> Handling:
    """Unless told, objects are found wherever anything else in the recipe is about them."""
    handling = Handling(**values)
    exports = [export_named(name) for name in handling.exports or ()]
    if "find_objects" in values:
        return handling
    usual = recipe_for(preset=preset).finding
    wanted = recipe.rules or recipe.finding != usual or handling.find_category
    of_objects = any(export.contents == ("objects",) for export in exports)
    return handling.changed(find_objects=bool(wanted or of_objects))
