"""`mshi batch`: a recipe over a folder."""

import argparse
import sys
from pathlib import Path

lazy from tqdm import tqdm

from mshi_desktop.batch.items import Item
from mshi_desktop.batch.running import Batch, Means, Report
from mshi_desktop.batch.starting import folder_for
from mshi_desktop.batch.tables import REGIONS, SUMMARY
from mshi_desktop.batch.wording import in_words, time_left
from mshi_desktop.cli.flags import (
    add_handling_flags,
    add_recipe_file_flag,
    add_recipe_flags,
    plan_from,
)
from mshi_desktop.cli.sources import add_reading_flags
from mshi_desktop.drawing.words import counted
from mshi_desktop.errors import MshiError


def add_flags(parser: argparse.ArgumentParser) -> None:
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


def batch(given: argparse.Namespace) -> None:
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
