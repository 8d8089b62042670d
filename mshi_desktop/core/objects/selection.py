"""Select an object with clicks, strokes and frames. docs/selecting.md explains how."""

from collections.abc import Sequence

from mshi_desktop import algorithms
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.objects.selection_draft import Draft
from mshi_desktop.core.objects.selection_hints import (
    Click,
    Frame,
    Hint,
    Resize,
    Stroke,
    checked_clicks,
)
from mshi_desktop.core.regions.regions import Regions

__all__ = ["Click", "Frame", "Hint", "Resize", "Selector", "Stroke", "checked_clicks"]

REMEMBERED = 6  # Drafts, each with its mask: enough for a hover and a few undos.


class Selector:
    """Turns hints into pixels, for one result. Threads may share it."""

    def __init__(self, regions: Regions) -> None:
        tree, levels = regions.hierarchy, regions.working.levels
        pieces = algorithms.measure_pieces(
            tree.base, levels, tree.edges, tree.lengths, tree.parents, tree.heights
        )
        self._blank = Draft(algorithms.Chooser(pieces), levels)
        self._trail: list[tuple[tuple[Hint, ...], Draft]] = []

    def select(self, hints: Sequence[Hint]) -> Patch:
        """Return the pixels that the hints ask for. Each corrects the answer to those before it.

        Points that are not valid, or lie outside the image, are ignored.
        """
        hints = tuple(hints)
        # The trail is replaced, never changed, so it needs no lock.
        trail = [(done, draft) for done, draft in self._trail if hints[: len(done)] == done]
        done, draft = trail[-1] if trail else ((), self._blank)
        for index in range(len(done), len(hints)):
            draft = draft.after(hints[index])
            trail = [*trail, (hints[: index + 1], draft)][-REMEMBERED:]
        self._trail = trail
        return draft.patch
