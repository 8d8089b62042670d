"""The entries of the Method menu, one file each, and the presets."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mshi_desktop.core.method import Method
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.settings import unknown
from mshi_desktop.methods.mshi import Mshi

METHODS: dict[str, type[Method]] = {method.name: method for method in (Mshi,)}
DEFAULT_METHOD = Mshi.name


@dataclass(frozen=True)
class Preset:
    """Settings that differ from the defaults, under a name."""

    title: str
    help: str
    settings: Mapping[str, Any]


PRESETS = {
    "default": Preset("Default", "Regions as people see them.", {}),
    "published": Preset(
        "As published",
        "The published algorithm untouched: stored values, and every flat zone a region.",
        {"colour_space": "stored", "min_size": 1, "detail": 1},
    ),
}


def recipe_for(method: str = DEFAULT_METHOD, preset: str | None = None, **settings: Any) -> Recipe:
    """Return the recipe of the method and the preset with these names, with settings changed."""
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if preset is not None and preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    start = PRESETS[preset].settings if preset else {}
    return Recipe(method=METHODS[method]()).changed(**{**start, **settings})
