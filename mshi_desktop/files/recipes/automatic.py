"""The values that were chosen for one image, which a recipe can fix for all."""

from collections.abc import Mapping
from typing import Any

from mshi_desktop.core.objects.finding import Found
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.result import Result
from mshi_desktop.core.settings import Settings

EARLIER = "earlier_"
"""Starts the name of a setting of the earlier method."""


def chosen_values(result: Result, found: Found | None = None) -> dict[str, Any]:
    """Return what each automatic setting became, if that depended on the image."""
    asked, used = result.recipe, result.used
    values = _differences(asked.method, used.method) | _differences(asked.regions, used.regions)
    if asked.earlier and used.earlier:
        values |= {EARLIER + k: v for k, v in _differences(asked.earlier, used.earlier).items()}
    return values | (_differences(asked.finding, found.used) if found else {})


def with_fixed(recipe: Recipe, values: Mapping[str, Any]) -> Recipe:
    """Return the recipe with some of `chosen_values` in place."""
    first = {k.removeprefix(EARLIER): v for k, v in values.items() if k.startswith(EARLIER)}
    recipe = recipe.changed(**{k: v for k, v in values.items() if not k.startswith(EARLIER)})
    return recipe.model_copy(update={"earlier": recipe.earlier and recipe.earlier.changed(**first)})


def _differences(asked: Settings, used: Settings) -> dict[str, Any]:
    return {name: value for name, value in used if value != getattr(asked, name)}
