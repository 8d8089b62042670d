"""Undo and redo: a list of states that share their arrays."""

from collections.abc import Callable
from typing import NamedTuple

from mshi_desktop.core.editing.work import Work

MOST_STEPS = 1000


class _Entry(NamedTuple):
    work: Work
    title: str
    """Of the edit that led here."""


class Undo:
    def __init__(self, work: Work) -> None:
        self._entries = [_Entry(work, "")]
        self._now = 0
        self._run: object = None

    @property
    def work(self) -> Work:
        return self._entries[self._now].work

    @property
    def undo_title(self) -> str:
        """What would be undone, or nothing."""
        return self._entries[self._now].title if self._now else ""

    @property
    def redo_title(self) -> str:
        return self._entries[self._now + 1].title if self._now + 1 < len(self._entries) else ""

    def record(self, work: Work, title: str, run: object = None) -> None:
        """Make `work` the present. Picking is no step, and edits of one `run` in a row are one."""
        if work.project == self.work.project:
            if work.picked != self.work.picked:
                self._run = None
            self._entries[self._now] = self._entries[self._now]._replace(work=work)
            return
        continued = run is not None and run == self._run
        self._entries[self._now + (not continued) :] = [_Entry(work, title)]
        del self._entries[: -MOST_STEPS - 1]
        self._now, self._run = len(self._entries) - 1, run

    def amend(self, change: Callable[[Work], Work]) -> None:
        """Change every state, and drop the steps that then do nothing."""
        entries, now = self._entries, self._now
        self._entries, self._run = [], None
        for index, (work, title) in enumerate(entries):
            work = change(work)
            if not self._entries or work.project != self._entries[-1].work.project:
                self._entries.append(_Entry(work, title))
            if index == now:
                self._now = len(self._entries) - 1

    def step(self, direction: int) -> None:
        """Undo (−1) or redo (1), if there is anything to."""
        self._now = min(max(self._now + direction, 0), len(self._entries) - 1)
        self._run = None
