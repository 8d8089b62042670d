"""`mshi segment`: one image in, its exports out."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mshi_desktop.cli.flags import add_recipe_flags, recipe_from
from mshi_desktop.core.run import run
from mshi_desktop.drawing import words
from mshi_desktop.errors import MshiError
from mshi_desktop.files.exports import EXPORTS, Subject, export_named
from mshi_desktop.files.reading import read_image
from mshi_desktop.hooks import Hooks


def add_to(commands: Any) -> None:
    summary = "Segment one image, and write its labels and a picture of them."
    parser = commands.add_parser("segment", help=summary, description=summary)
    parser.add_argument("image", type=Path, metavar="IMAGE")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument("--plane", type=int, default=0, metavar="N", help="of a stack, from 0")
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
    image = read_image(given.image, given.plane)
    try:
        given.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MshiError(f"Cannot make the folder {given.out}: {error.strerror}.") from error

    with _progress_bar() as hooks:
        result = run(image, recipe, hooks)
    assert result.ending
    subject = Subject.of(result, any(export.of_objects for export in exports))
    print(f"{image.name}: {result.ending.message}; {words.regions(subject.regions.count)}")
    for export in exports:
        path = given.out / export.file_name(subject)
        export.save(subject, path)
        print(path)


@contextmanager
def _progress_bar() -> Iterator[Hooks]:
    """Show progress on a terminal, once a run has taken long enough to wonder."""
    from tqdm import tqdm

    layout = "{desc} {bar} {elapsed}"
    with tqdm(total=1, bar_format=layout, delay=0.5, leave=False, disable=None, miniters=0) as bar:

        def show(stage: str, done: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.update(done - bar.n)

        yield Hooks(progress=show)
