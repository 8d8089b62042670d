"""The tables of categories and of their rules in a recipe's file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mshi_desktop.core.objects.project import Category
from mshi_desktop.core.recipe import Rule
from mshi_desktop.core.regions.conditions import number_in, parsed
from mshi_desktop.core.settings import unknown
from mshi_desktop.errors import MshiError
from mshi_desktop.files.recipes.plan import by_number, new_category

MOST_CATEGORIES = 2000
HIGHEST_NUMBER = 100_000  # YOLO lists every number up to the highest.
LONGEST_RULE = 1000
PARTS = {"number": "number", "colour": "colour", "color": "colour"}


def rules_from(table: Any) -> tuple[Rule, ...]:
    if not isinstance(table, dict):
        raise MshiError('rules must be a table: [rules], and lines such as Large = "area > 100".')
    for name, condition in table.items():
        if not isinstance(condition, str) or not condition.strip():
            raise MshiError(f'The rule for {name!r} must be a text such as "area > 100".')
        if len(condition) > LONGEST_RULE:
            raise MshiError(f"The rule for {name!r} has over {LONGEST_RULE:,} characters.")
        try:  # Which columns there are depends on each image's channels.
            for _, _, limit in parsed(condition):
                number_in(limit)
        except MshiError as error:
            raise MshiError(f"In the rule for {name!r}, {error}") from None
    return tuple(Rule(_name(name), condition) for name, condition in table.items())


def categories_from(given: Any, named: Sequence[str]) -> tuple[Category, ...]:
    """Return the categories of a table or a list of names, and then those `named` elsewhere."""
    if isinstance(given, list):
        given = {_name(name): {} for name in given}
    if not isinstance(given, dict):
        raise MshiError('categories must be a table, or a list such as ["Cat", "Dog"].')
    entries = {_name(name): _parts(name, entry) for name, entry in given.items()}
    for name in named:
        if name not in entries and name.casefold() in map(str.casefold, entries):
            raise unknown("category", name, entries)
        entries.setdefault(_name(name), {})
        if len(entries) > MOST_CATEGORIES:
            break
    if len(entries) > MOST_CATEGORIES:
        raise MshiError(f"A recipe may have {MOST_CATEGORIES:,} categories at most.")
    made: dict[int, Category] = {}
    for name, parts in sorted(entries.items(), key=lambda entry: "number" not in entry[1]):
        category = replace(new_category(name, [*made.values()], parts.get("number", 0)), **parts)
        if (other := made.setdefault(category.number, category)) is not category:
            raise MshiError(f"{other.name!r} and {name!r} both have the number {other.number}.")
    return by_number([*made.values()])


def _name(name: Any) -> str:
    if not isinstance(name, str) or not name.strip():
        raise MshiError(f"A category needs a name in quotes, not {name!r}.")
    return name.strip()


def _parts(name: str, entry: Any) -> dict[str, Any]:
    parts = {}
    for key, value in (entry if isinstance(entry, dict) else {"number": entry}).items():
        if key.casefold() not in PARTS:
            raise unknown("part of a category", key, ("number", "colour"))
        parts[PARTS[key.casefold()]] = value
    number, colour = parts.get("number", 1), parts.get("colour", "#000000")
    if type(number) is not int or not 1 <= number <= HIGHEST_NUMBER:
        raise MshiError(f"{name!r} needs a number from 1 to {HIGHEST_NUMBER:,}, not {number!r}.")
    if not re.fullmatch("#[0-9a-fA-F]{6}", str(colour)):
        raise MshiError(f'{name!r} needs a colour such as "#e69f00", not {colour!r}.')
    return parts
