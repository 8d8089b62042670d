"""Dialogs that answer through a callback, so that no nested event loop runs."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from mshi_desktop.assets import RESOURCES
from mshi_desktop.core.image import Image
from mshi_desktop.files.reading import ENDINGS

Role = QMessageBox.ButtonRole


def ask(
    parent: QWidget,
    question: str,
    detail: str,
    answers: Mapping[str, tuple[Role, Callable[[], object] | None]],
) -> None:
    """Ask a question. The first answer is the default."""
    box = QMessageBox(QMessageBox.Icon.Question, "MSHi Desktop", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(detail)
    buttons = {box.addButton(text, role): then for text, (role, then) in answers.items()}
    box.setDefaultButton(next(iter(buttons)))
    box.finished.connect(lambda: (then := buttons.get(box.clickedButton())) and then())  # type: ignore[call-overload]
    box.finished.connect(box.deleteLater)
    box.open()


def ask_to_replace(parent: QWidget, path: Path, then: Callable[[], object]) -> None:
    """Call `then` at once if there is no such file, and else once the user agrees to lose it."""
    if os.path.lexists(path):  # Unlike Path.exists, it takes a name that is too long.
        answers = {"Cancel": (Role.RejectRole, None), "&Replace": (Role.AcceptRole, then)}
        ask(parent, f"Replace {path.name}?", "A file of that name exists.", answers)
    else:
        then()


def ask_where(
    parent: QWidget,
    settings: QSettings,
    title: str,
    image: Image | None,
    name: str,
    filters: Mapping[str, str],
    then: Callable[[Path], object],
    more_endings: Sequence[str] = (),
) -> None:
    """Ask where to write, starting in the last folder used or else beside the image.

    Args:
        filters: each kind of file as the dialog lists it, and its ending.
        more_endings: others that may be typed.
    """

    def chosen(typed: str) -> None:
        path = Path(typed)
        settings.setValue("folder", str(path.parent))
        if path.suffix.lower() in (*ENDINGS, *filters.values(), *more_endings):
            then(path)
            return
        # Qt takes the end of "dose 0.5" for an ending, so it neither adds ours nor asks.
        path = path.with_name(path.name + filters[dialog.selectedNameFilter()])
        ask_to_replace(parent, path, lambda: then(path))

    dialog = QFileDialog(parent, title, starting_folder(settings, image))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(next(iter(filters.values())))
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(filters[kind]))
    dialog.selectFile(name)
    dialog.fileSelected.connect(chosen)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def ask_which(
    parent: QWidget, title: str, folder: str, kinds: str, then: Callable[[Path], object]
) -> None:
    """Ask for one file to read."""
    dialog = QFileDialog(parent, title, folder, kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def starting_folder(settings: QSettings, image: Image | None) -> str:
    path = image.path if image else None
    beside = path.parent if path and not path.is_relative_to(RESOURCES) else Path.home()
    return str(settings.value("folder", str(beside)))
