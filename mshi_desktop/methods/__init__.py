"""The entries of the Method menu, one file each."""

from typing import Any

from mshi_desktop.core.method import Method
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.settings import unknown
from mshi_desktop.methods.mshi import Mshi

METHODS: dict[str, type[Method]] = {method.name: method for method in (Mshi,)}
DEFAULT_METHOD = Mshi.name


def recipe_for(method: str = DEFAULT_METHOD, **settings: Any) -> Recipe:
    """Return the recipe of the method with this name, with any of its settings changed."""
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    return Recipe(method=METHODS[method]()).changed(**settings)
