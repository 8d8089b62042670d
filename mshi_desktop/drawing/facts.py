"""What is known about an image, as lines for people to read."""

import numpy as np

from mshi_desktop.core.image import Image, PixelSize
from mshi_desktop.core.memory import amount
from mshi_desktop.drawing import words

NUMBER_KINDS = {"u": "unsigned", "i": "signed", "f": "floating point"}
MOST_NAMES = 8


def facts_of(image: Image, scale: PixelSize | None = None) -> dict[str, str]:
    """Return each fact by its title. `scale` is the user's pixel size, if any."""
    (rows, columns), dtype = image.shape, image.pixels.dtype
    facts = {
        "File": _listed([path.name for path in image.joined] or [image.name]),
        "Folder": str(image.path.parent) if image.path else "",
        "Size": f"{columns:,} × {rows:,} pixels, {amount(image.pixels.nbytes)}",
        "Part": "from x {:,} and y {:,} of the file".format(*image.crop) if image.crop else "",
        "Plane": image.place_in_words,
        "Channels": _channels(image),
        "Values": f"{8 * dtype.itemsize}-bit {NUMBER_KINDS[dtype.kind]}, {_span(image)}",
        "Shown": "low values white" if image.inverted else "",
        "Valid": _valid(image),
        "Pixel size": _pixel_size(image, scale),
        "Map": _place(image),
    }
    return {title: text for title, text in facts.items() if text}


def _listed(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMES] + ["…"] * (len(names) > MOST_NAMES))


def _channels(image: Image) -> str:
    if image.kind != "channels":
        return {"grey": "grey", "colour": "colour (sRGB)"}[image.kind]
    return f"{len(image.channel_names)}: {_listed(list(image.channel_names))}"


def _span(image: Image) -> str:
    values = image.pixels if image.valid.all() else image.pixels[image.valid]
    return f"from {words.number(float(values.min()))} to {words.number(float(values.max()))}"


def _valid(image: Image) -> str:
    missing = image.valid.size - int(np.count_nonzero(image.valid))
    if not missing:
        return "every pixel"
    share = 100 * missing / image.valid.size
    return f"all but {words.counted(missing, 'pixel')}, which are {share:.3g}% of the image"


def _pixel_size(image: Image, scale: PixelSize | None) -> str:
    if not (size := scale or image.pixel_size):
        return "not given"
    unit = "µm" if size.unit == "um" else size.unit
    return f"{size.x:.6g} × {size.y:.6g} {unit}, {'set by you' if scale else 'from the file'}"


def _place(image: Image) -> str:
    if not (place := image.georeference):
        return ""
    system = f"EPSG:{place.epsg}" if place.epsg else "its own coordinate system"
    if not place.transform:
        return f"{system}, placed by control points"
    return f"{system}, top left at {place.transform[2]:.10g}, {place.transform[5]:.10g}"
