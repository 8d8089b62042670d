"""`mshi compare`: several methods on one image, as a table and a figure."""

import argparse
from pathlib import Path

from mshi_desktop.cli.flags import add_recipe_file_flag, add_recipe_flags, settings_from
from mshi_desktop.cli.progress import progress_bar
from mshi_desktop.cli.recipes import compared_with
from mshi_desktop.cli.sources import add_source_flags, image_from
from mshi_desktop.core.comparing.contender import Comparison, scores_in
from mshi_desktop.core.comparing.judge import Judge
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.drawing.plots.comparison import ORIGINAL, REFERENCE, name_of
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.errors import MshiError
from mshi_desktop.files.comparisons import save_comparison, save_scores
from mshi_desktop.files.importing import read_labels
from mshi_desktop.files.writing import make_folder
from mshi_desktop.methods import COMPARED, recipe_for


def add_flags(parser: argparse.ArgumentParser) -> None:
    add_source_flags(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument(
        "--reference", type=Path, metavar="FILE", help="a label image or a mask to score against"
    )
    parser.add_argument(
        "--methods",
        default=",".join(COMPARED),
        metavar="NAME,...",
        help="each takes those of the settings below that it has (default %(default)s)",
    )
    parser.add_argument(
        "--figure", choices=("png", "svg", "pdf"), default="png", help="its format (default png)"
    )
    add_recipe_file_flag(parser)
    add_recipe_flags(parser, choose_method=False)


def compare(given: argparse.Namespace) -> None:
    recipes = _recipes(given)
    recipes, image = compared_with(given, recipes) if given.recipe else (recipes, image_from(given))
    reference = read_labels(given.reference, image.shape) if given.reference else None
    make_folder(given.out)

    with progress_bar() as hooks:
        judge = Judge(image, recipes[0].preparation.area)
        comparison = {ORIGINAL: judge.original(hooks)}
        comparison |= {name_of(recipe): judge.run(recipe, hooks) for recipe in recipes}
        if reference is not None:
            comparison = {name: judge.against(each, reference) for name, each in comparison.items()}
            comparison[REFERENCE] = judge.reference(reference, hooks)
    table, figure = (given.out / f"{image.stem}.compare.{end}" for end in ("csv", given.figure))
    save_scores(comparison, table)
    save_comparison(comparison, image, Tones.of(image), figure)
    print(_as_text(comparison), table, figure, sep="\n")


def _recipes(given: argparse.Namespace) -> list[Recipe]:
    settings, names = settings_from(given), [name.strip() for name in given.methods.split(",")]
    known = {name: recipe_for(name).values().keys() for name in names}
    for setting in settings.keys() - set().union(*known.values()):
        flag = setting.replace("_", "-")
        raise MshiError(f"--{flag} belongs to none of the methods {', '.join(known)}.")
    return [
        recipe_for(name, given.preset, **{key: settings[key] for key in own & settings.keys()})
        for name, own in known.items()
    ]


def _as_text(comparison: Comparison) -> str:
    """Return the table with a line for each score, which suits a terminal's width."""
    lines = [["", *comparison]]
    for score in scores_in(comparison):
        values = (each.scores.get(score.key) for each in comparison.values())
        title = f"{score.title} ({score.unit})" if score.unit else score.title
        lines.append([title, *("" if v is None else format(v, score.format) for v in values)])
    first, *widths = (max(map(len, cells)) for cells in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([title.ljust(first), *map(str.rjust, cells, widths, strict=True)])
        for title, *cells in lines
    )
