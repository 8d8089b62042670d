"""A saved view, as the values that drawing takes."""

from dataclasses import replace

from mshi_desktop.drawing.tones import Tones
from mshi_desktop.files.projects.document import SavedView


def saved_tones(tones: Tones, saved: SavedView) -> Tones:
    """Return an image's tones with whatever of the saved contrast and colours fits them."""
    ranges = saved.ranges or ()
    if len(ranges) == len(tones.ranges) and all(low < high for low, high in ranges):
        tones = replace(tones, ranges=ranges)
    if saved.colours and len(saved.colours) == len(tones.colours):
        tones = replace(tones, colours=saved.colours, hidden=frozenset(saved.hidden or ()))
    return tones
