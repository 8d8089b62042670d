"""The fitted weights. tests/benchmarks/fit_selection.py writes them; docs/selecting.md explains.

The last two tables have a column for each `Kind` of question: first click, add, remove and frame.
"""

# The log-odds that an object's outline runs along an edge.
EDGES = {
    "bias": (-0.39,),
    "height": (2.37,),
    "regions_left": (-0.25,),
    "alike": (-2.23,),
}

# The log-odds that a piece should change sides.
PIECES = {
    "bias": (3.84, 3.97, 4.42, 1.85),
    "walk_to_hint": (1.21, 0.44, 0.22, 1.09),
    "walk_to_allies": (0.0, 0.48, -0.23, 0.0),
    "walk_to_opponents": (-0.2, -0.51, -1.48, 0.0),
    "walk_lost": (-0.83, -1.47, 0.52, -0.33),
    "unlike_hint": (0.01, 0.2, -0.29, 0.2),
    "colour_of_hint": (0.45, 0.29, 0.35, 0.22),
    "colour_of_side": (0.0, 0.39, -0.18, 0.56),
    "colour_of_border": (0.21, 0.15, 0.43, 0.22),
}

# The score of a proposal.
PROPOSALS = {
    "likelihood": (0.43, 0.81, 0.93, 0.95),
    "agreement": (0.52, 0.39, 1.5, 1.21),
    "outline_strength": (0.47, 0.29, -0.04, 0.39),
    "outline_weakness": (-0.18, -0.22, -0.43, -0.12),
    "outline_contrast": (0.19, -0.05, -0.27, -0.15),
    "outline_on_border": (0.16, -0.02, 1.07, 0.02),
    "surrounding": (1.19, 0.16, 0.76, 1.22),
    "outline_healed": (0.0, 2.82, 2.37, 0.0),
    "raggedness": (0.95, 1.27, 0.83, 0.21),
    "inner_edges": (0.61, 0.61, -0.32, 0.11),
    "size": (0.28, 0.49, 0.41, 0.72),
    "roundness": (0.09, -0.26, 0.16, -0.04),
    "spread": (1.77, 1.35, 1.23, 0.47),
    "hint_depth": (1.67, 2.11, 2.24, 0.0),
    "hint_off_centre": (-0.74, -0.07, -0.36, -0.69),
    "fills_frame": (0.0, 0.0, 0.0, 2.13),
    "like_neighbours": (-1.6, -1.12, -0.66, -1.37),
    "like_rest": (-0.63, -0.97, -0.51, -0.31),
    "like_side": (0.0, 1.67, 2.03, 0.0),
    "flatness": (1.63, -0.17, 0.53, 0.55),
    "small_likelihood": (-0.55, -0.72, -0.63, -0.61),
    "small_outline_contrast": (0.85, -0.02, 0.07, 0.88),
    "small_raggedness": (-2.3, -0.86, -0.23, -0.95),
    "small_roundness": (1.16, 0.45, 0.24, 0.47),
    "small_spread": (-1.12, -0.24, -0.45, -0.34),
    "small_hint_depth": (1.48, -0.22, -1.26, 1.25),
    "border_outline_strength": (-0.61, -0.23, 0.81, 0.08),
    "border_inner_edges": (-0.96, -1.04, 0.55, -0.38),
    "border_spread": (0.92, -0.71, -0.53, -0.07),
    "border_hint_depth": (-0.46, 1.11, -0.34, -0.41),
    "border_hint_off_centre": (1.41, -0.16, 0.38, 0.6),
}
