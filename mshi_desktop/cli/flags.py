"""A flag for each setting of a recipe, from the settings' own declarations."""

import argparse
from functools import cache
from pathlib import Path
from typing import Any

from mshi_desktop.core.reading import Reading
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.settings import AUTOMATIC, VALUE_UNIT, Option
from mshi_desktop.files.exports import EXPORTS
from mshi_desktop.files.recipes.plan import Handling, Plan
from mshi_desktop.files.recipes.text import load_plan
from mshi_desktop.methods import DEFAULT_METHOD, METHODS, recipe_for
from mshi_desktop.methods.presets import PRESETS


def add_recipe_flags(parser: argparse.ArgumentParser, choose_method: bool = True) -> None:
    group = parser.add_argument_group("settings")
    if choose_method:
        names = f"{', '.join(METHODS)} (default {DEFAULT_METHOD})"
        group.add_argument("--method", metavar="NAME", help=names)
        first = "a method to run first, such as mshi, on whose last step --method then runs"
        group.add_argument("--earlier", metavar="NAME", help=first)
    presets = " ".join(f"{name}: {preset.help}" for name, preset in PRESETS.items())
    group.add_argument("--preset", metavar="NAME", help=presets)
    groups: dict[tuple[str, ...], Any] = {(): group}
    for name, owners in _owners().items():
        methods = () if len(owners) == len(METHODS) else tuple(owners)
        if methods not in groups:
            groups[methods] = parser.add_argument_group(f"for {' and '.join(methods)}")
        option, defaults = next(iter(owners.values())), [o.default for o in owners.values()]
        groups[methods].add_argument(
            "--" + name.replace("_", "-"),
            default=argparse.SUPPRESS,
            help=_help(option, defaults),
            **_form(option),
        )


def add_recipe_file_flag(parser: argparse.ArgumentParser) -> None:
    saved = "a recipe as the window saves it; any flag overrides its value"
    parser.add_argument("--recipe", type=Path, metavar="FILE", help=saved)


def add_handling_flags(parser: argparse.ArgumentParser) -> None:
    group, looks = parser.add_argument_group("files"), {o.name: o.look for o in Handling.options()}
    forms: dict[str, tuple[str, dict[str, Any]]] = {
        "pair": ("--pair", {"metavar": "MARK,MARK"}),
        "find_objects": ("--find-objects", {"action": argparse.BooleanOptionalAction}),
        "find_category": ("--find-category", {"metavar": "NAME"}),
        "exports": ("--export", {"metavar": "NAME,..."}),
    }
    for name, (flag, form) in forms.items():
        text = looks[name].help + f" Any of {', '.join(EXPORTS)}." * (name == "exports")
        group.add_argument(flag, dest=name, default=argparse.SUPPRESS, help=text, **form)


def plan_from(given: argparse.Namespace) -> Plan:
    """Return the plan of `--recipe`, or the defaults, with the other flags on top."""
    names = ("method", "preset", "earlier", *Reading.model_fields, *Handling.model_fields)
    changes = {name: value for name in names if (value := getattr(given, name, None)) is not None}
    return load_plan(given.recipe, changes | settings_from(given))


def settings_from(given: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(given, name) for name in _owners() if name in given}


def recipe_from(given: argparse.Namespace) -> Recipe:
    """Return the recipe that the flags ask for. The settings check their own values."""
    return recipe_for(
        given.method or DEFAULT_METHOD, given.preset, given.earlier, **settings_from(given)
    )


@cache
def _owners() -> dict[str, dict[str, Option]]:
    """Return for each setting's name the methods that have it, and how."""
    owners: dict[str, dict[str, Option]] = {}
    for method in METHODS:
        for option in recipe_for(method).options():
            owners.setdefault(option.name, {})[method] = option
    return owners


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
    return {"metavar": "TEXT" if option.kind is str else "N"}


def _help(option: Option, defaults: list[Any]) -> str:
    unit = "the file's units, or Lab's" if option.look.unit == VALUE_UNIT else option.look.unit
    default = " and ".join(dict.fromkeys(AUTOMATIC if d is None else str(d) for d in defaults))
    text = f"{option.look.help} ({f'In {unit}; default' if unit else 'Default'} {default}.)"
    return text.replace("%", "%%")
