"""Label images and masks in, however they were saved."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from mshi_desktop.arrays import Array, Labels, Mask, with_channels
from mshi_desktop.core.image import Image
from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading import read_image

LEAST_FLAT = 0.5  # In a label image, at least this share of the pixels equal the next one.
FEW_COLOURS = 32  # No photograph has so few.
VOID = 255, [224, 224, 192]  # The palette entry of PASCAL VOC's undecided rims.


def read_labels(path: str | Path, shape: tuple[int, int]) -> Labels:
    """Read a label image or a mask: numbers from 1, and 0 for the background.

    Whole numbers and palette indices stay as they are, so they may have gaps. A mask gives 1, even
    with soft or JPEG edges, and so does a cut-out. Colours are numbered from the top left.

    Raises:
        MshiError: if the file is unreadable, is not of `shape`, or is a picture.
    """
    image = read_image(path)
    if image.shape != tuple(shape):
        raise MshiError(
            f"{image.name} is {image.shape[1]:,} × {image.shape[0]:,} pixels, but the image is "
            f"{shape[1]:,} × {shape[0]:,}; choose labels of the same size."
        )
    indices = _palette_indices(image)
    numbers = _numbers(image) if indices is None else indices
    numbers = np.where(image.valid & (numbers > 0), numbers, 0)
    top = numbers.max()
    if top in (255, 65535) and ((numbers == 0) | (numbers == top)).all():
        numbers = numbers > 0
    elif top > np.iinfo(np.int32).max:
        numbers = _in_order(numbers, numbers > 0)
    return np.ascontiguousarray(numbers, np.int32)


def _palette_indices(image: Image) -> Array | None:
    """Return a file's palette indices, unless it has none or an optimiser has shuffled them."""
    import PIL.Image
    import PIL.ImageOps

    assert image.path
    with suppress(OSError, ValueError), PIL.Image.open(image.path) as file:
        if file.mode != "P":
            return None
        indices, pixels = np.array(PIL.ImageOps.exif_transpose(file)), with_channels(image.pixels)
        blank = ~pixels.any(axis=2) | ~image.valid
        in_grey = image.kind == "grey" and len(np.unique(pixels)) == len(np.unique(indices))
        if in_grey or (blank.any() and not blank[indices == 0].all()):
            return None
        indices[(indices == VOID[0]) & (pixels == VOID[1][: pixels.shape[2]]).all(axis=2)] = 0
        return indices
    return None


def _numbers(image: Image) -> Array:
    pixels, valid = with_channels(image.pixels), image.valid
    cut_out = not valid.all() and pixels.dtype == np.uint8
    if (pixels == pixels[..., :1])[valid].all():
        values = np.where(valid, pixels[..., 0], 0)
        if values.dtype.kind == "f" and (values % 1).any():
            if values.min() < 0 or values.max() > 1:
                raise _not_labels(image)
            return values >= 0.5  # Probabilities.
        if cut_out and not values.any():  # Black paint on a clear ground.
            return valid
        if values.dtype != np.uint8:
            return values
        if _is_soft_mask(values, image):
            return values >= 128
    else:
        values = _by_colour(pixels, valid)
    if _flat_share(values, valid) < LEAST_FLAT and len(np.unique(values)) > FEW_COLOURS:
        if cut_out:
            return valid
        raise _not_labels(image)
    return values


def _is_soft_mask(values: Array, image: Image) -> bool:
    """Whether greys are only the blur or the ringing of a black and white mask."""
    if values.max() < 224 or ((values < 32) | (values >= 224)).mean() < 0.8:
        return False
    lossy = Path(image.name).suffix.lower() in (".jpg", ".jpeg")
    between = (values > 0) & (values < values.max())
    flat = min(_flat_share(values, between), _flat_share(values.T, between.T))
    return lossy or (flat < LEAST_FLAT and len(np.unique(values)) > 3)


def _flat_share(values: Array, where: Mask) -> float:
    same = (values[:, 1:] == values[:, :-1])[where[:, 1:]]
    return float(same.mean()) if same.size else 1.0


def _by_colour(pixels: Array, valid: Mask) -> Array:
    """Number the colours. The background is black, or else a white that fills the border."""
    keys = np.zeros(valid.shape, np.int64)
    for channel in np.moveaxis(pixels, 2, 0):
        if channel.dtype != np.uint8 or pixels.shape[2] > 7:
            keys, channel = _in_order(keys, valid), _in_order(channel, valid)
        keys = keys * (int(channel.max()) + 1) + channel
    background = ~pixels.any(axis=2) & valid
    if valid.all() and not background.any() and pixels.dtype.kind == "u":
        white = (pixels == np.iinfo(pixels.dtype).max).all(axis=2)
        if np.concatenate([white[0], white[-1], white[:, 0], white[:, -1]]).mean() > 0.5:
            background = white
    return _in_order(keys, valid & ~background)


def _in_order(values: Array, where: Mask) -> Array:
    """Number the distinct values from 1, as they first appear."""
    _, firsts, places = np.unique(values[where], return_index=True, return_inverse=True)
    numbers = np.zeros(values.shape, np.int64)
    numbers[where] = firsts.argsort().argsort()[places] + 1
    return numbers


def _not_labels(image: Image) -> MshiError:
    return MshiError(
        f"{image.name} looks like a picture, not labels; choose a mask, or a PNG or TIFF with one "
        "number or colour for each object."
    )
