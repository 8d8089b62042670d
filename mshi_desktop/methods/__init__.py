"""The entries of the Method menu, one file each, and the presets."""

import pkgutil
from importlib import import_module
from typing import Any

from mshi_desktop.core.method import Method
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.settings import unknown
from mshi_desktop.methods.presets import PRESETS


def _defined_here() -> list[type[Method]]:
    """Return the method of each file in this folder, so that a new one needs no list."""
    files = [import_module(f"{__name__}.{file.name}") for file in pkgutil.iter_modules(__path__)]
    return [
        each
        for file in files
        for each in vars(file).values()
        if isinstance(each, type) and each.__module__ == file.__name__ and issubclass(each, Method)
    ]


METHODS = {
    method.name: method for method in sorted(_defined_here(), key=lambda m: (m.research, m.rank))
}
DEFAULT_METHOD = "mshi"
COMPARED = ("mshi", "otsu", "kmeans")
"""What a comparison starts with."""


def recipe_for(
    method: str = DEFAULT_METHOD,
    preset: str | None = None,
    earlier: str | None = None,
    **settings: Any,
) -> Recipe:
    """Return the recipe of the method and the preset with these names, with settings changed.

    An `earlier` method runs first, and takes those of its settings that the other lacks.
    """
    if method not in list(METHODS):
        raise unknown("method", method, METHODS)
    if preset is not None and preset not in list(PRESETS):
        raise unknown("preset", preset, PRESETS)
    recipe = Recipe(method=METHODS[method]())
    if earlier is not None:
        names = dict(recipe_for(earlier).method).keys() - recipe.values().keys()
        own = {name: settings.pop(name) for name in names & settings.keys()}
        recipe = recipe.model_copy(update={"earlier": recipe_for(earlier, preset, **own).method})
    start = PRESETS[preset].settings if preset else {}
    start = {name: value for name, value in start.items() if name in recipe.values()}
    return recipe.changed(**{**start, **recipe.method.starts, **settings})
