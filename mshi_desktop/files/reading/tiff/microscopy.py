"""Channel names and pixel sizes, as ImageJ and OME write them in a TIFF file."""

import re
from xml.etree import ElementTree

from tifffile import TiffFile

from mshi_desktop.core.image import PixelSize
from mshi_desktop.files.reading.decoded import calibration
from mshi_desktop.files.reading.tiff.planes import Plane

MICROMETRES = re.compile(r"[uµμ]m|microns?|micromet(er|re)s?", re.IGNORECASE)
# Bio-Formats labels a slice with its place in the stack, such as "c:1/4 t:75/132 - cells.nd2".
POSITION = re.compile(r"[czt]:\d+/\d+")
# ImageJ passes a photograph's print resolution on as a size in inches.
NOT_CALIBRATED = ("", "pixel", "pixels", "inch", "inches", "reference frame")


def is_composite(file: TiffFile) -> bool:
    """Whether ImageJ takes the file for channels, even if they are stored as RGB."""
    return (file.imagej_metadata or {}).get("channels", 1) > 1


def channel_names(plane: Plane) -> tuple[str, ...]:
    """Return whatever names the file gives, which may be too few or all alike."""
    if (pixels := _ome_pixels(plane)) is not None:
        return tuple(
            each.get("Name") or each.get("Fluor", "") for each in pixels.findall("{*}Channel")
        )
    labels = (plane.file.imagej_metadata or {}).get("Labels")
    if not isinstance(labels, list):
        return ()
    numbers = [number for number in plane.page_numbers.flat if number < len(labels)]
    names = (labels[number].partition("\n")[0].strip() for number in numbers)
    return tuple(name for name in names if not POSITION.match(name))


def channel_colours(plane: Plane) -> tuple[str, ...]:
    """Return the colour in which each channel was last shown, as far as the file says."""
    if (pixels := _ome_pixels(plane)) is not None:
        codes = (each.get("Color", "") for each in pixels.findall("{*}Channel"))
        return tuple(f"#{int(c) >> 8 & 0xFFFFFF:06x}" for c in codes if c.lstrip("-").isdigit())
    tables = (plane.file.imagej_metadata or {}).get("LUTs")
    tables = tables if isinstance(tables, list) else []
    return tuple("#" + table[:, -1].tobytes().hex() for table in tables)


def pixel_size(plane: Plane) -> PixelSize | None:
    if (pixels := _ome_pixels(plane)) is not None:
        x, y = (float(pixels.get(f"PhysicalSize{axis}", 0)) for axis in "XY")
        return _size(x, y, *(pixels.get(f"PhysicalSize{axis}Unit", "um") for axis in "XY"))
    if facts := plane.file.imagej_metadata:
        tags = plane.file.pages.first.tags
        ratios = (tags.valueof(f"{axis}Resolution", (1, 1)) for axis in "XY")
        x, y = (length / count if count else 0.0 for count, length in ratios)
        unit = str(facts.get("unit", ""))
        return _size(x, y, unit, str(facts.get("yunit", unit)))
    return None


def _size(x: float, y: float, x_unit: str, y_unit: str) -> PixelSize | None:
    unit = _plain_unit(x_unit)
    if unit != _plain_unit(y_unit) or unit.lower() in NOT_CALIBRATED:
        return None
    return calibration(x, y, unit)


def _plain_unit(unit: str) -> str:
    """Undo Java's escapes, and spell micrometres one way."""
    unit = re.sub(r"\\u([0-9A-Fa-f]{4})", lambda match: chr(int(match[1], 16)), unit.strip())
    return "um" if MICROMETRES.fullmatch(unit) else unit


def _ome_pixels(plane: Plane) -> ElementTree.Element | None:
    """Return the element that describes the plane's series."""
    if plane.series.kind != "ome" or not plane.file.ome_metadata:
        return None
    images = ElementTree.fromstring(plane.file.ome_metadata).findall("{*}Image/{*}Pixels")
    return images[plane.series_number] if len(images) == len(plane.file.series) else None
