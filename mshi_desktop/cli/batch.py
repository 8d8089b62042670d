"""`mshi batch` and `mshi dataset`: a recipe over a folder, and its objects as a data set."""

import argparse
import sys
from pathlib import Path
from typing import Any

from mshi_desktop.batch.datasets import FORMATS
from mshi_desktop.batch.items import Item
from mshi_desktop.batch.running import Batch, Means, Report
from mshi_desktop.batch.starting import export_data_set, folder_for
from mshi_desktop.batch.tables import REGIONS, SUMMARY
from mshi_desktop.batch.wording import in_words, time_left
from mshi_desktop.cli.flags import (
    add_handling_flags,
    add_recipe_file_flag,
    add_recipe_flags,
    plan_from,
)
from mshi_desktop.cli.progress import progress_bar
from mshi_desktop.cli.sources import add_reading_flags
from mshi_desktop.drawing.words import counted
from mshi_desktop.errors import MshiError


def add_to(commands: Any) -> None:
    summary = "Run a recipe on a folder and its subfolders. A second run resumes."
    parser = commands.add_parser("batch", help=summary, description=summary)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    add_recipe_file_flag(parser)
    parser.add_argument(
        "--workers", type=int, metavar="N", help="the most images at once (default one a core)"
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers instead"
    )
    add_handling_flags(parser)
    add_reading_flags(parser)
    add_recipe_flags(parser)
    parser.set_defaults(command=batch)

    summary = "Write the objects of a batch or of a labelled folder as one data set."
    parser = commands.add_parser("dataset", help=summary, description=summary)
    parser.add_argument("results", type=Path, metavar="RESULTS", help="the folder of results")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument("--format", choices=FORMATS, default="coco", help="(default coco)")
    parser.add_argument("--finished", action="store_true", help="take only the finished images")
    parser.set_defaults(command=dataset)


def batch(given: argparse.Namespace) -> None:
    from tqdm import tqdm

    folder = folder_for(given.folder, given.out, plan_from(given))
    with tqdm(bar_format="{desc} {bar}", delay=0.5, leave=False, disable=None, miniters=0) as bar:

        def watch(report: Report, item: Item | None) -> None:
            if item and item.title in report.failed:
                bar.write(f"mshi: skipped {item.title}: {report.failed[item.title]}", sys.stderr)
            bar.total = report.total
            text = f"{report.done:,} of {report.total:,}{time_left(report)}"
            bar.set_description_str(text, refresh=False)
            bar.update(report.done - bar.n)

        report = Batch(folder, watch).run(Means(given.workers, given.scheduler))
    for warning in report.warnings.values():
        print(f"mshi: {warning}", file=sys.stderr)
    print(in_words(report), given.out / REGIONS, given.out / SUMMARY, sep="\n")
    if report.failed:
        raise MshiError(f"{counted(len(report.failed), 'image')} failed; {SUMMARY} says why.")


def dataset(given: argparse.Namespace) -> None:
    with progress_bar() as hooks:
        tick = hooks.stage("Writing")
        made = export_data_set(given.results, given.out, given.format, given.finished, tick)
    print(made.in_words, given.out, sep="\n")
