"""Keep a copy of unsaved work, and offer it back after a crash."""

import time
import uuid
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject
from PySide6.QtWidgets import QWidget

from mshi_desktop.core.objects.project import Project
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.errors import MshiError
from mshi_desktop.files.projects import ENDING
from mshi_desktop.files.projects.document import SavedView
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.files.projects.saving import save_project
from mshi_desktop.gui.documents.bookmark import Bookmark
from mshi_desktop.gui.documents.dialogs import Role, ask
from mshi_desktop.gui.documents.projects import Projects
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.widgets import timer
from mshi_desktop.gui.worker import Job, Workers

DELAY_MS = 10_000  # From the first edit that the copy lacks.
ORIGIN = ".txt"  # Beside each copy: the path of its project, or the name of its image.


class Autosave(QObject):
    """Each running window has its own copy, and a lock that tells others that it is alive."""

    def __init__(
        self,
        window: QWidget,
        folder: Path,
        editor: Editor,
        projects: Projects,
        bookmark: Bookmark,
        workers: Workers,
    ) -> None:
        super().__init__(window)
        self._window, self._folder = window, folder
        self._editor, self._projects, self._bookmark = editor, projects, bookmark
        self._worker = workers.new("autosave", finish=True)
        self.path = folder / f"{uuid.uuid4().hex}{ENDING}"
        self._lock = _lock_of(self.path)
        self._exists = False
        self._delay = timer(self, DELAY_MS, self._write)
        projects.state_changed.connect(self._follow)

    def offer_recovery(self) -> None:
        """Ask about the newest copy whose window is gone."""
        if not (orphan := self._newest_orphan()):
            return
        path, lock = orphan
        note = path.with_suffix(ORIGIN)
        origin = Path(note.read_text("utf-8", "replace") if note.exists() else "")
        when = time.strftime("%d %B at %H:%M", time.localtime(path.stat().st_mtime))
        answers = {
            "&Recover": (Role.AcceptRole, lambda: self._recover(path, lock, origin)),
            "&Delete": (Role.DestructiveRole, lambda: self._remove(path, lock)),
            "Not Now": (Role.RejectRole, lock.unlock),
        }
        detail = f"MSHi Desktop did not close properly. A copy was made on {when}."
        ask(
            self._window,
            f"Recover your unsaved work on {origin.name or 'an image'}?",
            detail,
            answers,
        )

    def _newest_orphan(self) -> tuple[Path, QLockFile] | None:
        """Lock a copy before looking at it: until then its window may remove it at any moment."""
        locks = ((path, _lock_of(path)) for path in self._folder.glob(f"[!.]*{ENDING}"))
        orphans = [(path, lock) for path, lock in locks if lock.tryLock(0)]
        left = (orphan for orphan in orphans if orphan[0].exists())
        newest = max(left, key=lambda orphan: orphan[0].stat().st_mtime, default=None)
        for orphan in orphans:
            if orphan is not newest:
                orphan[1].unlock()
        return newest

    def write_now(self) -> None:
        if self._projects.unsaved:
            self._write()

    def discard(self) -> None:
        """Remove the copy, because the work is saved or the user has given it up."""
        self._delay.stop()
        if self._exists:
            self._exists = False
            self._remove(self.path, self._lock)

    def _remove(self, path: Path, lock: QLockFile) -> None:
        def work(_job: Job) -> None:
            for each in (path, path.with_suffix(ORIGIN)):
                each.unlink(missing_ok=True)
            lock.unlock()

        self._worker.append(work, lambda _: None)

    def _follow(self) -> None:
        if not self._projects.unsaved:
            self.discard()
        elif not self._delay.isActive():
            self._delay.start()

    def _write(self) -> None:
        assert self._editor.work
        project, view, projects = self._editor.work.project, self._bookmark.read(), self._projects
        path, lock = self.path, self._lock
        origin = str(projects.path or projects.recovered_path or projects.name)

        def work(_job: Job) -> None:
            try:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not lock.isLocked():
                    lock.tryLock(0)
                path.with_suffix(ORIGIN).write_text(origin, "utf-8", "replace")
                save_project(project, path, view, quick=True)
            except (OSError, MshiError) as error:
                raise MshiError(
                    f"Autosave cannot write to {path.parent}; save your work yourself."
                ) from error

        self._exists = True
        self._worker.append(work, lambda _: None)

    def _recover(self, path: Path, lock: QLockFile, origin: Path) -> None:
        def work(_job: Job) -> tuple[Project, Tones, SavedView]:
            project, view = load_project(path)
            return project, Tones.of(project.plane.image), view

        def adopt(answer: tuple[Project, Tones, SavedView]) -> None:
            self.discard()
            # The copy becomes this window's own, so the work is never without one.
            self.path, self._lock, self._exists = path, lock, True
            self._projects.begin(
                *answer, origin if origin.suffix == ENDING else None, recovered=True
            )

        self._worker.append(work, lambda answer: self._projects.when_safe(lambda: adopt(answer)))


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Only the death of its process frees it, never its age.
    return lock
