"""`mshi segment`: one image in, its exports out."""

import argparse
from pathlib import Path
from typing import Any

from mshi_desktop.cli.flags import add_recipe_flags, recipe_from
from mshi_desktop.cli.progress import progress_bar
from mshi_desktop.cli.sources import add_source_flags, image_from
from mshi_desktop.core.run import run
from mshi_desktop.drawing import words
from mshi_desktop.files.exports import EXPORTS, Subject, export_named
from mshi_desktop.files.writing import make_folder


def add_to(commands: Any) -> None:
    summary = "Segment one image, and write its labels and a picture of them."
    parser = commands.add_parser("segment", help=summary, description=summary)
    add_source_flags(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument(
        "--export",
        default="labels,overlay",
        metavar="NAME,...",
        help=f"any of {', '.join(EXPORTS)} (default %(default)s)",
    )
    add_recipe_flags(parser)
    parser.set_defaults(command=segment)


def segment(given: argparse.Namespace) -> None:
    recipe = recipe_from(given)
    exports = [export_named(name.strip()) for name in given.export.split(",")]
    image = image_from(given)
    make_folder(given.out)

    with progress_bar() as hooks:
        result = run(image, recipe, hooks)
    assert result.ending
    subject = Subject.of(result)
    print(f"{image.name}: {result.ending.message}; {words.regions(subject.regions.count)}")
    for export in exports:
        path = given.out / export.file_name(subject)
        export.save(subject, path)
        print(path)
