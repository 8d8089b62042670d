"""The Select tool: clicks, strokes and frames that make a selection, or correct an object."""

import weakref
from dataclasses import replace
from typing import Literal

from mshi_desktop.core.editing.work import SELECTION, Clicks, Work
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.objects.selection import Frame, Hint, Resize, Selector, Stroke
from mshi_desktop.errors import MshiError

Mode = Literal["plain", "add", "subtract"]

MOST_IDLE_NOTCHES = 20  # How many notches may change nothing before there is taken to be no more.


def pick(work: Work, row: int, column: int, mode: Mode) -> Work:
    """Pick the object at a pixel, or add it to the picked ones, or take it from them."""
    if work.plane.selection:
        return work
    under = work.plane.object_at(row, column)
    clicked, picked = {under.number} if under else set(), set(work.picked)
    return work.picking(
        {"plain": clicked, "add": picked | clicked, "subtract": picked - clicked}[mode]
    )


def click(work: Work, selector: Selector, hint: Hint, mode: Mode, taking: bool = False) -> Work:
    """Apply a hint to what it is aimed at.

    That is the selection, while there is one. Otherwise a click on an object picks it, a hint that
    subtracts cuts from it, one that adds extends the picked object, and others start a selection.
    """
    target, start = SELECTION, _start(hint)
    if not work.plane.selection:
        under = work.plane.object_at(*start) if start else None
        if isinstance(hint, Resize):
            if len(work.picked) != 1:
                raise MshiError("Select something, or pick one object, to grow or shrink it.")
            target = work.picked[0]
        elif under and isinstance(hint, tuple) and (mode != "subtract" or len(work.picked) > 1):
            return pick(work, *hint[:2], mode)
        elif under:
            target = under.number
        elif mode != "plain" and len(work.picked) == 1:
            target = work.picked[0]

    clicks = work.clicks
    if not (clicks and clicks.target == target and clicks.selector() is selector):
        clicks = Clicks(target, work.patch_of(target), (), weakref.ref(selector))
    clicks = replace(clicks, hints=(*clicks.hints, hint))
    work = work.picking([target] if target else []).reshaped(
        {target: _shape(clicks, selector)}, taking
    )
    return replace(work, clicks=clicks if work.patch_of(target) else None)


def _start(hint: Hint) -> tuple[int, int] | None:
    if isinstance(hint, Stroke):
        return hint.points[0]
    return None if isinstance(hint, Frame | Resize) else hint[:2]


def _shape(clicks: Clicks, selector: Selector) -> Patch:
    """Return the base without what the hints point away, and with what they point at.

    Pixels that were painted or kept earlier stay as they are, unless a hint is about them.
    """
    base, hints = clicks.base, clicks.hints
    if not base:
        return selector.select(hints)
    notches = sum(hint.direction for hint in hints if isinstance(hint, Resize))
    marks = [hint for hint in hints if not isinstance(hint, Resize)]
    opposite = [_opposite(hint) for hint in marks if not isinstance(hint, Frame)]
    # The heart is held back, so that one click at the rim cannot take the whole of it away.
    patch = (base - selector.select([(*base.heart, False), *opposite])) | selector.select(marks)
    return _resized(patch, notches, selector)


def _opposite(hint: Hint) -> Hint:
    if isinstance(hint, Stroke):
        return Stroke(hint.points, not hint.on_object)
    assert isinstance(hint, tuple)
    return hint[0], hint[1], not hint[2]


def _resized(patch: Patch, notches: int, selector: Selector) -> Patch:
    """Grow or shrink pixels that no clicks stand behind, from a click at their heart."""
    if not (patch and notches):
        return patch
    hints: list[Hint] = [(*patch.heart, True)]
    for _ in range(abs(notches)):
        for _ in range(MOST_IDLE_NOTCHES):
            hints.append(Resize(1 if notches > 0 else -1))
            other = selector.select(hints)
            resized = patch | other if notches > 0 else patch & other
            if resized and resized != patch:
                patch = resized
                break
    return patch
