"""Recipes for the usual kinds of image, and a first guess among them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mshi_desktop.core.image import Image


@dataclass(frozen=True)
class Preset:
    """Settings that differ from the defaults, under a name."""

    title: str
    help: str
    settings: Mapping[str, Any]


PRESETS = {
    "photograph": Preset("Photograph", "The defaults: regions as people see them.", {}),
    "fluorescence": Preset(
        "Fluorescence",
        "Small bright objects on a dark ground, in stored values.",
        {"colour_space": "stored", "spatial_radius": 4, "find_polarity": "bright"},
    ),
    "histology": Preset(
        "Histology",
        "Stained tissue: finer regions, and dark objects on a bright ground.",
        {"spatial_radius": 4, "detail": 0.65, "find_polarity": "dark"},
    ),
    "satellite": Preset(
        "Satellite bands",
        "Every band counts alike, whatever its unit.",
        {"colour_space": "stored", "balance_channels": True, "spatial_radius": 4, "detail": 0.65},
    ),
    "published": Preset(
        "As published",
        "The published algorithm untouched: stored values, and every flat zone a region.",
        {"colour_space": "stored", "min_size": 1, "detail": 1},
    ),
}


def guess_preset(image: Image) -> str:
    """Return the preset that the file's own facts point to. Its depth is no evidence."""
    microscopic = image.pixel_size is not None and image.pixel_size.unit in ("um", "nm")
    if image.georeference:
        return "satellite"
    if image.kind == "colour":
        return "histology" if microscopic else "photograph"
    return "fluorescence" if microscopic or image.kind == "channels" else "photograph"
