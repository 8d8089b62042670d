"""The image as a random field: percolation, annealing, the belief network and what follows."""

lazy from .annealing import Field, breaking_gap, coldness
lazy from .compression import mean_square_error, rebuilt
lazy from .edges import closed_edges, clusters, critical_margin, evening_weights
lazy from .network import Network, critical_window, swept, trained
lazy from .percolation import Percolation, percolate
lazy from .proposals import proposed
lazy from .strips import valid_box
