"""Pixel values as clouds of points: improved mean shift, and entropy from graphs."""

lazy from .binning import Bins, binned, principal_axes
lazy from .entropies import cloud_distance, cloud_graph, graph_entropy, untied
lazy from .gathering import Swarm, gathered, swarm_of
