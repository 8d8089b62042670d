"""What happens on an error that nobody foresaw: a log, a dialog, and a copy of the work."""

import faulthandler
import logging
import platform
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

LOG_BYTES = 1 << 20
UNEXPECTED = "Something went wrong, and the last action was not finished."
NO_MEMORY = "There is not enough memory, and the last action was not finished."


class Faults(QObject):
    _raised = Signal(str, str)

    def __init__(self, parent: QObject, log: Path, rescue: Callable[[], object]) -> None:
        """Take over Python's last resort. `rescue` writes a copy of any unsaved work."""
        super().__init__(parent)
        self._path, self._rescue = log, rescue
        self._log = logging.Logger("mshi-desktop")
        self.box: QMessageBox | None = None
        with suppress(OSError):  # The dialog alone must then do.
            log.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(log, "a", LOG_BYTES, 1, "utf-8", errors="replace")
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            self._log.addHandler(handler)
            # A crash in compiled code gets no dialog, but still leaves its trace.
            self._crashes = log.open("a")
            faulthandler.enable(self._crashes)
        self._raised.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._catch

    def _catch(
        self, kind: type[BaseException], error: BaseException, _trace: TracebackType | None
    ) -> None:
        system = f"Python {platform.python_version()}, {platform.platform()}"
        lines = traceback.format_exception(error)
        details = "".join([f"MSHi Desktop {version('mshi-desktop')}, {system}\n", *lines])
        self._log.error(details)
        self._raised.emit(NO_MEMORY if issubclass(kind, MemoryError) else UNEXPECTED, details)

    def _tell(self, sentence: str, details: str) -> None:
        if self.box:  # A fault in painting would otherwise open one for each frame.
            return
        parent = QApplication.activeWindow()
        self.box = box = QMessageBox(
            QMessageBox.Icon.Warning, "MSHi Desktop", sentence, parent=parent
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(f"Your work is as it was before. The details are in {self._path}")
        box.setDetailedText(details)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Close))
        copy = box.addButton("&Copy Details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
        box.finished.connect(lambda: setattr(self, "box", None))
        box.finished.connect(box.deleteLater)
        box.open()
        self._rescue()
