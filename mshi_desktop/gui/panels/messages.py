"""Where the window speaks: a banner for errors, and the status bar."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar, QWidget

from mshi_desktop.drawing import words
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.widgets import ShortenedLabel, action, label, make, row, timer, tool_button
from mshi_desktop.gui.worker import Worker

NOTICE_MS = 10_000


class Banner(QFrame):
    """One sentence, until dismissed or outdated. It floats, so as not to move the image."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        over.installEventFilter(self)
        self.setObjectName("banner")
        self.hide()
        self.text = label()
        self.text.setWordWrap(True)
        layout = row(
            self.text,
            tool_button(action(self, "Dismiss", self.hide, "", "close")),
            margins=(12, 0, 6, 0),
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def say(self, sentence: str) -> None:
        self.text.setText(sentence)
        self._fit()
        self.show()
        self.raise_()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:  # noqa: N802
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _fit(self) -> None:
        self.resize(self._over.width(), self.heightForWidth(self._over.width()))


class Status(QStatusBar):
    """What is being done, or why the run ended; and what is under the pointer."""

    def __init__(self, session: Session, cursor: Cursor, workers: list[Worker]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session, self._cursor = session, cursor
        self._stages: dict[Worker, str] = {}
        self._notice = ""
        self.describing = True
        """Whether the run is in view, so that its ending is worth telling."""
        self._notice_timer = timer(self, NOTICE_MS, lambda: self.notify(""))
        self.message, self.reading = ShortenedLabel(), ShortenedLabel("muted", right=True)
        self.bar = make(
            QProgressBar, textVisible=False, maximumWidth=120, accessibleName="Progress"
        )
        self.setContentsMargins(8, 0, 8, 0)
        self.addWidget(self.bar)
        self.addWidget(self.message, 1)
        self.addWidget(self.reading, 1)
        for worker in workers:
            self.listen(worker)
        session.result_changed.connect(lambda: self.notify(""))
        cursor.moved.connect(self._refresh)
        self._refresh()

    def listen(self, worker: Worker) -> None:
        """Show this worker's progress too."""
        worker.progressed.connect(lambda *state: self._progress(worker, *state))
        worker.busy_changed.connect(self._refresh)

    def notify(self, notice: str) -> None:
        """Show a passing notice."""
        self._notice = notice
        if notice:
            self._notice_timer.start()
        self._refresh()

    def _progress(self, worker: Worker, stage: str, done: float) -> None:
        self._stages[worker] = stage
        self.bar.setMaximum(100 if done else 0)
        self.bar.setValue(round(100 * done))
        self._refresh()

    def _refresh(self) -> None:
        self._stages = {worker: stage for worker, stage in self._stages.items() if worker.busy}
        result, cut = self._session.result, self._cursor.detail_cut
        working = bool(self._stages) or self._session.running
        self.bar.setVisible(working)
        if working:
            text = next(iter(self._stages.values()), "Preparing") + "…"
        elif result and result.ending and self.describing:
            regions = words.regions(cut.count) if cut else "stopped before merging"
            text = self._notice or f"{result.ending.message}  ·  {regions}"
        else:
            text = self._notice
        self.message.setText(text)
