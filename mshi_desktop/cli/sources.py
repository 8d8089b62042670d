"""The flags that say which image to read, and how."""

import argparse
from pathlib import Path
from typing import Any

from mshi_desktop.core.image import Image
from mshi_desktop.core.reading import Reading
from mshi_desktop.files.reading import read

LISTS = {"read_channels": "N,N", "crop": "L,T,R,B", "channel_names": "A,B", "pixel_size": "X[,Y]"}


def add_source_flags(parser: argparse.ArgumentParser) -> None:
    several = "a file, or several of one size that are the channels of one image"
    parser.add_argument("image", type=Path, nargs="+", metavar="IMAGE", help=several)
    add_reading_flags(parser)


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    for option in Reading.options():
        form: dict[str, Any] = {"metavar": "UNIT" if option.kind is str else "N"}
        if option.kind is bool:
            form = {"action": argparse.BooleanOptionalAction}
        elif option.name in LISTS:
            form = {"metavar": LISTS[option.name], "type": lambda text: text.split(",")}
        default = f" (Default {option.default}.)" if option.default else ""
        flag = "--" + option.name.replace("_", "-")
        group.add_argument(flag, default=argparse.SUPPRESS, help=option.look.help + default, **form)


def reading_from(given: argparse.Namespace, base: Reading | None = None) -> Reading:
    """Return `base` with whatever the flags change."""
    values = {name: getattr(given, name) for name in Reading.model_fields if name in given}
    return (base or Reading()).changed(**values)


def image_from(given: argparse.Namespace) -> Image:
    return read(given.image, reading_from(given))
