"""What `--recipe` does in the commands that take one image."""

import argparse
from dataclasses import replace

from mshi_desktop.api.exporting import looks_named
from mshi_desktop.api.recipes import Outcome, carry_out, check_exports, read_paired
from mshi_desktop.cli.flags import plan_from, settings_from
from mshi_desktop.cli.progress import progress_bar
from mshi_desktop.core.image import Image
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.errors import MshiError
from mshi_desktop.files import projects
from mshi_desktop.files.recipes.text import load_plan
from mshi_desktop.files.writing import make_folder


def outcome_from(given: argparse.Namespace) -> Outcome:
    """Run the recipe of `mshi segment` as a batch would."""
    if given.objects or given.image[0].suffix.lower() == projects.ENDING:
        raise MshiError("--recipe is for an image alone; leave out the project or --objects.")
    given.exports = given.export or None
    given.find_objects = given.of and given.of == "objects"
    plan, looks = plan_from(given), None if given.show is None else looks_named(given.show)
    check_exports(plan)
    image = read_paired(given.image, plan)
    make_folder(given.out)
    with progress_bar() as hooks:
        outcome = carry_out(plan, image, hooks)
    subject = outcome.subject
    subject = replace(subject, content=given.of or subject.content, looks=looks or subject.looks)
    return replace(outcome, subject=subject)


def compared_with(given: argparse.Namespace, others: list[Recipe]) -> tuple[list[Recipe], Image]:
    """Return the recipe of `mshi compare`, then the other methods on the same part of its image."""
    own = load_plan(given.recipe).recipe.values().keys()
    flags = {
        name: value
        for name, value in vars(given).items()
        if name in own or name not in settings_from(given)
    }
    plan = plan_from(argparse.Namespace(**flags))
    shared = {name: getattr(plan.recipe.preparation, name) for name in ("channels", "area")}
    others = [
        each.changed(**shared) for each in others if each.method.name != plan.recipe.method.name
    ]
    return [plan.recipe, *others], read_paired(given.image, plan)
