"""The fitted weights. tests/benchmarks/fit_selection.py writes them; docs/selecting.md explains.

The last two tables have a column for each `Kind` of question: first click, add, remove and frame.
"""

# The log-odds that an object's outline runs along an edge.
EDGES = {
    "bias": (-0.43,),
    "height": (2.27,),
    "regions_left": (-0.25,),
    "alike": (-2.17,),
}

# The log-odds that a piece should change sides.
PIECES = {
    "bias": (3.68, 3.21, 6.39, 1.82),
    "walk_to_hint": (1.19, 0.45, 0.27, 1.06),
    "walk_to_allies": (0.0, 0.38, -0.13, 0.0),
    "walk_to_opponents": (0.06, -0.4, -1.66, 0.0),
    "walk_lost": (-0.83, -1.29, 0.21, -0.33),
    "unlike_hint": (-0.11, 0.17, -0.18, 0.17),
    "colour_of_hint": (0.41, 0.37, 0.25, 0.22),
    "colour_of_side": (0.0, 0.38, 0.09, 0.56),
    "colour_of_border": (0.15, 0.07, 0.27, 0.15),
}

# The score of a proposal.
PROPOSALS = {
    "likelihood": (0.41, 0.66, 0.9, 1.14),
    "agreement": (0.23, 0.19, 1.45, 1.39),
    "outline_strength": (0.42, 0.14, -0.38, 0.16),
    "outline_weakness": (-0.22, -0.4, -0.59, -0.21),
    "outline_contrast": (0.56, -0.06, 0.17, -0.25),
    "outline_on_border": (0.33, 0.11, 0.71, 0.03),
    "surrounding": (1.15, 0.04, 0.94, 1.22),
    "outline_healed": (0.0, 3.25, 2.81, 0.0),
    "raggedness": (0.73, 0.32, 0.55, 0.02),
    "inner_edges": (0.6, 0.34, -0.27, 0.11),
    "size": (0.36, 0.47, 0.63, 1.09),
    "roundness": (-0.02, -0.72, 0.27, -0.12),
    "spread": (1.64, 1.69, 1.78, 0.6),
    "hint_depth": (1.39, 1.92, 2.4, -0.04),
    "hint_off_centre": (-0.92, -0.07, -0.29, -0.55),
    "fills_frame": (0.0, 0.0, 0.0, 2.34),
    "like_neighbours": (-1.57, -1.0, -0.06, -1.46),
    "like_rest": (-0.81, -1.0, -1.79, 0.1),
    "like_side": (0.0, 2.37, 1.62, 0.0),
    "flatness": (1.69, -0.4, 0.77, 0.77),
    "small_likelihood": (-0.52, -0.53, -0.64, -0.49),
    "small_outline_contrast": (0.31, -0.15, -0.08, 0.76),
    "small_raggedness": (-2.45, -0.28, 0.03, -1.02),
    "small_roundness": (1.18, 0.85, 0.15, 0.37),
    "small_spread": (-1.48, -0.64, -0.68, -0.49),
    "small_hint_depth": (1.67, 0.57, -0.62, 0.87),
    "border_outline_strength": (-0.66, -0.11, 0.76, 0.08),
    "border_inner_edges": (-1.0, -0.51, -0.18, -0.38),
    "border_spread": (0.96, -0.22, -0.31, 0.0),
    "border_hint_depth": (-0.32, 1.47, -0.91, -0.26),
    "border_hint_off_centre": (1.02, 0.68, 0.15, 0.38),
}
