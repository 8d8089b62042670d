"""A TIFF's place on the map, and what GDAL adds: band names, nodata and masks."""

import math
from html import unescape
from typing import Any
from xml.etree import ElementTree

from tifffile import DATATYPE, TiffPage, TiffTag

from mshi_desktop.arrays import Array, Mask
from mshi_desktop.core.image import Georeference, PixelSize, has_data
from mshi_desktop.files.reading.decoded import calibration
from mshi_desktop.files.reading.parts import MATRIX, SCALE, TIE_POINTS

PLACING_TAGS = (SCALE, TIE_POINTS, MATRIX, 34735, 34736, 34737)
GDAL_METADATA, GDAL_NODATA = 42112, 42113

PROJECTED, GEOGRAPHIC = 1, 2
PIXEL_IS_POINT = 2
USER_DEFINED = 32767
METRE, DEGREE = 9001, 9102
UNITS = {METRE: "m", 9002: "ft", 9003: "US survey ft", 9036: "km", DEGREE: "degree", 9122: "degree"}


def georeference(page: TiffPage) -> Georeference | None:
    if TIE_POINTS not in page.tags and MATRIX not in page.tags:
        return None
    keys = _keys(page)
    geographic = keys.get("GTModelTypeGeoKey") == GEOGRAPHIC
    code = int(keys.get("GeographicTypeGeoKey" if geographic else "ProjectedCSTypeGeoKey", 0))
    tags = (page.tags[code] for code in PLACING_TAGS if code in page.tags)
    return Georeference(
        _transform(page),
        code if 0 < code < USER_DEFINED else None,
        tuple(map(_plain, tags)),
    )


def _plain(tag: TiffTag) -> tuple[int, int, int, Any]:
    """tifffile gives bytes for a text that it cannot decode, which no project could hold."""
    if isinstance(tag.value, bytes):
        return tag.code, int(DATATYPE.ASCII), tag.count, tag.value.decode("latin-1").rstrip("\0")
    return tag.code, int(tag.dtype), tag.count, tag.value


def pixel_size(page: TiffPage) -> PixelSize | None:
    keys = _keys(page)
    model, unit = keys.get("GTModelTypeGeoKey"), None
    if model == GEOGRAPHIC:
        unit = UNITS.get(keys.get("GeogAngularUnitsGeoKey", DEGREE))
    elif model == PROJECTED or "ProjectedCSTypeGeoKey" in keys:
        unit = UNITS.get(keys.get("ProjLinearUnitsGeoKey", METRE))
    if not unit or not (transform := _transform(page)):
        return None
    a, b, _, d, e, _ = transform
    width, side = math.hypot(a, d), math.hypot(b, e)
    # The height of a sheared pixel is less than its side, and only that gives its area.
    upright = abs(a * e - b * d) / (width * side or 1)
    return calibration(width, side * upright, unit)


def band_names(page: TiffPage, count: int) -> tuple[str, ...]:
    """Return each band's description, or else its colour, or else nothing."""
    root = ElementTree.fromstring(page.tags.valueof(GDAL_METADATA) or "<none/>")
    texts = {(item.get("role"), item.get("sample")): item.text or "" for item in root}
    return tuple(
        unescape(texts.get(("description", band), ""))  # GDAL escapes its texts twice.
        or texts.get(("colorinterp", band), "").lower()
        for band in map(str, range(count))
    )


def has_nodata(page: TiffPage) -> bool:
    return not math.isnan(_nodata(page))


def with_data(samples: Array, page: TiffPage, is_colour: bool) -> Mask | None:
    """Return where the samples are not the file's nodata value, if it has one."""
    return has_data(samples, _nodata(page), is_colour) if has_nodata(page) else None


def mask_page(page: TiffPage) -> TiffPage | None:
    """Return the mask that follows a page, which stands in for nodata in lossy files."""
    pages, following = page.parent.pages, page.index + 1
    if not page.is_geotiff or following >= len(pages):
        return None
    other = pages.get(following).aspage()
    return other if other.is_mask and other.shape == (page.imagelength, page.imagewidth) else None


def _nodata(page: TiffPage) -> float:
    # tifffile's own `nodata` is 0 where there is none, or none that the samples' type can hold.
    return float(page.tags.valueof(GDAL_NODATA, "").replace(",", ".").strip() or "nan")


def _keys(page: TiffPage) -> dict[str, Any]:
    return page.geotiff_tags or {}


def _transform(page: TiffPage) -> tuple[float, ...] | None:
    tags = page.tags
    if SCALE in tags and TIE_POINTS in tags:
        column, row, _, x, y = tags[TIE_POINTS].value[:5]
        width, height = tags[SCALE].value[:2]
        a, b, c, d, e, f = width, 0.0, x - column * width, 0.0, -height, y + row * height
    elif MATRIX in tags:
        a, b, _, c, d, e, _, f = tags[MATRIX].value[:8]
    else:
        return None
    if _keys(page).get("GTRasterTypeGeoKey") == PIXEL_IS_POINT:  # The file places pixels' centres.
        c, f = c - (a + b) / 2, f - (d + e) / 2
    return (a, b, c, d, e, f) if math.isfinite(a + b + c + d + e + f) else None
