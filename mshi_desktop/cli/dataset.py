"""`mshi dataset`: the objects of a folder of results, for training."""

import argparse
from pathlib import Path

from mshi_desktop.batch.datasets import FORMATS
from mshi_desktop.batch.starting import export_data_set
from mshi_desktop.cli.progress import progress_bar


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", type=Path, metavar="RESULTS", help="the folder of results")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument("--format", choices=FORMATS, default="coco", help="(default coco)")
    parser.add_argument("--finished", action="store_true", help="take only the finished images")


def dataset(given: argparse.Namespace) -> None:
    with progress_bar() as hooks:
        tick = hooks.stage("Writing")
        made = export_data_set(given.results, given.out, given.format, given.finished, tick)
    print(made.in_words, given.out, sep="\n")
