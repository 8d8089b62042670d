"""A recipe as plain data: every setting by name, with "auto" for the automatic ones."""

from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from mshi_desktop.core.method import Method
from mshi_desktop.core.recipe import Recipe, Rule
from mshi_desktop.core.settings import AUTOMATIC
from mshi_desktop.errors import MshiError
from mshi_desktop.methods import recipe_for


def recipe_to_data(recipe: Recipe) -> dict[str, Any]:
    data = _named(recipe.method, recipe.values())
    if recipe.earlier:
        data["earlier"] = _named(recipe.earlier, dict(recipe.earlier))
    return data | {"rules": dict(recipe.rules)}


def recipe_from_data(data: Mapping[str, Any]) -> Recipe:
    """Return the recipe, or raise `MshiError`. Settings that are left out get their defaults."""
    settings = dict(data)
    try:
        rules = TypeAdapter(dict[str, str]).validate_python(settings.pop("rules", {}))
        earlier = TypeAdapter(dict[str, Any]).validate_python(settings.pop("earlier", {}))
    except ValidationError:
        raise MshiError("rules and earlier must each be a table of names and values.") from None
    return recipe_for(**settings).model_copy(
        update={
            "rules": tuple(Rule(*rule) for rule in rules.items()),
            "earlier": recipe_for(**earlier).method if earlier else None,
        }
    )


def _named(method: Method, values: Mapping[str, Any]) -> dict[str, Any]:
    return {"method": method.name} | {k: AUTOMATIC if v is None else v for k, v in values.items()}
