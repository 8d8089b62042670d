"""The main window's frame. It loads quickly, so that it can be on screen before its features."""

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QDockWidget, QLayout, QMainWindow, QWidget

from mshi_desktop.gui.theme import ICONS, Themes
from mshi_desktop.gui.widgets import label, make, row
lazy from mshi_desktop.gui.canvas.panel import ImagePanel
lazy from mshi_desktop.gui.commands import Commands
lazy from mshi_desktop.gui.comparing.comparing import Comparing
lazy from mshi_desktop.gui.documents.autosave import Autosave
lazy from mshi_desktop.gui.documents.bookmark import Bookmark
lazy from mshi_desktop.gui.documents.exporting import Exporting
lazy from mshi_desktop.gui.documents.opening import Opening
lazy from mshi_desktop.gui.documents.projects import Projects
lazy from mshi_desktop.gui.folders.folders import Folders
lazy from mshi_desktop.gui.lessons.learning import Learning
lazy from mshi_desktop.gui.panels.categories import CategoryPanel
lazy from mshi_desktop.gui.panels.entropy import EntropyPanel
lazy from mshi_desktop.gui.panels.histogram import HistogramPanel
lazy from mshi_desktop.gui.panels.messages import Banner, Status
lazy from mshi_desktop.gui.panels.settings.form import Form
lazy from mshi_desktop.gui.panels.tables.measurements import MeasurementPanel
lazy from mshi_desktop.gui.panels.timeline import TimelinePanel
lazy from mshi_desktop.gui.panels.welcome import Welcome
lazy from mshi_desktop.gui.playback import Playback
lazy from mshi_desktop.gui.research.research import Research
lazy from mshi_desktop.gui.sources.sources import Sources
lazy from mshi_desktop.gui.stage import Stage
lazy from mshi_desktop.gui.state.counter import Counter
lazy from mshi_desktop.gui.state.cursor import Cursor
lazy from mshi_desktop.gui.state.editor import Editor
lazy from mshi_desktop.gui.state.session import Session
lazy from mshi_desktop.gui.state.sights import Sights
lazy from mshi_desktop.gui.state.view import View
lazy from mshi_desktop.gui.tools.toolbox import Toolbox
lazy from mshi_desktop.gui.worker import Worker, Workers

TITLE = "MSHi Desktop"
LESSONS = {"Histogram": 1, "Settings": 2, "Entropy": 3, "Table": 7, "Cost and Loss": 8}
"""Where each panel's help button leads."""


class MainWindow(QMainWindow):
    # `furnishing.py` makes these, and any feature may use them.
    workers: Workers
    session: Session
    timeline_cursor: Cursor
    editor: Editor
    view: View
    playback: Playback
    commands: Commands
    counter: Counter
    sights: Sights
    image: ImagePanel
    toolbox: Toolbox
    timeline: TimelinePanel
    form: Form
    categories: CategoryPanel
    histogram: HistogramPanel
    entropy: EntropyPanel
    table: MeasurementPanel
    projects: Projects
    autosave: Autosave
    opening: Opening
    exporting: Exporting
    learning: Learning
    stage: Stage
    comparing: Comparing
    status: Status
    sources: Sources
    research: Research
    folders: Folders
    welcome: Welcome
    bookmark: Bookmark
    writer: Worker
    banner: Banner
    work_page: QWidget
    docks: list[QDockWidget]

    def __init__(self, settings: QSettings, home: MainWindow | None = None) -> None:
        """A window with a `home` is the one for lessons, and leads back to that."""
        super().__init__()
        self.home, self.settings, self._may_close = home, settings, False
        self.setWindowTitle(TITLE)
        self.setWindowIcon(QIcon(str(ICONS / "mshi-desktop.svg")))
        self.themes = Themes(self, settings)
        waiting = label("Starting…", "muted")
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setCentralWidget(waiting)
        self.resize((self.screen().availableSize() * 0.94).boundedTo(QSize(1440, 900)))
        self.restoreGeometry(self.remembered("geometry"))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.home:
            event.setAccepted(self.isHidden())
            if self.isVisible():  # With nothing to go back to, closing the lesson closes all.
                self.learning.go_home(None if self.home.session.image else self.home.close)
            return
        self.projects.look_for_file()
        if not self._may_close and (self.editor.pending or self.projects.unsaved):
            event.ignore()
            # Not from inside this event, where Qt ignores a second close.
            self.projects.when_safe(lambda: QTimer.singleShot(0, self, self.close_unasked))
            return
        self.learning.presentation.toggle.setChecked(False)
        self.settings.setValue("geometry", self.saveGeometry())
        if self.session.image:
            self.settings.setValue("docks", self.stage.usual_docks())
        self.playback.play.setChecked(False)
        self.autosave.discard()
        self.workers.close()
        super().closeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter, once a field has taken its text, hands the keys back to the image."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.image.canvas.setFocus()

    def close_unasked(self) -> None:
        self._may_close = True
        self.close()

    def add_dock(
        self,
        title: str,
        panel: QWidget,
        side: Qt.DockWidgetArea,
        controls: QLayout,
        titled: bool = True,
    ) -> QDockWidget:
        dock, heading = make(QDockWidget, title, self, objectName=title), QWidget()
        parts = [label(title, "heading"), controls] if titled else [controls]
        layout = row(*parts, margins=(12 if titled else 6, 6, 10, 3))
        layout.setStretch(len(parts) - 1, 1)
        if title in LESSONS:
            layout.addWidget(self.learning.help_button(LESSONS[title]))
        heading.setLayout(layout)
        dock.setTitleBarWidget(heading)
        dock.setWidget(panel)
        self.addDockWidget(side, dock)
        dock.hide()
        return dock

    def remembered(self, key: str) -> QByteArray:
        value = self.settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()
