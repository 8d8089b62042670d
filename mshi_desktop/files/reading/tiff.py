"""What the samples of a TIFF plane mean."""

from dataclasses import replace
from pathlib import Path

import imagecodecs
import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, PLANARCONFIG, TIFF, TiffFile, TiffPage

from mshi_desktop.arrays import Array, Mask
from mshi_desktop.files.reading import colours, geotiff, microscopy
from mshi_desktop.files.reading.decoded import Decoded
from mshi_desktop.files.reading.refusals import SAVE_PLAINLY, Refusal
from mshi_desktop.files.reading.tiff_planes import Plane, find_plane

ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
JPEGS = (COMPRESSION.JPEG, COMPRESSION.OJPEG)
GREYS = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.PALETTE)
RGBS = (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR)
LABS = (PHOTOMETRIC.CIELAB, PHOTOMETRIC.ICCLAB)

# libtiff undoes an orientation's mirroring but never swaps the axes. This is what it leaves.
LEFT_BY_LIBTIFF = {5: 5, 6: 7, 7: 5, 8: 7}


def read(path: Path, plane: int) -> Decoded:
    with TiffFile(path) as file:
        found = find_plane(file, plane)
        page = found.page
        _check_supported(page)
        orientation = int(page.tags.valueof("Orientation", 1))
        if _is_left_as_ycbcr(page):
            samples = imagecodecs.tiff_decode(path.read_bytes(), index=page.index, asrgb=True)
            decoded = Decoded(samples[..., :3])
            orientation = LEFT_BY_LIBTIFF.get(orientation, 1)
        else:
            decoded = _interpreted(found)
        georeference = geotiff.georeference(file.pages.first)
        return replace(
            decoded,
            planes=found.planes,
            orientation=1 if georeference else orientation,  # A map is placed by its stored rows.
            pixel_size=microscopy.pixel_size(found) or geotiff.pixel_size(file.pages.first),
            georeference=georeference,
        )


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


def _interpreted(plane: Plane) -> Decoded:
    page, file = plane.page, plane.file
    samples, opaque = _without_alpha(plane.read(), plane)
    count = samples.shape[2]
    is_colour = page.photometric not in GREYS and plane.shape[2] == 1
    is_colour &= count == (4 if page.photometric == PHOTOMETRIC.SEPARATED else 3)
    is_colour &= not microscopy.is_composite(file)

    masks = [opaque, geotiff.has_data(samples, page, is_colour), geotiff.mask(page)]
    known = [mask for mask in masks if mask is not None]
    valid = np.logical_and.reduce(known) if known else None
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
    usable = count > 1 and len(set(names)) == len(names) == count and all(names)
    return Decoded(
        colours.filled(samples, top),
        valid,
        kind="channels",
        channel_names=names if usable else None,
        inverted=inverted,
    )


def _without_alpha(samples: Array, plane: Plane) -> tuple[Array, Mask | None]:
    page = plane.page
    extras = page.extrasamples
    if not extras and page.photometric == PHOTOMETRIC.RGB and page.samplesperpixel == 4:
        extras = (EXTRASAMPLE.UNASSALPHA,)  # Older programs leave it unsaid.
    alpha = next((place for place, extra in enumerate(extras) if extra in ALPHAS), None)
    # A series may call those samples channels or slices, whatever the page's tags say.
    if alpha is None or plane.shape[2:] != (1, page.samplesperpixel):
        return samples, None
    return colours.split_alpha(samples, alpha - len(extras))


def _rgb(samples: Array, page: TiffPage) -> Array:
    if page.photometric == PHOTOMETRIC.SEPARATED:
        return colours.from_cmyk(samples, page.iccprofile)
    if page.photometric in LABS:
        return colours.from_lab(samples, signed=page.photometric == PHOTOMETRIC.CIELAB)
    return colours.filled(samples, 2 ** int(np.max(page.bitspersample)) - 1)
