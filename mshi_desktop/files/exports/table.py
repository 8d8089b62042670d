"""Every export: its name, its endings, its writer, and what it can be of."""

from dataclasses import replace
from functools import partial

from mshi_desktop.core.result import Result
from mshi_desktop.core.settings import unknown
from mshi_desktop.errors import MshiError
from mshi_desktop.files.exports import charts, images, outlines, picture, report, sheets, training
from mshi_desktop.files.exports.export import Export
from mshi_desktop.files.exports.subject import has_classes
from mshi_desktop.files.figures import ANIMATION_ENDINGS, FIGURE_ENDINGS

TIFF_FIRST, PNG_FIRST = (".tif", ".tiff", ".png"), (".png", ".tif", ".tiff")

_TABLE = (
    Export(
        "overlay",
        "Annotated picture",
        "The image at full resolution, with what you choose drawn on it.",
        (".png", *picture.VECTOR_ENDINGS, ".tif", ".tiff"),
        picture.write_picture,
    ),
    Export(
        "histogram",
        "Histogram",
        "The original's values behind those of the current step, one journal column each.",
        FIGURE_ENDINGS,
        charts.write_histogram,
        ("regions",),
    ),
    Export(
        "entropy",
        "Entropy curve",
        "The decline over the steps and the merges, beside the stopping rule.",
        FIGURE_ENDINGS,
        charts.write_entropy,
        ("regions",),
    ),
    Export(
        "playback",
        "Animation",
        "The whole timeline, with its curve beside it.",
        ANIMATION_ENDINGS,
        charts.write_playback,
        ("regions",),
    ),
    Export(
        "report",
        "Report",
        "One page with the picture, the curves, the table, and all that repeats the run.",
        (".html",),
        report.write_report,
    ),
    Export(
        "labels",
        "Label image",
        "Each pixel holds its number. A TIFF keeps the pixel size and the place on the map.",
        TIFF_FIRST,
        images.write_labels,
    ),
    Export(
        "classes",
        "Class image",
        "Each pixel holds its class, from 1.",
        TIFF_FIRST,
        images.write_labels,
        ("classes",),
    ),
    Export(
        "objects",
        "Objects as labels",
        "Each pixel holds its object's number.",
        TIFF_FIRST,
        images.write_labels,
        ("objects",),
    ),
    Export(
        "mask",
        "Mask",
        "White on the objects, or on every class but the first, and black elsewhere.",
        PNG_FIRST,
        images.write_mask,
        ("objects", "classes"),
    ),
    Export(
        "cutout",
        "Cut-out",
        "What is selected, or else every object, on a transparent ground.",
        PNG_FIRST,
        images.write_cutout,
        ("objects",),
    ),
    Export(
        "step",
        "Current step",
        "The image at the timeline's position, in the file's own type and units.",
        TIFF_FIRST,
        images.write_step,
        ("regions",),
    ),
    Export(
        "csv",
        "Measurements",
        "A row for each, with every measurement, and units in the headings.",
        (".csv",),
        sheets.write_measurements,
        word="measurements",
    ),
    Export(
        "curve",
        "Entropy values",
        "The entropy after each step and after each merge.",
        (".csv",),
        sheets.write_curve,
        ("regions",),
    ),
    Export(
        "graph",
        "Graph",
        "GraphML for Gephi, Cytoscape or networkx: who touches whom, with the measurements.",
        (".graphml",),
        sheets.write_graph,
    ),
    Export(
        "rois",
        "ImageJ ROIs",
        "Drop the zip on Fiji or ImageJ, and the outlines fill its ROI Manager.",
        (".zip",),
        outlines.write_rois,
    ),
    Export(
        "qupath",
        "QuPath objects",
        "Drop the file on the open image in QuPath. Categories and measurements come along.",
        (".geojson", ".json"),
        outlines.write_qupath,
    ),
    Export(
        "map",
        "Map polygons",
        "Outlines and measurements in the image's map coordinates, as a layer for QGIS.",
        (".geojson", ".json"),
        outlines.write_map,
        check=outlines.check_on_map,
    ),
    Export(
        "centroids",
        "Map centroids",
        "A point for each in the image's map coordinates, with its measurements.",
        (".geojson", ".json"),
        outlines.write_centroids,
        check=outlines.check_on_map,
    ),
    Export(
        "coco",
        "COCO run lengths",
        "Exact masks, with an upright copy of the image beside them.",
        (".json",),
        training.write_coco,
        beside=training.picture_beside,
    ),
    Export(
        "coco-polygons",
        "COCO polygons",
        "For trainers that read no run lengths. An upright copy of the image goes beside them.",
        (".json",),
        partial(training.write_coco, polygons=True),
        beside=training.picture_beside,
    ),
    Export(
        "yolo",
        "YOLO",
        "A zip of the polygons, an upright copy of the image, and data.yaml.",
        (".zip",),
        training.write_yolo,
        ("regions", "objects"),
    ),
)
EXPORTS = {export.name: export for export in _TABLE}


def export_named(name: str) -> Export:
    """Return an export by its name, which may choose one of its endings: "overlay.svg"."""
    name, dot, kind = name.partition(".")
    if name not in EXPORTS:
        raise unknown("export", name, EXPORTS)
    export = EXPORTS[name]
    if dot and dot + kind not in export.endings:
        raise MshiError(f"The export {name} must end in {' or '.join(export.endings)}.")
    endings = sorted(export.endings, key=lambda ending: ending != dot + kind)
    return replace(export, endings=tuple(endings))


def usual_exports(result: Result) -> list[Export]:
    """Return what is written unless told."""
    sorted_values = has_classes(result)
    return [EXPORTS[name] for name in ("labels", "overlay", *["classes"] * sorted_values)]
