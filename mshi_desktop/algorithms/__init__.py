"""Arrays in, arrays out.

Other layers call `algorithms.name(...)`, so numba loads at the first call, on the thread that
does the work, and never while the window or the command's help is starting.
"""

lazy from .decline import merge_entropies, subtree_sums, with_descendants
lazy from .histograms import (
    change_counts,
    difference_counts,
    entropy,
    entropy_of_counts,
    level_counts,
)
lazy from .jit import watch_compiling
lazy from .lab import lab_to_srgb, srgb_to_lab
lazy from .local_entropy import local_entropies
lazy from .losses import Tally
lazy from .masks import (
    cut_apart,
    deepest_pixel,
    label_boxes,
    polygon_mask,
    separate_parts,
    smoothed,
    smoothing_reach,
    stroke_mask,
    without_holes,
)
lazy from .mean_shift.filtering import filter_levels, mean_shift_filter
lazy from .mean_shift.tracing import mean_shift_path
lazy from .mean_shift.trail import Trail
lazy from .measuring import level_sums, measure_shapes, measure_values
lazy from .objects.search import renumbered, separate_objects
lazy from .objects.survey import best_prospect
lazy from .painting import look_up, paint_fills, paint_outlines, paint_strokes
lazy from .parallel import bands, copied, held, part, spread, stoppable
lazy from .regions.graph import RegionGraph, region_graph
lazy from .regions.tree import cut_tree, merge_tree
lazy from .ring import (
    fold_absolute,
    fold_ring,
    natural_entropy_distance,
    ring_add,
    ring_subtract,
    strongly_equivalent,
    weakly_equivalent,
)
lazy from .selection.chooser import Chooser
lazy from .selection.notches import grown, shrunk
lazy from .selection.pieces import Pieces, measure_pieces
lazy from .selection.pixels import divide_pixels, paint_pieces, without_strays
lazy from .selection.question import click_question, frame_question, framed_pieces
lazy from .topology import (
    containers,
    inner_points,
    neighbour_lists,
    outer_labels,
    unlike_neighbours,
)
lazy from .zones import flat_zones
