"""Image files in."""

import os
from pathlib import Path

import imageio.v3 as iio

from mshi_desktop.core.image import Image
from mshi_desktop.errors import MshiError

ENDINGS = (".png", ".jpg", ".jpeg", ".tif", ".tiff")


def read_image(path: str | os.PathLike[str], plane: int = 0) -> Image:
    """Read one plane of an image file."""
    path = Path(path)
    try:
        pixels = iio.imread(path, index=plane)
    except OSError as error:
        raise MshiError(f"{path.name} cannot be read as an image.") from error
    return Image.from_array(pixels, name=path.name, path=path)
