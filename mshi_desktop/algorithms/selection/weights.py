"""The fitted weights. tests/benchmarks/fit_selection.py writes them; docs/selecting.md explains.

The last two tables have a column for each `Kind` of question: first click, add, remove and frame.
"""

# The log-odds that an object's outline runs along an edge.
EDGES = {
    "bias": (-0.5,),
    "height": (2.31,),
    "regions_left": (-0.24,),
    "alike": (-2.11,),
}

# The log-odds that a piece should change sides.
PIECES = {
    "bias": (4.23, 4.18, 5.29, 0.84),
    "walk_to_hint": (1.01, 0.4, 0.25, 0.63),
    "walk_to_allies": (0.0, 0.4, -0.17, 0.0),
    "walk_to_opponents": (-0.39, -0.58, -1.68, -0.04),
    "walk_lost": (-1.1, -1.49, 0.58, 0.25),
    "unlike_hint": (0.23, 0.26, -0.33, 0.37),
    "colour_of_hint": (0.52, 0.36, 0.61, 0.45),
    "colour_of_side": (0.0, 0.38, 0.01, 0.51),
    "colour_of_border": (-0.22, 0.03, 0.3, -0.23),
}

# The score of a proposal.
PROPOSALS = {
    "likelihood": (0.23, 0.12, 0.56, 0.68),
    "agreement": (0.49, 0.92, 2.23, 1.78),
    "pieces": (0.14, -0.33, -0.1, 0.02),
    "outline_strength": (0.05, 0.23, -0.43, 0.19),
    "outline_weakness": (-0.32, -0.64, -0.69, -0.03),
    "outline_leak": (0.06, 0.3, -0.18, -0.25),
    "outline_contrast": (0.7, -0.33, 0.41, 0.53),
    "outline_on_border": (-2.82, -2.6, 2.18, -2.02),
    "outline_healed": (0.0, 3.23, 1.79, 0.0),
    "inner_edges": (0.28, 0.15, 0.12, 0.15),
    "size": (0.76, 0.44, 0.06, 1.35),
    "unusual_size": (-0.23, -0.14, -0.16, -0.2),
    "small_and_round": (2.33, 0.83, 0.11, 1.49),
    "spread": (1.77, 1.46, 1.71, 0.36),
    "hint_depth": (2.1, 2.27, 2.0, 0.01),
    "hint_off_centre": (-0.74, -0.26, -0.33, -1.39),
    "fills_frame": (0.0, 0.0, 0.0, 1.34),
    "variety": (0.31, 0.37, -0.16, -0.15),
    "like_neighbours": (-2.38, -1.55, 0.29, -1.68),
    "like_rest": (-1.12, -1.21, -1.1, -0.31),
    "like_side": (0.0, 1.51, 1.12, 0.0),
}
