"""Label images and masks in, however they were saved, and as objects."""

from contextlib import suppress
from pathlib import Path

import numpy as np
lazy import PIL.Image
lazy import PIL.ImageOps

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Labels, Mask, with_channels
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.project import Object
from mshi_desktop.core.objects.shapes import patches_of
from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading import PathLike, read_image

LEAST_FLAT = 0.5  # In a label image, at least this share of the pixels equal the next one.
FEW_COLOURS = 32  # No photograph has so few.
MOST_OBJECTS = 200_000
VOID = 255, [224, 224, 192]  # The palette entry of PASCAL VOC's undecided rims.


def read_labels(path: PathLike, shape: tuple[int, int]) -> Labels:
    """Read a label image or a mask: numbers from 1, and 0 for the background.

    Whole numbers and palette indices stay as they are, so they may have gaps. A mask gives 1, even
    with soft or JPEG edges, and so does a cut-out. Colours are numbered from the top left.

    Raises:
        MshiError: if the file is unreadable, is not of `shape`, or is a picture.
    """
    return labels_in(read_image(path), shape)


def labels_in(image: Image, shape: tuple[int, int]) -> Labels:
    """Return what `read_labels` does, for an image that is at hand."""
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


def take_labels(work: Work, labels: Labels, category: int = 0) -> Work:
    """Add an object for each label, or for each part of a mask. Earlier objects stay whole.

    They keep the labels' numbers, unless an earlier object has had one of those.
    """
    if not labels.any():
        raise MshiError("The labels hold only background; choose a file with objects in it.")
    if labels.max() == 1:
        labels = algorithms.separate_parts(labels > 0)
    numbers = np.unique(labels[labels > 0])
    if len(numbers) > MOST_OBJECTS:
        raise MshiError(
            f"The labels hold {len(numbers):,} objects, and at most {MOST_OBJECTS:,} can be taken."
        )
    if numbers[-1] > MOST_OBJECTS:  # Boxes are listed by number, gaps and all.
        labels = np.searchsorted(numbers, labels, side="right").astype(np.int32)
    allowed, plane = work.permit(taking=False), work.plane
    free = (allowed(patch) - plane.selection for patch in patches_of(labels))
    new = [Object(n, p, category) for n, p in zip(numbers.tolist(), free, strict=True) if p]
    if not new:
        raise MshiError("All of the labels lie under objects that are there already.")
    if new[0].number < plane.next_number or new[-1].number > 2**30:
        return work.adding(new).picking([])
    return work.with_objects([*plane.objects, *new], next_number=new[-1].number + 1).picking([])


def _palette_indices(image: Image) -> Array | None:
    """Return a file's palette indices, unless it has none or an optimiser has shuffled them."""
    if not image.path:
        return None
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
