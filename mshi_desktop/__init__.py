"""Segment images by iterated mean shift.

Its names load on first use, so importing the package costs neither numba nor Qt.
"""

lazy from .algorithms import (
    entropy,
    mean_shift_filter,
    natural_entropy_distance,
    region_graph,
    ring_add,
    ring_subtract,
    strongly_equivalent,
    weakly_equivalent,
)
lazy from .algorithms.clouds import cloud_distance, graph_entropy
lazy from .algorithms.sorting import otsu_thresholds
lazy from .api.exporting import export
lazy from .api.recipes import run_recipe
lazy from .api.research import compress, propose_regions
lazy from .api.segmenting import find_objects, segment
lazy from .api.sources import read_image
lazy from .batch.starting import export_data_set, run_batch
lazy from .core.image import Image
lazy from .errors import MshiError
lazy from .files.importing import read_labels

__all__ = [
    "Image",
    "MshiError",
    "cloud_distance",
    "compress",
    "entropy",
    "export",
    "export_data_set",
    "find_objects",
    "graph_entropy",
    "mean_shift_filter",
    "natural_entropy_distance",
    "otsu_thresholds",
    "propose_regions",
    "read_image",
    "read_labels",
    "region_graph",
    "ring_add",
    "ring_subtract",
    "run_batch",
    "run_recipe",
    "segment",
    "strongly_equivalent",
    "weakly_equivalent",
]
