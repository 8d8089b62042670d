"""Write a file whole or not at all."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
lazy import imagecodecs  # imageio cannot write 16-bit colour.
lazy import tifffile

from mshi_desktop.arrays import Array
from mshi_desktop.errors import MshiError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path beside `path` to write to, and rename it once all went well."""
    draft = path.with_name(f".{secrets.token_hex(6)}{path.suffix}")
    try:
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        # Windows replaces no file that a spreadsheet has open.
        held = isinstance(error, PermissionError) and error.filename2
        cure = "close it in any other program, or " * bool(held) + "choose another place"
        raise MshiError(f"Cannot write {path}: {cause}; {cure}.") from error


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def check_ending(path: Path, endings: Sequence[str]) -> str:
    """Return the path's ending in lower case, if it is one of these."""
    if path.suffix.lower() not in endings:
        raise MshiError(f"{path.name} must end in {' or '.join(endings)}.")
    return path.suffix.lower()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MshiError(f"Cannot make the folder {folder}: {error.strerror}.") from error


def is_png(path: Path) -> bool:
    return path.suffix.lower() == ".png"


def png_bytes(pixels: Array) -> bytes:
    # Runs of Paeth's differences pack as well as the default does, in a third of the time.
    quick: Any = {"filter": imagecodecs.PNG.FILTER.PAETH, "strategy": imagecodecs.PNG.STRATEGY.RLE}
    # A copy, since it also checks the strides of axes that have one entry.
    return bytes(imagecodecs.png_encode(pixels.copy(), **quick))


def write_pixels(
    path: Path, pixels: Array, colour: bool, alpha: bool = False, **tiff_options: Any
) -> None:
    """Write an array as PNG or TIFF, by the path's ending. Its last channel may be opacity."""
    channels = pixels.shape[2] - alpha if pixels.ndim == 3 else 1
    if is_png(path):
        if pixels.dtype not in (np.uint8, np.uint16) or not (colour or channels == 1):
            raise MshiError(f"PNG cannot hold the values of {path.name}; save it as .tif instead.")
        write_bytes(path, png_bytes(pixels))
        return
    with replacing(path) as draft:
        tifffile.imwrite(
            draft,
            pixels,
            photometric="rgb" if colour else "minisblack",
            planarconfig="contig" if pixels.ndim == 3 else None,
            extrasamples=[0] * (channels - (3 if colour else 1)) + [2] if alpha else None,
            compression="zlib",
            **tiff_options,
        )
