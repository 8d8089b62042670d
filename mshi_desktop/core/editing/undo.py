"""Undo and redo: a list of states that share their arrays."""

from collections.abc import Callable
from typing import NamedTuple

from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.objects.project import Project, same_work

MOST_STEPS = 1000
MOST_BYTES = 128 << 20
"""Of what only earlier states hold. The latest edit can be undone whatever it takes."""
LARGE_PIXELS = 1 << 14  # From this size on, a mask that is not in use is kept packed.
OBJECT_BYTES = 600  # An object, its patch and their attributes, without the mask's pixels.


class _Entry(NamedTuple):
    work: Work
    title: str
    """Of the edit that led here."""
    image: Image | None = None
    """The plane that the edit changed, if any, to be shown when it is undone or redone."""
    size: int = 0
    """The bytes that this state holds and the next does not."""
    large: tuple[Patch, ...] = ()
    """The large patches among those."""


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
        changed = work.plane != self.work.plane or (continued and self._entries[self._now].image)
        entry = _Entry(work, title, work.plane.image if changed else None)
        self._entries[self._now + (not continued) :] = [entry]
        self._trim()
        self._now, self._run = len(self._entries) - 1, run
        self._stow()

    def turn(self, image: Image) -> None:
        """Show another plane, which is no step."""
        if (project := self.work.project.showing(image)) is not self.work.project:
            self._entries[self._now] = self._entries[self._now]._replace(work=Work(project))
            self._run = None
            self._weigh(self._now - 1)

    def amend(self, change: Callable[[Work], Work]) -> None:
        """Change every state, and drop the steps that then do nothing."""
        entries, now = self._entries, self._now
        self._entries, self._run = [], None
        for index, entry in enumerate(entries):
            work = change(entry.work)
            last = self._entries[-1].work.project if self._entries else None
            if last is None or not same_work(work.project, last):
                self._entries.append(entry._replace(work=work))
            elif index == now:  # It may show another plane than its twin.
                self._entries[-1] = self._entries[-1]._replace(work=work)
            if index == now:
                self._now = len(self._entries) - 1

    def step(self, direction: int) -> None:
        """Undo (−1) or redo (1), if there is anything to."""
        shown, before = self.work.plane.image, self._now
        self._now = min(max(before + direction, 0), len(self._entries) - 1)
        self._run = None
        if self._now != before:
            self.turn(self._entries[max(before, self._now)].image or shown)
            self._stow()

    def _stow(self) -> None:
        planes = self.work.project.planes
        in_use = {id(each.patch) for plane in planes for each in plane.objects}
        in_use |= {id(plane.selection) for plane in planes}
        for entry in self._entries:
            for patch in entry.large:
                if id(patch) not in in_use:
                    patch.stow()

    def _weigh(self, index: int) -> None:
        if index >= 0:
            entry, later = self._entries[index : index + 2]
            size, patches = _beyond(entry.work.project, later.work.project)
            large = tuple(patch for patch in patches if patch.mask.size >= LARGE_PIXELS)
            size += sum(patch.mask.size for patch in patches if patch.mask.size < LARGE_PIXELS)
            size += sum(len(patch.packed[1]) for patch in large)
            self._entries[index] = entry._replace(size=size, large=large)

    def _trim(self) -> None:
        self._weigh(len(self._entries) - 2)
        del self._entries[: -MOST_STEPS - 1]
        excess = sum(entry.size for entry in self._entries) - MOST_BYTES
        while excess > 0 and len(self._entries) > 2:
            excess -= self._entries.pop(0).size


def _beyond(earlier: Project, later: Project) -> tuple[int, list[Patch]]:
    """Return what one project holds and another does not: its patches, and the other bytes."""
    size, patches = 0, []
    for plane in earlier.planes:
        image, twin = plane.image, later.held(plane.image.place)
        if twin is None or twin.image.pixels is not image.pixels:
            size += image.pixels.nbytes
        if twin is None or twin.image.valid is not image.valid:
            size += image.valid.nbytes
        if twin is None or twin.selection is not plane.selection:
            patches.append(plane.selection)
        if twin is None or twin.objects is not plane.objects:
            shared = {each.number: each for each in twin.objects} if twin else {}
            size += 8 * len(plane.objects)
            for each in plane.objects:
                if (other := shared.get(each.number)) is not each:
                    size += OBJECT_BYTES
                    patches += [each.patch] * (other is None or other.patch is not each.patch)
    return size, patches
