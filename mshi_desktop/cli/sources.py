"""The flags that say which image to read, and how."""

import argparse
from pathlib import Path

from mshi_desktop.core.image import Image
from mshi_desktop.files.reading import read_image


def add_source_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("image", type=Path, metavar="IMAGE")
    parser.add_argument("--plane", type=int, default=0, metavar="N", help="of a stack, from 0")


def image_from(given: argparse.Namespace) -> Image:
    return read_image(given.image, given.plane)
