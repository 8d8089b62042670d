"""Make the main window's features, arrange them and connect them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, QSettings, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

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
from mshi_desktop.gui.tools.tool import Bench
from mshi_desktop.gui.tools.toolbox import Toolbox
from mshi_desktop.gui.widgets import LEFT, RIGHT, STRETCH, column, row
from mshi_desktop.gui.window import TITLE, MainWindow
from mshi_desktop.gui.worker import Workers


def main_window(
    settings: QSettings, autosave_folder: Path, home: MainWindow | None = None
) -> MainWindow:
    """Return a window that is ready for use."""
    window = MainWindow(settings, home)
    furnish(window, autosave_folder)
    return window


def furnish(window: MainWindow, autosave_folder: Path) -> None:
    settings, themes, home = window.settings, window.themes, window.home
    window.workers = workers = Workers(window, home.workers if home else None)
    window.session = session = Session(window, workers)
    window.timeline_cursor = cursor = Cursor(session)
    window.editor = editor = Editor(session, workers)
    window.view = view = View(session, cursor, editor)
    window.playback = Playback(session, cursor)
    window.commands = commands = Commands(editor, view)
    window.counter = counter = Counter(editor, view, workers)
    window.sights = sights = Sights(view, workers)
    Drafts(session, view, workers)
    Filling(session, cursor, view)

    window.image = ImagePanel(session, cursor, view, workers, themes)
    bench = Bench(window.image.canvas, session, editor, view, sights, workers.new("previewer"))
    window.toolbox = Toolbox(bench, window.image.pointer, commands)
    window.timeline = TimelinePanel(session, cursor, window.playback, themes)
    window.form = Form(session, cursor, settings)
    window.categories = CategoryPanel(editor, counter, commands)
    window.histogram = HistogramPanel(session, cursor, sights, workers, themes)
    window.entropy = EntropyPanel(session, cursor, sights, themes)
    window.table = MeasurementPanel(cursor, view, editor, counter, workers)

    bookmark, writer = (
        Bookmark(session, cursor, view, window.image),
        workers.new("writer", finish=True),
    )
    window.bookmark, window.writer = bookmark, writer
    window.projects = Projects(window, editor, view, bookmark, writer, settings)
    window.autosave = Autosave(window, autosave_folder, editor, window.projects, bookmark, workers)
    window.opening = Opening(window, session, window.projects, workers, settings)
    window.exporting = Exporting(window, session, cursor, view, writer, settings)
    window.learning = Learning(window, partial(main_window, settings, autosave_folder, window))
    window.stage = Stage(window)
    window.comparing = Comparing(window)
    heard = [window.opening.reader, session.engine, editor.worker, writer]
    window.status = Status(session, cursor, [*heard, window.comparing.field.worker])
    window.sources = Sources(window)
    window.research = Research(window)
    window.folders = Folders(window)
    window.welcome = Welcome(
        window.opening, window.folders.choose, window.learning.starts[0], workers
    )
    _arrange(window)
    _connect(window)
    needy = add_menus(window)
    for command in needy:
        command.setEnabled(False)
    session.opened.connect(partial(_show_image, window, needy))
    themes.changed.emit()


def _arrange(window: MainWindow) -> None:
    window.work_page = QWidget()
    below = window.sources.bar, window.timeline, window.folders.strip
    layout = column(window.toolbox, window.image, *below, gap=0)
    layout.setStretchFactor(window.image, 1)
    window.work_page.setLayout(layout)
    window.stage.addWidget(window.welcome)
    window.stage.addWidget(window.work_page)
    window.banner = Banner(window.stage)
    window.setCentralWidget(window.stage)
    window.setStatusBar(window.status)
    window.docks = [
        window.add_dock("Settings", window.form, LEFT, row(STRETCH, window.form.button)),
        window.add_dock("Categories", window.categories, LEFT, window.categories.controls),
        window.add_dock("Histogram", window.histogram, RIGHT, window.histogram.controls),
        window.add_dock("Entropy", window.entropy, RIGHT, window.entropy.controls, titled=False),
        window.add_dock("Table", window.table, RIGHT, window.table.controls, titled=False),
    ]


def _connect(window: MainWindow) -> None:
    for source in (window.workers, window.session, window.opening, window.exporting):
        source.failed.connect(window.banner.say)
    for signal in (window.session.opened, window.editor.asked):
        signal.connect(window.banner.hide)
    for signal in (window.projects.saved, window.exporting.saved):
        signal.connect(window.banner.hide)
        signal.connect(lambda path: window.status.notify(f"Saved {path}"))
    window.projects.state_changed.connect(partial(_write_title, window))
    window.editor.asked.connect(lambda: window.status.notify(""))
    window.commands.found.connect(window.status.notify)
    window.image.pointer.read.connect(window.status.reading.setText)
    window.table.located.connect(partial(_bring_into_view, window))
    for panel in (window.image, window.table.view):
        window.commands.take_enter_in(panel)


def _show_image(window: MainWindow, needy: list[QAction]) -> None:
    while needy:
        needy.pop().setEnabled(True)
    if window.home or window.stage.currentWidget() is not window.welcome:
        return
    presenting = window.stage.presenting
    window.stage.present(False)
    window.stage.setCurrentWidget(window.work_page)
    if not window.restoreState(window.remembered("docks")):
        for dock in window.docks:
            dock.show()
        window.resizeDocks(window.docks[1:3], [260, 370], Qt.Orientation.Horizontal)
        window.resizeDocks(window.docks, [640, 360, 290, 420, 290], Qt.Orientation.Vertical)
    window.stage.present(presenting)
    window.image.canvas.setFocus()


def _write_title(window: MainWindow) -> None:
    image, name = window.session.image, window.projects.name + " •" * window.projects.unsaved
    plane = f" ({image.place_in_words})" if image and image.planes > 1 else ""
    window.setWindowTitle(f"{name}{plane} — {TITLE}")


def _bring_into_view(window: MainWindow, point: QPointF) -> None:
    if not window.image.canvas.box.viewRect().contains(point):
        window.image.canvas.centre_on(point)
