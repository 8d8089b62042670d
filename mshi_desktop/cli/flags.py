"""A flag for each setting of a recipe, from the settings' own declarations."""

import argparse
from typing import Any

from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.settings import AUTOMATIC, VALUE_UNIT, Option
from mshi_desktop.methods import DEFAULT_METHOD, METHODS, recipe_for
from mshi_desktop.methods.presets import PRESETS


def add_recipe_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    group.add_argument("--method", default=DEFAULT_METHOD, metavar="NAME", help=", ".join(METHODS))
    presets = " ".join(f"{name}: {preset.help}" for name, preset in PRESETS.items())
    group.add_argument("--preset", metavar="NAME", help=presets)
    for option in _options().values():
        flag = "--" + option.name.replace("_", "-")
        group.add_argument(flag, default=argparse.SUPPRESS, help=_help(option), **_form(option))


def recipe_from(given: argparse.Namespace) -> Recipe:
    """Return the recipe that the flags ask for. The settings check their own values."""
    settings = {name: getattr(given, name) for name in _options() if name in given}
    return recipe_for(given.method, given.preset, **settings)


def _options() -> dict[str, Option]:
    return {option.name: option for name in METHODS for option in recipe_for(name).options()}


def _form(option: Option) -> dict[str, Any]:
    if option.kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    if option.kind is tuple:
        return {
            "metavar": "N,N",
            "type": lambda text: text if text == AUTOMATIC else text.split(","),
        }
    if option.choices:
        return {"choices": option.choices, "type": option.kind}
    return {"metavar": "N"}


def _help(option: Option) -> str:
    unit = "the file's units, or Lab's" if option.look.unit == VALUE_UNIT else option.look.unit
    default = AUTOMATIC if option.automatic else option.default
    return f"{option.look.help} ({f'In {unit}; default' if unit else 'Default'} {default}.)"
