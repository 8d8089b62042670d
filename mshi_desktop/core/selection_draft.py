"""A selection in the making, and how each hint changes it."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Levels
from mshi_desktop.core.patch import NOTHING, Box, Patch
from mshi_desktop.core.selection_hints import Frame, Hint, Resize, Stroke

if TYPE_CHECKING:
    from mshi_desktop.algorithms import Chooser, Pieces

FRAME_SAMPLES = 10_000
LEAST_FILLING = 0.03  # Pieces within a frame that fill less of it are not what it was drawn for.


@dataclass(frozen=True, eq=False)
class Draft:
    """Points are (n, 2) rows and columns, and bounds are top, left, bottom and right."""

    chooser: "Chooser"
    levels: Levels
    patch: Patch = NOTHING
    marks: Array = field(default_factory=lambda: np.zeros((0, 3), np.intp))
    """Row, column and side of each pixel that was clicked or stroked."""
    cores: tuple[Array, ...] = ()
    """Points of what each frame took, innermost first. The first that is left acts as a click."""
    fence: Array | None = None
    """The bounds of the frames, until an object click falls outside them."""
    resized: "tuple[int, Draft] | None" = None
    """The direction and the draft before it, if the last hint was a Resize."""

    def after(self, hint: Hint) -> "Draft":
        """Return the draft that one more hint makes of this one."""
        if isinstance(hint, Resize):
            if self.resized and self.resized[0] == -hint.direction:
                return self.resized[1]
            patch = self.patch and (self._grown() if hint.direction > 0 else self._shrunk())
            return replace(self, patch=patch, resized=(hint.direction, self))
        draft = replace(self, resized=None)
        if isinstance(hint, Frame):
            return draft._framed(hint)
        if isinstance(hint, Stroke):
            return draft._marked(np.array(hint.points, np.intp).reshape(-1, 2), hint.on_object)
        return draft._marked(np.array([hint[:2]], np.intp), hint[2])

    def _marked(self, points: Array, on_object: bool) -> "Draft":
        labels = self._pieces.labels
        points = points[_within(points, np.array([0, 0, *labels.shape]))]
        points = points[labels[*points.T] > 0]
        flat = [labels.shape[1], 1]
        earlier = self.marks[~np.isin(self.marks[:, :2] @ flat, points @ flat)]
        marks = np.vstack([earlier, np.insert(points, 2, on_object, axis=1)])
        escaped = on_object and self.fence is not None and not _within(points, self.fence).all()
        draft = replace(self, marks=marks, fence=None if escaped else self.fence)

        wrong = points[_held(self.patch, points) != on_object]
        if not len(wrong):
            return draft
        change = draft._change(wrong, on_object)
        patch = self.patch | change if on_object else _without(self.patch, change)
        return replace(draft, patch=draft._anchored(patch))

    def _change(self, wrong: Array, on_object: bool) -> Patch:
        """Return the pixels that change sides along with some points."""
        pieces = self._pieces
        allied, opposed = self._pieces_marked(on_object), self._pieces_marked(not on_object)
        contested = np.flatnonzero(pieces.at(wrong) & opposed)
        changes = [self._share_of(piece, on_object) for piece in contested]
        plain = wrong[~opposed[pieces.labels[*wrong.T]]]
        if len(plain):
            barred = opposed | ~self._fenced_in() if on_object else opposed
            question = algorithms.click_question(
                pieces, self._chosen(), plain, on_object, allied, barred
            )
            changes.append(self._painted(self.chooser.answer(question), self.fence))
        return Patch.union(changes)

    def _share_of(self, piece: int, on_object: bool) -> Patch:
        """Return one side's pixels of a piece that is marked as both object and background."""
        labels = self._pieces.labels
        bounds = _clipped(self._pieces.boxes[piece], self.fence if on_object else None)
        own = (labels[*self.marks[:, :2].T] == piece) & _within(self.marks[:, :2], bounds)
        points, sides = self.marks[own, :2] - bounds[:2], self.marks[own, 2] == on_object
        inside = labels[_box(bounds)] == piece
        share = algorithms.divide_pixels(self.levels[_box(bounds)], inside, points, sides)
        return Patch.of(share & inside, *bounds[:2])

    def _framed(self, frame: Frame) -> "Draft":
        pieces = self._pieces
        corners = np.array([frame.top, frame.left, frame.bottom, frame.right])
        bounds = _clipped(corners, np.array([0, 0, *pieces.labels.shape]))
        points, shares = self._sample(bounds)
        shares[self._pieces_marked(False)] = 0
        if not shares.any():
            return self
        size = np.prod(bounds[2:] - bounds[:2]) / pieces.unit**2
        free = 2 * shares * size > pieces.areas
        if shares[free].sum() < LEAST_FILLING:
            free[shares.argmax()] = True
        order = self.chooser.innermost(free)
        taken = self.chooser.answer(algorithms.frame_question(pieces, bounds, order[0], free))

        fence = _around(np.array([bounds, _bounds(self.patch)])) if self.patch else bounds
        if self.fence is not None:
            fence = _around(np.array([fence, self.fence]))
        draft = replace(self, cores=(*self.cores, points[order[taken[order]]]), fence=fence)
        return replace(draft, patch=draft._anchored(self.patch | self._painted(taken, bounds)))

    def _sample(self, bounds: Array) -> tuple[Array, Array]:
        """Return each piece's most central point within some bounds, and its share of them."""
        pieces, sides = self._pieces, (bounds[2:] - bounds[:2]).clip(0)
        stride = math.ceil(math.sqrt(sides.prod() / FRAME_SAMPLES)) or 1
        rows, columns = _box(bounds)
        grid = (
            np.mgrid[
                rows.start : rows.start + sides[0] : stride,
                columns.start : columns.start + sides[1] : stride,
            ]
            .reshape(2, -1)
            .T
        )
        grid = grid[np.argsort(((2 * grid - bounds[:2] - bounds[2:]) ** 2).sum(axis=1))]
        labels, firsts, counts = np.unique(pieces.labels[*grid.T], True, return_counts=True)
        points, shares = np.zeros((pieces.size, 2), np.intp), np.zeros(pieces.size)
        points[labels], shares[labels] = grid[firsts], counts / len(grid)
        shares[0] = 0
        return points, shares

    def _grown(self) -> Patch:
        allowed = ~self._pieces_marked(False)
        chosen = self._chosen() | self._pieces.at(self._anchors(self.patch))
        grown = self.chooser.grown(chosen, allowed & self._fenced_in())
        return self._anchored(self.patch | self._painted(grown & allowed, self.fence))

    def _shrunk(self) -> Patch:
        kept = self.chooser.shrunk(self._chosen(), self._pieces.at(self._anchors(self.patch)))
        return self._anchored(self.patch & self._painted(kept, _bounds(self.patch)))

    @property
    def _pieces(self) -> "Pieces":
        return self.chooser.pieces

    def _chosen(self) -> Array:
        """Return which pieces are selected. One that is so only in part goes by its spot."""
        return _held(self.patch, self._pieces.spots) & (self._pieces.areas > 0)

    def _pieces_marked(self, on_object: bool) -> Array:
        return self._pieces.at(self.marks[self.marks[:, 2] == on_object])

    def _fenced_in(self) -> Array:
        spots = self._pieces.spots
        return np.ones(len(spots), bool) if self.fence is None else _within(spots, self.fence)

    def _painted(self, chosen: Array, limits: Array | None) -> Patch:
        """Return the pixels of some pieces, within any limits."""
        if not chosen.any():
            return NOTHING
        bounds = _clipped(_around(self._pieces.boxes[chosen]), limits)
        mask = algorithms.paint_pieces(self._pieces.labels, _box(bounds), chosen)
        return Patch.of(mask, *bounds[:2])

    def _anchors(self, patch: Patch) -> Array:
        """Return the points of a patch that the user has asked for."""
        cores = [core[_held(patch, core)][:1] for core in self.cores]
        return np.vstack([self.marks[self.marks[:, 2] == 1, :2], *cores])

    def _anchored(self, patch: Patch) -> Patch:
        """Return the parts of a patch that hold an anchor."""
        if not patch:
            return patch
        mask = patch.mask.copy()
        algorithms.drop_strays(mask, self._anchors(patch) - (patch.top, patch.left))
        return Patch.of(mask, patch.top, patch.left)


def _without(patch: Patch, other: Patch) -> Patch:
    return patch - other


def _held(patch: Patch, points: Array) -> Array:
    held = _within(points, _bounds(patch))
    held[held] = patch.mask[*(points[held] - (patch.top, patch.left)).T]
    return held


def _within(points: Array, bounds: Array) -> Array:
    return ((bounds[:2] <= points) & (points < bounds[2:])).all(axis=1)


def _around(bounds: Array) -> Array:
    return np.r_[bounds[:, :2].min(axis=0), bounds[:, 2:].max(axis=0)]


def _clipped(bounds: Array, limits: Array | None) -> Array:
    return bounds if limits is None else bounds.clip(np.tile(limits[:2], 2), np.tile(limits[2:], 2))


def _bounds(patch: Patch) -> Array:
    rows, columns = patch.box
    return np.array([rows.start, columns.start, rows.stop, columns.stop])


def _box(bounds: Array) -> Box:
    top, left, bottom, right = bounds.tolist()
    return slice(top, bottom), slice(left, right)
