"""Make the manual's pictures with the real window: `python packaging/screenshots.py`."""

import tempfile
from functools import partial
from pathlib import Path

import PIL.Image
import tifffile
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

import mshi_desktop as mshi
from mshi_desktop.assets import samples
from mshi_desktop.core.editing import categories
from mshi_desktop.core.objects.synthetic import nuclei
from mshi_desktop.drawing.palette import CATEGORIES
from mshi_desktop.gui.furnishing import main_window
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


def shoot(window: MainWindow, name: str) -> None:
    settle(window)
    window.status.notify("")
    picture = PIL.Image.fromqpixmap(window.grab()).convert("RGB")
    picture.save(PICTURES / f"{name}.webp", quality=92, method=6)


def desk(window: MainWindow, _scratch: Path) -> None:
    window.opening.open_sample("astronaut")
    settle(window)
    for point in ((170, 340), (225, 110), (235, 240)):
        window.toolbox.tool.use([point], dragged=False)
    shoot(window, "photograph")


def lab(window: MainWindow, scratch: Path) -> None:
    (plate := scratch / "plate").mkdir()
    for well in range(1, 13):
        field = nuclei(well, 40 + 4 * well, well / 16).image.pixels.transpose(2, 0, 1)
        notes = {"axes": "CYX", "unit": "um", "Labels": ["DNA", "marker"]}
        path = plate / f"A{well:02}.tif"
        tifffile.imwrite(path, field, imagej=True, resolution=(2, 2), metadata=notes)
    window.themes.choose("dark")
    window.folders.open(plate)
    settle(window)
    window.editor.category = 1
    window.editor.apply("", partial(categories.add, colours=CATEGORIES, name="Positive"))
    window.editor.apply("", lambda work: categories.set_rule(work, 1, "marker mean above 2000"))
    window.commands.find_objects.trigger()
    settle(window)
    window.folders.running.run()
    settle(window)
    for _ in range(3):
        window.folders.next.trigger()
        settle(window)
    shoot(window, "folder")


def lecture(window: MainWindow, _scratch: Path) -> None:
    window.opening.open_sample("coffee")
    settle(window)
    window.comparing.toggle.trigger()
    shoot(window, "compare")
    window.learning.start(6)
    tutor = window.learning.tutor
    assert tutor
    settle(tutor.window)
    tutor.window.session.change(intervals=70)
    settle(tutor.window)
    tutor.window.learning.presentation.turn(1)
    shoot(tutor.window, "lesson")
    tutor.window.learning.go_home()


def main(scratch: Path) -> None:
    application = QApplication([])
    for work in (desk, lab, lecture):
        settings = QSettings(str(scratch / work.__name__), QSettings.Format.IniFormat)
        window = main_window(settings, scratch)
        window.themes.choose("light")
        window.resize(1280, 780)
        window.show()
        work(window, scratch)
        window.close_unasked()
        window.workers.join()
    (film,) = mshi.export(mshi.segment(samples()["coffee"].path), scratch, "playback.webp")
    (PICTURES / "decline.webp").write_bytes(film.read_bytes())
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
