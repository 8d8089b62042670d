"""The main window. It only arranges the features and connects them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QPointF, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QDockWidget, QLayout, QMainWindow, QWidget

from mshi_desktop.gui.canvas.panel import ImagePanel
from mshi_desktop.gui.commands import Commands
from mshi_desktop.gui.comparing.comparing import Comparing
from mshi_desktop.gui.documents.autosave import Autosave
from mshi_desktop.gui.documents.bookmark import Bookmark
from mshi_desktop.gui.documents.exporting import Exporting
from mshi_desktop.gui.documents.opening import Opening
from mshi_desktop.gui.documents.projects import Projects
from mshi_desktop.gui.folders.folders import Folders
from mshi_desktop.gui.lessons.learning import Learning
from mshi_desktop.gui.menus import add_menus
from mshi_desktop.gui.panels.categories import CategoryPanel
from mshi_desktop.gui.panels.entropy import EntropyPanel
from mshi_desktop.gui.panels.histogram import HistogramPanel
from mshi_desktop.gui.panels.messages import Banner, Status
from mshi_desktop.gui.panels.settings.form import Form
from mshi_desktop.gui.panels.tables.measurements import MeasurementPanel
from mshi_desktop.gui.panels.timeline import TimelinePanel
from mshi_desktop.gui.panels.welcome import Welcome
from mshi_desktop.gui.playback import Playback
from mshi_desktop.gui.research.research import Research
from mshi_desktop.gui.sources.sources import Sources
from mshi_desktop.gui.stage import Stage
from mshi_desktop.gui.state.counter import Counter
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.drafts import Drafts
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.state.filling import Filling
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.state.sights import Sights
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.theme import ICONS, Themes
from mshi_desktop.gui.tools.tool import Bench
from mshi_desktop.gui.tools.toolbox import Toolbox
from mshi_desktop.gui.widgets import LEFT, RIGHT, STRETCH, column, label, make, row
from mshi_desktop.gui.worker import Workers

TITLE = "MSHi Desktop"
LESSONS = {"Histogram": 1, "Settings": 2, "Entropy": 3, "Table": 7, "Cost and Loss": 8}
"""Where each panel's help button leads."""


class MainWindow(QMainWindow):
    # What features that are attached from outside may use.
    session: Session
    timeline_cursor: Cursor
    editor: Editor
    view: View
    sights: Sights
    themes: Themes
    workers: Workers
    stage: Stage
    status: Status
    toolbox: Toolbox
    opening: Opening
    projects: Projects
    exporting: Exporting
    learning: Learning

    def __init__(
        self, settings: QSettings, autosave_folder: Path, home: "MainWindow | None" = None
    ) -> None:
        """A window with a `home` is the one for lessons, and leads back to that."""
        super().__init__()
        self.home = home
        self.setWindowTitle(TITLE)
        self.setWindowIcon(QIcon(str(ICONS / "mshi-desktop.svg")))
        self.settings, self._may_close = settings, False
        self.themes = themes = Themes(self, settings)
        self.workers = workers = Workers(self, home.workers if home else None)
        self.session = session = Session(self, workers)
        self.timeline_cursor = cursor = Cursor(session)
        self.editor = editor = Editor(session, workers)
        self.view = view = View(session, cursor, editor)
        self.playback = Playback(session, cursor)
        self.commands = commands = Commands(editor)
        self.counter = counter = Counter(editor, view, workers)
        self.sights = sights = Sights(view, workers)
        Drafts(session, view, workers)
        Filling(session, cursor, view)

        self.image = ImagePanel(session, cursor, view, workers, themes)
        bench = Bench(self.image.canvas, session, editor, view, sights, workers.new("previewer"))
        self.toolbox = Toolbox(bench, self.image.pointer, commands)
        self.timeline = TimelinePanel(session, cursor, self.playback, themes)
        self.form = Form(session, cursor, settings)
        self.categories = CategoryPanel(editor, counter, commands)
        self.histogram = HistogramPanel(session, cursor, sights, workers, themes)
        self.entropy = EntropyPanel(session, cursor, sights, themes)
        self.table = MeasurementPanel(cursor, view, editor, counter, workers)

        bookmark, writer = (
            Bookmark(session, cursor, view, self.image),
            workers.new("writer", finish=True),
        )
        self.bookmark, self.writer = bookmark, writer
        self.projects = Projects(self, editor, view, bookmark, writer, settings)
        self.autosave = Autosave(self, autosave_folder, editor, self.projects, bookmark, workers)
        self.opening = Opening(self, session, self.projects, workers, settings)
        self.exporting = Exporting(self, session, cursor, view, writer, settings)
        self.learning = Learning(self, partial(MainWindow, settings, autosave_folder, self))
        self.stage = Stage(self)
        self.comparing = Comparing(self)
        heard = [self.opening.reader, session.engine, editor.worker, writer]
        self.status = Status(session, cursor, [*heard, self.comparing.field.worker])
        self.sources = Sources(self)
        self.research = Research(self)
        self.folders = Folders(self)
        self.welcome = Welcome(self.opening, self.folders.choose, self.learning.starts[0], workers)
        self._arrange()
        self._connect()
        self._need_an_image = add_menus(self)
        for command in self._need_an_image:
            command.setEnabled(False)
        themes.changed.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.home:
            event.setAccepted(self.isHidden())
            if self.isVisible():  # With nothing to go back to, closing the lesson closes all.
                self.learning.go_home(None if self.home.session.image else self.home.close)
            return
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

    def _connect(self) -> None:
        for source in (self.workers, self.session, self.opening, self.exporting):
            source.failed.connect(self.banner.say)
        for signal in (self.session.opened, self.editor.asked):
            signal.connect(self.banner.hide)
        for signal in (self.projects.saved, self.exporting.saved):
            signal.connect(self.banner.hide)
            signal.connect(lambda path: self.status.notify(f"Saved {path}"))
        self.session.opened.connect(self._show_image)
        self.projects.state_changed.connect(self._write_title)
        self.editor.asked.connect(lambda: self.status.notify(""))
        self.commands.found.connect(self.status.notify)
        self.image.pointer.read.connect(self.status.reading.setText)
        self.table.located.connect(self._bring_into_view)
        for panel in (self.image, self.table.view):
            self.commands.take_enter_in(panel)

    def _write_title(self) -> None:
        image, name = self.session.image, self.projects.name + " •" * self.projects.unsaved
        plane = f" ({image.place_in_words})" if image and image.planes > 1 else ""
        self.setWindowTitle(f"{name}{plane} — {TITLE}")

    def _arrange(self) -> None:
        self.work_page = QWidget()
        below = self.sources.bar, self.timeline, self.folders.strip
        self.work_page.setLayout(column(self.toolbox, self.image, *below, gap=0))
        self.stage.addWidget(self.welcome)
        self.stage.addWidget(self.work_page)
        self.banner = Banner(self.stage)
        self.setCentralWidget(self.stage)
        self.setStatusBar(self.status)
        self.docks = [
            self.add_dock("Settings", self.form, LEFT, row(STRETCH, self.form.button)),
            self.add_dock("Categories", self.categories, LEFT, self.categories.controls),
            self.add_dock("Histogram", self.histogram, RIGHT, self.histogram.controls),
            self.add_dock("Entropy", self.entropy, RIGHT, self.entropy.controls, titled=False),
            self.add_dock("Table", self.table, RIGHT, self.table.controls, titled=False),
        ]
        self.resize((self.screen().availableSize() * 0.94).boundedTo(QSize(1440, 900)))
        self.restoreGeometry(self._remembered("geometry"))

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

    def _show_image(self) -> None:
        while self._need_an_image:
            self._need_an_image.pop().setEnabled(True)
        if self.home or self.stage.currentWidget() is not self.welcome:
            return
        self.stage.setCurrentWidget(self.work_page)
        if not self.restoreState(self._remembered("docks")):
            for dock in self.docks:
                dock.show()
            self.resizeDocks(self.docks[1:3], [260, 370], Qt.Orientation.Horizontal)
            self.resizeDocks(self.docks, [570, 430, 290, 420, 290], Qt.Orientation.Vertical)
        self.image.canvas.setFocus()

    def _bring_into_view(self, point: QPointF) -> None:
        if not self.image.canvas.box.viewRect().contains(point):
            self.image.canvas.centre_on(point)

    def _remembered(self, key: str) -> QByteArray:
        value = self.settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()
