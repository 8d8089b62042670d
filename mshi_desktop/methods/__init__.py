"""The entries of the Method menu, one file each, and the presets."""

from typing import Any

from mshi_desktop.core.method import Method
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.settings import unknown
from mshi_desktop.methods.mshi import Mshi
from mshi_desktop.methods.presets import PRESETS

METHODS: dict[str, type[Method]] = {method.name: method for method in (Mshi,)}
DEFAULT_METHOD = Mshi.name


def recipe_for(method: str = DEFAULT_METHOD, preset: str | None = None, **settings: Any) -> Recipe:
    """Return the recipe of the method and the preset with these names, with settings changed."""
    if method not in list(METHODS):
        raise unknown("method", method, METHODS)
    if preset is not None and preset not in list(PRESETS):
        raise unknown("preset", preset, PRESETS)
    start = PRESETS[preset].settings if preset else {}
    return Recipe(method=METHODS[method]()).changed(**{**start, **settings})
