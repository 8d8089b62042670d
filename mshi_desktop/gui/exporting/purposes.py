"""What exports are for, and what their files are called."""

from typing import NamedTuple


class Purpose(NamedTuple):
    title: str
    exports: tuple[str, ...]


PURPOSES = {
    "figure": Purpose(
        "A figure", ("overlay", "cutout", "histogram", "entropy", "playback", "report")
    ),
    "fiji": Purpose("Fiji", ("rois", "labels", "mask", "step")),
    "qupath": Purpose("QuPath", ("qupath", "labels")),
    "map": Purpose("A map", ("map", "centroids", "labels")),
    "training": Purpose("Training", ("coco", "coco-polygons", "yolo", "labels", "mask")),
    "spreadsheet": Purpose("A spreadsheet", ("csv", "curve", "graph", "report")),
}

KINDS = {".tif": "TIFF", ".webp": "WebP", ".geojson": "GeoJSON", ".graphml": "GraphML"}
SECOND_SPELLINGS = {".tiff": ".tif", ".json": ".geojson"}


def kinds_of(endings: tuple[str, ...]) -> dict[str, str]:
    """Return each ending that is worth offering, and its format's name."""
    own = (ending for ending in endings if SECOND_SPELLINGS.get(ending) not in endings)
    return {ending: KINDS.get(ending, ending[1:].upper()) for ending in own}
