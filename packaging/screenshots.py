"""Take the README's screenshots of the real window: `python packaging/screenshots.py`."""

import tempfile
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from mshi_desktop.core.editing import categories
from mshi_desktop.drawing.palette import CATEGORIES
from mshi_desktop.gui.window import MainWindow

PICTURES = Path(__file__).resolve().parent.parent / "docs" / "pictures"


def settle(window: MainWindow) -> None:
    """Run the event loop until the workers are idle. QTest's wait would starve them."""
    loop = QEventLoop()
    while True:
        QTimer.singleShot(300, loop.quit)
        loop.exec()
        if not (window.workers.busy or window.session.running):
            return


def main(scratch: Path) -> None:
    application = QApplication([])
    window = MainWindow(QSettings(str(scratch / "settings"), QSettings.Format.IniFormat), scratch)
    window.resize(1280, 780)
    window.show()
    PICTURES.mkdir(exist_ok=True)

    window.themes.choose("light")
    window.opening.open_sample("astronaut")
    settle(window)
    for point in ((170, 340), (225, 110), (235, 240)):
        window.toolbox.tool.use([point], dragged=False)
    settle(window)
    window.grab().save(str(PICTURES / "photograph.png"))

    window.toolbox.cancel.trigger()
    window.themes.choose("dark")
    window.opening.open_sample("nuclei")
    settle(window)
    window.editor.category = 1
    window.editor.apply("", partial(categories.add, colours=CATEGORIES, name="Positive"))
    window.editor.apply("", lambda work: categories.set_rule(work, 1, "marker mean above 2000"))
    window.commands.find_objects.trigger()
    settle(window)
    window.grab().save(str(PICTURES / "nuclei.png"))

    window.close_unasked()
    window.workers.join()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
