"""`mshi segment`: one image or a saved project in, its exports out."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mshi_desktop.api import exporting
from mshi_desktop.cli.flags import (
    add_recipe_file_flag,
    add_recipe_flags,
    recipe_from,
    settings_from,
)
from mshi_desktop.cli.progress import progress_bar
from mshi_desktop.cli.recipes import outcome_from
from mshi_desktop.cli.sources import add_source_flags, image_from
from mshi_desktop.core.reading import Reading
from mshi_desktop.core.run import run
from mshi_desktop.drawing import words
from mshi_desktop.errors import MshiError
from mshi_desktop.files import projects
from mshi_desktop.files.exports import CONTENTS, EXPORTS, Export, Looks, Subject
from mshi_desktop.files.importing import read_labels
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.files.writing import make_folder
from mshi_desktop.hooks import Hooks
from mshi_desktop.methods import DEFAULT_METHOD

NOT_FOR_PROJECTS = ("method", "preset", "earlier", "objects", *Reading.model_fields)


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    group = parser.add_argument_group("exports")
    group.add_argument(
        "--export",
        default="",
        metavar="NAME,...",
        help=f"any of {', '.join(EXPORTS)}. An ending chooses the format, as in overlay.svg. "
        "(Default labels and overlay, and classes where there are any.)",
    )
    group.add_argument(
        "--of",
        choices=CONTENTS,
        help="what to export. (Default the objects of a project or of --objects, and else the "
        "regions. With no others, objects are found automatically.)",
    )
    group.add_argument(
        "--objects", type=Path, metavar="FILE", help="a label image or a mask to take as objects"
    )
    group.add_argument(
        "--show",
        metavar="PART,...",
        help=f"what the picture shows: any of {', '.join(Looks._fields).replace('_', '-')}",
    )
    stepped = (
        "the step of the step and histogram exports, where 0 is the input. (Default the last.)"
    )
    group.add_argument("--step", type=int, metavar="N", help=stepped)
    add_recipe_file_flag(parser)
    add_source_flags(parser)
    add_recipe_flags(parser)
    parser.set_defaults(method=None)  # None tells that no method was asked for.


def segment(given: argparse.Namespace) -> None:
    if given.recipe:
        outcome = outcome_from(given)
        outcome = replace(outcome, subject=outcome.subject.at_step(given.step))
        print(_summary(outcome.subject), *outcome.save(given.out), sep="\n")
        return
    exports = exporting.exports_named(given.export)
    looks = None if given.show is None else exporting.looks_named(given.show)
    saved = given.image[0].suffix.lower() == projects.ENDING
    with progress_bar() as hooks:
        subjects = list(_of_project(given, hooks) if saved else [_of_image(given, exports, hooks)])
    for subject in subjects:
        print(_summary(subject))
        for path in exporting.write_all(
            subject.at_step(given.step), given.out, exports, given.of, looks, given.objects
        ):
            print(path)


def _of_image(given: argparse.Namespace, exports: list[Export], hooks: Hooks) -> Subject:
    """Refuse what can be refused before the run, which may be long."""
    given.method = given.method or DEFAULT_METHOD
    recipe, image = recipe_from(given), image_from(given)
    labels = given.objects and read_labels(given.objects, image.shape)
    for export in exports:
        export.check(image)
    make_folder(given.out)
    return exporting.subject_of(run(image, recipe, hooks), labels)


def _of_project(given: argparse.Namespace, hooks: Hooks) -> Iterator[Subject]:
    if len(given.image) > 1:
        raise MshiError("A project holds its own image; give it alone.")
    for name in NOT_FOR_PROJECTS:
        if getattr(given, name, None) is not None:
            flag = name.replace("_", "-")
            raise MshiError(f"--{flag} is for an image; a project has its own, so leave it out.")
    project, view = load_project(given.image[0])
    project = replace(project, recipe=project.recipe.changed(**settings_from(given)))
    return exporting.project_subjects(project, view, given.of, hooks)


def _summary(subject: Subject) -> str:
    assert subject.result.ending
    place = f" ({subject.image.place_in_words})" * (subject.image.planes > 1)
    counts = words.regions(subject.regions.count)
    if subject.content == "objects":
        counts += f"; {words.counted(len(subject.project.plane.objects), 'object')}"
    return f"{subject.image.name}{place}: {subject.result.ending.message}; {counts}"
