"""What the samples of a TIFF plane mean."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, PLANARCONFIG, TIFF, TiffFile, TiffPage

from mshi_desktop.arrays import Array, Mask
from mshi_desktop.core.image import plain_names
from mshi_desktop.files.reading import colours
from mshi_desktop.files.reading.decoded import TURNS, Decoded
from mshi_desktop.files.reading.parts import Part, shifted
from mshi_desktop.files.reading.refusals import SAVE_PLAINLY, Refusal, check_size
from mshi_desktop.files.reading.tiff import geotiff, microscopy
from mshi_desktop.files.reading.tiff.planes import Plane, check_file, find_plane
from mshi_desktop.files.reading.tiff.windows import read_window

ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
JPEGS = (COMPRESSION.JPEG, COMPRESSION.OJPEG)
GREYS = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.PALETTE)
RGBS = (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR)
LABS = (PHOTOMETRIC.CIELAB, PHOTOMETRIC.ICCLAB)

# libtiff undoes an orientation's mirroring but never swaps the axes. This is what it leaves.
LEFT_BY_LIBTIFF = {5: 5, 6: 7, 7: 5, 8: 7}


def read(path: Path, planes: Iterable[int], part: Part) -> Iterator[Decoded]:
    with TiffFile(path) as file:
        check_file(file)
        for plane in planes:
            yield _read(path, find_plane(file, plane), part)


def _read(path: Path, plane: Plane, part: Part) -> Decoded:
    page, first = plane.page, plane.file.pages.first
    _check_supported(page)
    georeference = geotiff.georeference(first)
    # A map is placed by its stored rows.
    orientation = 1 if georeference else int(page.tags.valueof("Orientation", 1))
    facts: dict[str, Any] = {
        "planes": plane.planes,
        "axes": plane.axes,
        "slices": plane.slices,
        "orientation": orientation,
        "pixel_size": microscopy.pixel_size(plane) or geotiff.pixel_size(first),
        "georeference": georeference,
    }
    if _is_left_as_ycbcr(page):
        check_size(*plane.shape)
        samples = imagecodecs.tiff_decode(path.read_bytes(), index=page.index, asrgb=True)
        facts["orientation"] = LEFT_BY_LIBTIFF.get(orientation, 1)
        return Decoded(samples[..., :3], **facts).upright().cut(part)
    if part.is_whole or not plane.is_in_whole_pages:
        check_size(
            *plane.shape, itemsize=plane.series.dtype.itemsize, in_parts=plane.is_in_whole_pages
        )
        mask = geotiff.mask_page(page)
        decoded = _interpreted(plane, plane.read(), mask.asarray() != 0 if mask else None)
        return replace(decoded, **facts).upright().cut(part)

    count, (swap, *steps) = math.prod(plane.shape[2:]), TURNS.get(orientation, (False, 1, 1))
    whole = (plane.shape[1], plane.shape[0]) if swap else (plane.shape[0], plane.shape[1])
    window = part.window(whole, count)
    down, across = map(_mirrored, window, whole, steps, strict=True)
    chosen = part.chosen(count) if _channels_stand_alone(plane) else None
    stored = (across, down) if swap else (down, across)
    decoded = _interpreted(plane, *read_window(plane, stored, chosen, part.tick), chosen)
    facts["georeference"] = shifted(georeference, window)
    decoded = replace(decoded, whole=whole, **facts).upright()
    return decoded if chosen else decoded.with_only(part)


def _mirrored(span: slice, length: int, direction: int) -> slice:
    return span if direction > 0 else slice(length - span.stop, length - span.start, span.step)


def _check_supported(page: TiffPage) -> None:
    if page.compression not in TIFF.DECOMPRESSORS:
        raise Refusal("is compressed in a way that cannot be read", SAVE_PLAINLY)
    if page.photometric not in (*GREYS, *RGBS, *LABS, PHOTOMETRIC.SEPARATED):
        raise Refusal("stores its colours in a way that cannot be read", SAVE_PLAINLY)


def _is_left_as_ycbcr(page: TiffPage) -> bool:
    """Whether tifffile would not give RGB, so that libtiff must read the page."""
    converted = page.compression in TIFF.IMAGE_COMPRESSIONS
    separate = page.compression in JPEGS and page.planarconfig == PLANARCONFIG.SEPARATE
    return page.photometric == PHOTOMETRIC.YCBCR and (separate or not converted)


def _is_colour(plane: Plane) -> bool:
    page = plane.page
    count = plane.shape[3] - (_alpha(plane) is not None)
    return (
        page.photometric not in GREYS
        and plane.shape[2] == 1
        and count == (4 if page.photometric == PHOTOMETRIC.SEPARATED else 3)
        and not microscopy.is_composite(plane.file)
    )


def _channels_stand_alone(plane: Plane) -> bool:
    """Whether a stored channel means the same without the others."""
    page = plane.page
    mixed = _is_colour(plane) and (page.photometric not in RGBS or geotiff.has_nodata(page))
    return not mixed and _alpha(plane) is None and math.prod(plane.shape[2:]) > 1


def _interpreted(
    plane: Plane, samples: Array, mask: Mask | None, chosen: list[int] | None = None
) -> Decoded:
    """`chosen` are the channels that the samples hold, unless they hold all."""
    page, file, alpha = plane.page, plane.file, _alpha(plane)
    samples, opaque = (samples, None) if alpha is None else colours.split_alpha(samples, alpha)
    count, is_colour = math.prod(plane.shape[2:]) - (alpha is not None), _is_colour(plane)

    masks = [opaque, geotiff.with_data(samples, page, is_colour), mask]
    known = [mask for mask in masks if mask is not None]
    valid = np.logical_and.reduce(known) if known else None
    if is_colour and chosen:
        names = tuple(plain_names("colour", 3)[each] for each in chosen)
        return Decoded(_rgb(samples, page), valid, kind="channels", channel_names=names)
    if is_colour:
        return Decoded(_rgb(samples, page), valid)

    # A microscope's palette or inversion is a way of showing values that are measured as stored.
    measured = file.is_imagej or file.is_ome or file.is_lsm
    if page.photometric == PHOTOMETRIC.PALETTE and count == 1 and not measured:
        assert page.colormap is not None
        return Decoded(colours.from_palette(samples[..., 0], page.colormap), valid)
    top, inverted = 2**page.bitspersample - 1, page.photometric == PHOTOMETRIC.MINISWHITE
    if inverted and samples.dtype.kind in "bu" and not measured:  # Only these have a whitest value.
        samples, inverted = samples ^ samples.dtype.type(top), False
    names = microscopy.channel_names(plane) or geotiff.band_names(page, count)
    names = names if _one_each(names, count) else plain_names("channels", count)
    tints, kept = microscopy.channel_colours(plane), chosen or range(count)
    return Decoded(
        colours.filled(samples, top),
        valid,
        kind="channels",
        channel_names=tuple(names[each] for each in kept) if count > 1 else None,
        channel_colours=tuple(tints[each] for each in kept) if _one_each(tints, count) else (),
        inverted=inverted,
    )


def _one_each(texts: tuple[str, ...], count: int) -> bool:
    return count > 1 and len(set(texts)) == len(texts) == count and all(texts)


def _alpha(plane: Plane) -> int | None:
    """Return which sample is alpha, counted from the end."""
    page = plane.page
    extras = page.extrasamples
    if not extras and page.photometric == PHOTOMETRIC.RGB and page.samplesperpixel == 4:
        extras = (EXTRASAMPLE.UNASSALPHA,)  # Older programs leave it unsaid.
    alpha = next((place for place, extra in enumerate(extras) if extra in ALPHAS), None)
    # A series may call those samples channels or slices, whatever the page's tags say.
    if alpha is None or plane.shape[2:] != (1, page.samplesperpixel):
        return None
    return alpha - len(extras)


def _rgb(samples: Array, page: TiffPage) -> Array:
    if page.photometric == PHOTOMETRIC.SEPARATED:
        return colours.from_cmyk(samples, page.iccprofile)
    if page.photometric in LABS:
        return colours.from_lab(samples, signed=page.photometric == PHOTOMETRIC.CIELAB)
    return colours.filled(samples, 2 ** int(np.max(page.bitspersample)) - 1)
