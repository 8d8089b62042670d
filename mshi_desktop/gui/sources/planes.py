"""Turn to another plane of the open file, or to its projection."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from mshi_desktop.core.editing import declaring
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.image import Image
from mshi_desktop.core.stack import depth_axis, plane_at, position_of, slices_of
from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading import read
from mshi_desktop.gui.documents.opening import Opening, Paths
from mshi_desktop.gui.documents.projects import Projects
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.widgets import action
from mshi_desktop.gui.worker import Job
from mshi_desktop.hooks import Tick


class Planes(QObject):
    changed = Signal()

    def __init__(
        self, session: Session, editor: Editor, view: View, projects: Projects, opening: Opening
    ) -> None:
        super().__init__(session)
        self._session, self._editor, self._view = session, editor, view
        self._projects, self._reader = projects, opening.reader
        self._asked, self._begun = (0, False), 0
        self._compared: object = None
        self.projection = action(
            self,
            "&Maximum Projection",
            None,
            "Shift+M",
            tip="Show each pixel's highest value through the slices",
            checkable=True,
        )
        self.projection.triggered.connect(lambda on: self.turn(self._asked[0], on))
        self._steps = [
            action(self, "&Next Slice", partial(self._step, True, 1), "."),
            action(self, "&Previous Slice", partial(self._step, True, -1), ","),
            action(self, "Next &Time", partial(self._step, False, 1), ">"),
            action(self, "Previous T&ime", partial(self._step, False, -1), "<"),
        ]
        self.worked = action(self, "Next with &Objects", self._turn_to_work, "Ctrl+.")
        ask = partial(opening.ask_for_files, "Locate the Source", self._locate)
        self.locate = action(self, "&Locate the Source…", ask)
        self.entries = [*self._steps, self.worked, self.projection, self.locate]
        session.opened.connect(self._follow_image)
        for signal in (self._reader.busy_changed, editor.changed):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def place(self) -> tuple[int, bool]:
        """The plane that is shown, or on its way, and whether it is projected."""
        image = self._session.image
        return self._asked if self._reader.busy or image is None else image.place

    def move(self, axis: int, index: int) -> None:
        """Go along one axis of the stack. Choosing a slice ends the projection."""
        assert self._session.image
        axes, (plane, projected) = self._session.image.stack, self._asked
        position = list(position_of(axes, plane))
        position[axis] = min(max(index, 0), axes[axis][1] - 1)
        self.turn(plane_at(axes, tuple(position)), projected and axis != depth_axis(axes))

    def turn(self, plane: int, projected: bool = False) -> None:
        if not (work := self._editor.work):
            return
        shown, begun, slow = work.plane.image, self._projects.begun, projected or self._asked[1]
        self._asked = plane, projected
        held = work.project.held(self._place_of(shown, plane, projected))
        reading = shown.reading.changed(plane=plane, projection=projected, channel_names=None)
        source = self.source()

        def find(job: Job) -> Image:
            if held:
                return self._view.prepare(held.image)
            tick = job.hooks.stage("Projecting" if projected else "Reading")
            return self._view.prepare(read(source(tick), reading, tick).declared_like(shown))

        def done(image: Image) -> None:
            if self._projects.begun == begun:
                self._projects.source = image.paths or self._projects.source
                self._editor.turn(image)

        # While a slider is dragged some planes must get through, but no projection need.
        (self._reader.start if slow else self._reader.follow)(find, done)

    def source(self) -> Callable[[Tick], Paths]:
        """Return what finds the image's files, on a worker. A project's may lie beside it."""
        assert self._editor.work
        image, projects = self._editor.work.plane.image, self._projects
        known, beside = projects.source, projects.path or projects.recovered_path
        begun = projects.begun

        def holds(paths: Paths, tick: Tick) -> bool:
            """Compare the pixels only once for each version of the files."""
            version = begun, paths, [_changed_at(path) for path in paths]
            if version != self._compared and _holds(paths, image, tick):
                self._compared = version
            return version == self._compared

        def find(tick: Tick) -> Paths:
            names = [path.name for path in image.joined] or [image.name]
            paths = known or tuple(beside.parent / name for name in names if beside)
            if (known or (paths and all(map(Path.is_file, paths)))) and holds(paths, tick):
                return paths
            if known:
                raise MshiError(f"{image.name} has changed; open it again to see its other planes.")
            raise MshiError(
                f"The project holds only its own planes of {image.name}; for the rest, put that "
                "file beside it or choose Image ▸ Plane ▸ Locate the Source."
            )

        return find

    def declare_nodata(self, value: float | None) -> None:
        source = self.source()

        def edit(work: Work, job: Job) -> Work:
            def change(image: Image) -> Image:
                if image.projected and value != image.nodata:  # The value may be a slice's highest.
                    tick = job.hooks.stage("Projecting")
                    image = read(source(tick), image.reading.changed(nodata=value), tick)
                return self._view.prepare(image.with_nodata(value))

            return declaring.with_images(work, change)

        self._editor.apply_slow("Nodata", edit)

    def _locate(self, paths: list[Path]) -> None:
        assert self._editor.work
        image, begun = self._editor.work.plane.image, self._projects.begun

        def check(job: Job) -> None:
            if not _holds(paths, image, job.hooks.stage("Comparing")):
                raise MshiError(f"{paths[0].name} has other pixels; choose {image.name}.")

        def done(_: None) -> None:
            if self._projects.begun == begun:
                self._projects.source = tuple(paths)
                self.turn(*self._asked)

        self._reader.start(check, done)

    def _step(self, in_depth: bool, direction: int) -> None:
        assert self._session.image
        axes = self._session.image.stack
        axis = depth_axis(axes)
        if not in_depth:
            names = {index: name for index, (name, _) in enumerate(axes) if index != axis}
            axis = max(names, key=lambda index: (names[index] == "time", index))
        self.move(axis, position_of(axes, self._asked[0])[axis] + direction)

    def _turn_to_work(self) -> None:
        assert self._editor.work
        places = [each.image.place for each in self._editor.work.project.planes if each.has_work]
        self.turn(*next((place for place in places if place > self.place), places[0]))

    @staticmethod
    def _place_of(image: Image, plane: int, projected: bool) -> tuple[int, bool]:
        return (slices_of(image.stack, plane)[0] if projected else plane), projected

    def _follow_image(self) -> None:
        """Undo can turn the plane too. A projection remembers the slice that it was asked on."""
        assert self._session.image
        image, same = self._session.image, self._begun == self._projects.begun
        if not (same and (self._reader.busy or self._place_of(image, *self._asked) == image.place)):
            self._asked = image.place
        self._begun = self._projects.begun
        self._refresh()

    def _refresh(self) -> None:
        image, work = self._session.image, self._editor.work
        stacked = bool(image and image.planes > 1)
        for index, step in enumerate(self._steps):
            step.setEnabled(bool(image and stacked and (index < 2 or len(image.stack) > 1)))
        planes = work.project.planes if work else ()
        self.worked.setEnabled(any(each.has_work and each.image is not image for each in planes))
        self.locate.setEnabled(bool(work) and not self._projects.source)
        self.projection.setEnabled(stacked)
        self.projection.setChecked(self.place[1])
        self.changed.emit()


def _holds(paths: Sequence[Path], image: Image, tick: Tick) -> bool:
    """Tell whether the files give this very image."""
    found = read(paths, image.reading, tick)
    return found.planes == image.planes and np.array_equal(
        found.pixels, image.pixels, equal_nan=True
    )


def _changed_at(path: Path) -> int | None:
    with suppress(OSError):  # Reading it will say what is wrong.
        return path.stat().st_ctime_ns
    return None
