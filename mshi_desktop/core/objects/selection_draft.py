"""A selection in the making, and how each hint changes it.

Points are (n, 2) rows and columns, and bounds are arrays of top, left, bottom and right.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.algorithms.selection.bounds import around, clipped, slices, within
from mshi_desktop.arrays import Array, Levels
from mshi_desktop.core.objects.patch import NOTHING, Patch
from mshi_desktop.core.objects.selection_hints import Frame, Hint, Resize, Stroke

HUGGING = 0.08  # How near the outline a touch-up is, against the root of the selected area.

type Chooser = algorithms.Chooser  # Without the alias, the dataclass would load numba.


@dataclass(frozen=True, eq=False)
class Draft:
    """Every mark is on its side of the patch, and every part of the patch holds an anchor."""

    chooser: Chooser
    levels: Levels
    patch: Patch = NOTHING
    marks: Array = field(default_factory=lambda: np.zeros((0, 3), np.intp))
    """Row, column and side of each pixel that was clicked or stroked."""
    cores: tuple[Array, ...] = ()
    """Points of what each frame took, innermost first. The first that is left is an anchor."""
    fence: Array | None = None
    """The bounds of the frames, until an object mark falls outside them."""
    resized: tuple[int, Draft] | None = None
    """The direction and the draft before it, if the last hint was a Resize."""

    def after(self, hint: Hint) -> Draft:
        """Return the draft that one more hint makes of this one."""
        if isinstance(hint, Resize):
            return self._resized(hint.direction)
        draft = replace(self, resized=None)
        if isinstance(hint, Frame):
            return draft._framed(np.array([hint.top, hint.left, hint.bottom, hint.right], np.intp))
        if isinstance(hint, Stroke):
            return draft._marked(np.array(hint.points, np.intp).reshape(-1, 2), hint.on_object)
        return draft._marked(np.array([hint[:2]], np.intp), hint[2])

    def _marked(self, points: Array, on_object: bool) -> Draft:
        labels = self._pieces.labels
        points = points[within(points, self._whole)]
        points = points[labels[*points.T] > 0]
        flat = [labels.shape[1], 1]
        earlier = self.marks[~np.isin(self.marks[:, :2] @ flat, points @ flat)]
        marks = np.vstack([earlier, np.insert(points, 2, on_object, axis=1)])
        escaped = on_object and not within(points, self._limits).all()
        draft = replace(self, marks=marks, fence=None if escaped else self.fence)

        wrong = points[_held(self.patch, points) != on_object]
        if not len(wrong):
            return draft
        change = draft._change(wrong, on_object)
        if on_object and len(wrong) == 1 and 2 * change.area > self.patch.area > 0:
            change = self._touch_up(wrong[0], change)
        return draft._holding(self.patch | change if on_object else self.patch - change)

    def _change(self, wrong: Array, on_object: bool) -> Patch:
        """Return the pixels that change sides along with some points."""
        pieces = self._pieces
        allied, opposed = self._pieces_marked(on_object), self._pieces_marked(not on_object)
        contested = np.flatnonzero(pieces.at(wrong) & opposed).tolist()
        changes = [self._share_of(piece, on_object) for piece in contested]
        plain = wrong[~opposed[pieces.labels[*wrong.T]]]
        if len(plain):
            barred = opposed | ~self._fenced_in if on_object else opposed
            question = algorithms.click_question(
                pieces, self._chosen, plain, on_object, allied, barred
            )
            changes.append(self._painted(self.chooser.answer(question), self._limits))
        return Patch.union(changes)

    def _share_of(self, piece: int, on_object: bool) -> Patch:
        """Return one side's pixels of a piece that is marked as both object and background."""
        labels, bounds = self._pieces.labels, self._pieces.boxes[piece]
        own = self.marks[labels[*self.marks[:, :2].T] == piece]
        inside = labels[slices(bounds)] == piece
        inside &= algorithms.divide_pixels(
            self.levels[slices(bounds)], inside, own[:, :2] - bounds[:2], own[:, 2] == on_object
        )
        kept = clipped(bounds, self._limits)
        return Patch.of(inside[slices(kept - np.tile(bounds[:2], 2))], *kept[:2])

    def _touch_up(self, point: Array, change: Patch) -> Patch:
        """Return only the near part of a large addition, if its click hugs the outline.

        Such a click is meant to move the outline a little, not to take all that lies beyond it.
        """
        reach = max(2, round(HUGGING * self.patch.area**0.5))
        near = np.argwhere(self.patch.within(slices(np.r_[point - reach, point + reach + 1])))
        gap = np.linalg.norm(near - reach, axis=1).min(initial=np.inf)
        if gap > reach:
            return change
        radius = round(2 * gap)
        disc = np.hypot(*np.ogrid[-radius : radius + 1, -radius : radius + 1]) <= radius
        return change & Patch.of(disc, *(point - radius))

    def _framed(self, corners: Array) -> Draft:
        frame = clipped(corners, self._whole)
        if (frame[2:] <= frame[:2]).any():
            return self
        free, points = algorithms.framed_pieces(self._pieces, frame, self._pieces_marked(False))
        if not free.any():
            return self
        order = self.chooser.innermost(free)
        taken = self.chooser.answer(algorithms.frame_question(self._pieces, frame, order[0], free))

        earlier = _bounds(self.patch) if self.fence is None else self.fence
        fence = around(np.array([frame, earlier])) if self.patch else frame
        draft = replace(self, cores=(*self.cores, points[order[taken[order]]]), fence=fence)
        return draft._holding(self.patch | self._painted(taken, frame))

    def _resized(self, direction: int) -> Draft:
        if self.resized and self.resized[0] == -direction:
            return self.resized[1]
        draft = replace(self, resized=(direction, self))
        if not self.patch:
            return draft
        anchored = self._pieces.at(self._anchors(self.patch))
        if direction < 0:
            kept = algorithms.shrunk(self._pieces, self._chosen, anchored)
            return draft._holding(self.patch & self._painted(kept, self._limits))
        allowed = ~self._pieces_marked(False)
        grown = algorithms.grown(self._pieces, self._chosen | anchored, allowed & self._fenced_in)
        return draft._holding(self.patch | self._painted(grown & allowed, self._limits))

    def _holding(self, patch: Patch) -> Draft:
        """Return this draft with the parts of a patch that hold an anchor."""
        if patch:
            corner = patch.top, patch.left
            mask = algorithms.without_strays(patch.mask, self._anchors(patch) - corner)
            patch = patch if mask is patch.mask else Patch.of(mask, *corner)
        return replace(self, patch=patch)

    def _anchors(self, patch: Patch) -> Array:
        """Return the points of a patch that the user has asked for."""
        cores = [core[_held(patch, core)][:1] for core in self.cores]
        return np.vstack([self.marks[self.marks[:, 2] == 1, :2], *cores])

    def _painted(self, chosen: Array, limits: Array) -> Patch:
        """Return the pixels of some pieces, within limits."""
        if not chosen.any():
            return NOTHING
        full = around(self._pieces.boxes[chosen])
        bounds = clipped(full, limits)
        mask = algorithms.paint_pieces(self._pieces.labels, slices(bounds), chosen)
        top, left = bounds[:2].tolist()
        return Patch(top, left, mask) if (bounds == full).all() else Patch.of(mask, top, left)

    def _pieces_marked(self, on_object: bool) -> Array:
        return self._pieces.at(self.marks[self.marks[:, 2] == on_object, :2])

    @property
    def _pieces(self) -> algorithms.Pieces:
        return self.chooser.pieces

    @property
    def _chosen(self) -> Array:
        """Which pieces are selected. One that is so only in part goes by its spot."""
        return _held(self.patch, self._pieces.spots) & (self._pieces.areas > 0)

    @property
    def _whole(self) -> Array:
        return np.array([0, 0, *self.levels.shape[:2]])

    @property
    def _limits(self) -> Array:
        return self._whole if self.fence is None else self.fence

    @property
    def _fenced_in(self) -> Array:
        return within(self._pieces.spots, self._limits)


def _held(patch: Patch, points: Array) -> Array:
    """Return which points are in a patch."""
    held = within(points, _bounds(patch))
    held[held] = patch.mask[*(points[held] - (patch.top, patch.left)).T]
    return held


def _bounds(patch: Patch) -> Array:
    rows, columns = patch.box
    return np.array([rows.start, columns.start, rows.stop, columns.stop])
