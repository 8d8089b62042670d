"""The main window. It only arranges the features and connects them."""

from PySide6.QtCore import QByteArray, QPointF, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QIcon
from PySide6.QtWidgets import QDockWidget, QLayout, QMainWindow, QStackedWidget, QWidget

from mshi_desktop.gui.canvas.panel import ImagePanel
from mshi_desktop.gui.cursor import Cursor
from mshi_desktop.gui.menus import add_menus
from mshi_desktop.gui.opening import Opening
from mshi_desktop.gui.panels.entropy import EntropyPanel
from mshi_desktop.gui.panels.form import Form
from mshi_desktop.gui.panels.histogram import HistogramPanel
from mshi_desktop.gui.panels.messages import Banner, Status
from mshi_desktop.gui.panels.table import TablePanel
from mshi_desktop.gui.panels.timeline import TimelinePanel
from mshi_desktop.gui.panels.welcome import Welcome
from mshi_desktop.gui.playback import Playback
from mshi_desktop.gui.saving import Saving
from mshi_desktop.gui.session import Session
from mshi_desktop.gui.theme import ICONS, Themes
from mshi_desktop.gui.view import View
from mshi_desktop.gui.widgets import column, label, make, row
from mshi_desktop.gui.worker import Workers

TITLE = "MSHi Desktop"
LEFT, RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea


class MainWindow(QMainWindow):
    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self.setWindowIcon(QIcon(str(ICONS / "mshi-desktop.svg")))
        self._settings = settings
        self.themes = themes = Themes(self, settings)
        self.workers = workers = Workers(self)
        self.session = session = Session(self, workers)
        self.timeline_cursor = cursor = Cursor(session)
        self.view = view = View(session, cursor)
        self.playback = Playback(session, cursor)
        self.opening = Opening(self, view, workers, settings)
        self.saving = Saving(self, session, cursor, view, workers, settings)

        self.image = ImagePanel(session, cursor, view, workers, themes)
        self.timeline = TimelinePanel(session, cursor, self.playback, themes)
        self.form = Form(session, cursor)
        self.histogram = HistogramPanel(session, cursor, workers, themes)
        self.entropy = EntropyPanel(session, cursor, themes)
        self.table = TablePanel(session, cursor, view, workers)
        self.welcome, self.banner = Welcome(self.opening), Banner()
        self.status = Status(
            session, cursor, [self.opening.reader, session.engine, self.saving.writer]
        )
        self._arrange()
        self._need_an_image = add_menus(self)
        for command in self._need_an_image:
            command.setEnabled(False)

        for source in (workers, session, self.opening):
            source.failed.connect(self.banner.say)
        session.opened.connect(self._show_image)
        for signal in (session.opened, session.recipe_changed, self.saving.saved):
            signal.connect(self.banner.hide)
        self.saving.saved.connect(self.status.notify)
        self.image.pointer.read.connect(self.status.reading.setText)
        self.table.located.connect(self._bring_into_view)
        themes.changed.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._settings.setValue("geometry", self.saveGeometry())
        if self.session.image:
            self._settings.setValue("docks", self.saveState())
        self.playback.play.setChecked(False)
        self.workers.close()
        super().closeEvent(event)

    def _arrange(self) -> None:
        work, centre, self._pages = QWidget(), QWidget(), QStackedWidget()
        work.setLayout(column(self.image, self.timeline, gap=0))
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(work)
        layout = column(self.banner, self._pages, gap=0)
        layout.setStretch(1, 1)
        centre.setLayout(layout)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.docks = [
            self._dock("Settings", self.form, LEFT, row(None)),
            self._dock("Histogram", self.histogram, RIGHT, self.histogram.controls),
            self._dock("Entropy", self.entropy, RIGHT, self.entropy.controls),
            self._dock("Regions", self.table, RIGHT, self.table.controls),
        ]
        self.resize((self.screen().availableSize() * 0.94).boundedTo(QSize(1440, 900)))
        self.restoreGeometry(self._remembered("geometry"))

    def _dock(
        self, title: str, panel: QWidget, side: Qt.DockWidgetArea, controls: QLayout
    ) -> QDockWidget:
        dock, heading = make(QDockWidget, title, self, objectName=title), QWidget()
        layout = row(label(title, "heading"), controls, margins=(12, 6, 10, 3))
        layout.setStretch(1, 1)
        heading.setLayout(layout)
        dock.setTitleBarWidget(heading)
        dock.setWidget(panel)
        self.addDockWidget(side, dock)
        dock.hide()
        return dock

    def _show_image(self) -> None:
        assert self.session.image
        self.setWindowTitle(f"{self.session.image.name} — {TITLE}")
        if self._pages.currentWidget() is not self.welcome:
            return
        self._pages.setCurrentIndex(1)
        self._pages.removeWidget(self.welcome)  # Its width would limit the window's.
        for command in self._need_an_image:
            command.setEnabled(True)
        if not self.restoreState(self._remembered("docks")):
            for dock in self.docks:
                dock.show()
            self.resizeDocks(self.docks[:2], [260, 370], Qt.Orientation.Horizontal)
            self.resizeDocks(self.docks[1:], [250, 430, 320], Qt.Orientation.Vertical)
        self.image.canvas.setFocus()

    def _bring_into_view(self, point: QPointF) -> None:
        if not self.image.canvas.box.viewRect().contains(point):
            self.image.canvas.centre_on(point)

    def _remembered(self, key: str) -> QByteArray:
        value = self._settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()
