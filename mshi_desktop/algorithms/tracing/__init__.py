"""Label images as outlines and as run lengths."""

lazy from .rings import Rings, joined, trace_rings, trace_slit_rings
lazy from .runs import run_lengths
