"""Label images, masks, cut-outs and steps. TIFFs keep the pixel size and the place on the map."""

from pathlib import Path
from typing import Any

import numpy as np

from mshi_desktop.arrays import Array, with_channels
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.regions.measurements import UNSCALED, usable_size
from mshi_desktop.drawing.tones import shade
from mshi_desktop.errors import MshiError
from mshi_desktop.files.exports.subject import Subject
from mshi_desktop.files.writing import is_png, write_pixels

ASCII, GDAL_NODATA = 2, 42113


def write_labels(subject: Subject, path: Path) -> None:
    zones = subject.content == "regions" and not subject.cut  # They may need no merge tree.
    labels = subject.result.labels if zones else subject.things.numbered()
    dtype = np.uint16 if labels.max() <= np.iinfo(np.uint16).max else np.uint32
    write_pixels(path, labels.astype(dtype), colour=False, **_placing(subject, nodata="0"))


def write_mask(subject: Subject, path: Path) -> None:
    write_pixels(path, mask(subject), colour=False, **_placing(subject))


def mask(subject: Subject) -> Array:
    """Return 255 on the objects, or on every class but the first, and 0 elsewhere."""
    return (subject.things.numbered() > (subject.content == "classes")) * np.uint8(255)


def write_cutout(subject: Subject, path: Path) -> None:
    write_pixels(path, cutout(subject), colour=True, alpha=True)


def cutout(subject: Subject) -> Array:
    """Return what is in hand, or else every object, on a clear ground."""
    scene = subject.scene
    in_hand = scene.work.in_hand.values() if scene.work else ()
    if not (patch := Patch.union(in_hand) or Patch.of(subject.things.places > 0)):
        raise MshiError("There is nothing to cut out; select an object first.")
    # Pixels outside are blanked as well as clear, so that nothing hidden goes out with the file.
    return shade(with_channels(scene.image.pixels)[patch.box], patch.mask, scene.image, scene.tones)


def write_step(subject: Subject, path: Path) -> None:
    image, pixels = subject.image, _current_pixels(subject)
    alpha, nodata = not image.valid.all(), ""
    if alpha and pixels.dtype.kind == "f":
        pixels[~image.valid], alpha, nodata = np.nan, False, "nan"
    elif alpha:
        limits = np.iinfo(pixels.dtype)
        # GDAL heeds the opacity of few kinds of image, but always a nodata value.
        ends = (limits.min, limits.max) if image.georeference and not is_png(path) else ()
        if unused := [end for end in ends if end not in pixels[image.valid]]:
            pixels[~image.valid], alpha, nodata = unused[0], False, str(unused[0])
        else:
            pixels = np.dstack([pixels, image.valid * pixels.dtype.type(limits.max)])
    write_pixels(path, pixels, image.kind == "colour", alpha, **_placing(subject, nodata))


def _current_pixels(subject: Subject) -> Array:
    """Return the image whose entropy is at the timeline's cursor, in the file's units."""
    if cut := subject.scene.cut:
        return cut.regions.working.pixels(cut.means[cut.labels()])
    return subject.result.steps[subject.scene.position.step].pixels


def _placing(subject: Subject, nodata: str = "") -> dict[str, Any]:
    """Return tifffile's options for a GeoTIFF, or else for a pixel size that ImageJ reads."""
    if place := subject.image.georeference:
        tags = [*place.tags, *[(GDAL_NODATA, ASCII, 0, nodata)] * bool(nodata)]
        return {
            "extratags": [
                (code, kind, count, value.encode() if isinstance(value, str) else value, True)
                for code, kind, count, value in tags
            ]
        }
    if (size := usable_size(subject.pixel_size)) is UNSCALED:
        return {}
    unit = size.unit.replace("µ", "u").encode("unicode_escape").decode()
    return {  # tifffile's own ImageJ mode refuses uint32.
        "description": f"ImageJ=1.11a\nunit={unit}\n",
        "metadata": None,
        "resolution": (1 / size.x, 1 / size.y),
        "resolutionunit": "NONE",
    }
