"""The fitted weights. tests/benchmarks/fit_selection.py writes them; docs/selecting.md explains.

The last two tables have a column for each `Kind` of question: first click, add, remove and frame.
"""

# The log-odds that an object's outline runs along an edge.
EDGES = {
    "bias": (-0.76,),
    "height": (2.65,),
    "regions_left": (-0.2,),
    "alike": (-2.17,),
}

# The log-odds that a piece should change sides.
PIECES = {
    "bias": (4.32, 3.58, 4.13, 1.73),
    "walk_to_hint": (1.06, 0.48, 0.34, 1.07),
    "walk_to_allies": (0.0, 0.41, -0.34, 0.0),
    "walk_to_opponents": (-0.21, -0.41, -1.42, 0.0),
    "walk_lost": (-1.06, -1.28, 0.67, -0.37),
    "unlike_hint": (-0.1, 0.4, -0.45, 0.28),
    "colour_of_hint": (0.39, 0.33, 0.43, 0.28),
    "colour_of_side": (0.0, 0.47, 0.0, 0.6),
    "colour_of_border": (-0.15, 0.01, 0.24, -0.1),
}

# The score of a proposal.
PROPOSALS = {
    "likelihood": (0.32, 0.86, 0.93, 0.78),
    "agreement": (0.42, -0.1, 1.36, 2.04),
    "outline_strength": (0.15, 0.07, 0.05, 0.28),
    "outline_weakness": (-0.26, -0.36, -0.58, -0.18),
    "outline_contrast": (0.58, 0.29, -0.79, -0.03),
    "outline_on_border": (-2.47, -1.52, 2.91, -1.16),
    "outline_healed": (0.0, 2.52, 2.65, 0.0),
    "raggedness": (1.11, 1.56, 0.07, 0.56),
    "inner_edges": (0.4, 0.32, -0.07, 0.14),
    "size": (0.22, 0.39, 0.42, 0.83),
    "unusual_size": (-0.01, -0.03, -0.05, 0.08),
    "roundness": (0.05, -0.09, -0.12, -0.27),
    "spread": (2.24, 1.14, 1.89, 0.69),
    "hint_depth": (1.95, 2.14, 2.42, -0.01),
    "hint_off_centre": (-0.47, 0.02, -0.06, -0.71),
    "fills_frame": (0.0, 0.0, 0.0, 1.01),
    "variety": (-0.01, 0.27, -0.36, -0.18),
    "like_neighbours": (-1.55, -0.93, 0.4, -1.57),
    "like_rest": (-0.45, -0.84, -0.25, -0.43),
    "like_side": (0.0, 1.41, 2.07, 0.0),
    "small_likelihood": (-0.59, -0.49, -0.74, -1.12),
    "small_outline_contrast": (0.8, -0.66, 0.82, 0.53),
    "small_raggedness": (-3.04, -1.34, 0.3, -1.54),
    "small_roundness": (1.86, 0.29, 0.39, 0.54),
    "small_spread": (-1.44, -0.34, -0.72, -0.27),
    "small_hint_depth": (1.91, -0.24, -0.94, 1.21),
    "small_like_neighbours": (-1.3, -1.05, 0.39, -0.54),
}
