"""Use an installed copy from the outside, as a new user on Linux would. See check_installs.py."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import imagecodecs
import imageio.v3 as iio
import numpy as np
import psutil
import pydicom.examples
from PIL import ImageColor, ImageGrab

from mshi_desktop.assets import samples
from mshi_desktop.drawing.palette import GREEN, LIGHT
from mshi_desktop.files.exports import EXPORTS
from mshi_desktop.lessons.words import lessons
from mshi_desktop.methods import METHODS

PATIENCE_SECONDS = 240
ICON_AMBER = "#f5b02e"


class Trial:
    """The programs get an empty home, and no variable that could lead to a Python or a checkout."""

    def __init__(self, programs: Path, place: Path, **variables: str) -> None:
        self.programs, self.place, self.home = programs, place, place / "home"
        self.home.mkdir()
        self.home.chmod(0o777)
        self.variables = {"HOME": str(self.home), "PATH": "", "LANG": "C.UTF-8", **variables}
        self.user: dict[str, Any] = {}
        shutil.copy(samples()["coins"].path, self.home)

    def forbid_writing(self, folder: Path) -> None:
        subprocess.check_call(["chmod", "-R", "a=rX", str(folder)])
        if os.geteuid() == 0:  # Root may write anywhere.
            self.user = {"user": "nobody", "group": 65534, "extra_groups": []}

    def mshi(self, words: str, folder: str = ".") -> float:
        """Run the command with no display, and return the seconds that it took."""
        start, command = time.perf_counter(), [str(self.programs / "mshi"), *words.split()]
        subprocess.check_call(command, cwd=self.home / folder, env=self.variables, **self.user)
        return time.perf_counter() - start

    def kernels(self) -> dict[Path, int]:
        return {file: file.stat().st_mtime_ns for file in self.place.rglob("*.nbc")}

    def segment_twice(self) -> None:
        first, compiled = self.mshi("segment coins.png --out first"), self.kernels()
        second = self.mshi("segment ../coins.png --out ../second", folder="first")
        assert compiled and self.kernels() == compiled, "The kernels were not kept."
        assert iio.imread(self.home / "first" / "coins.labels.tif").max() > 20
        self._same_as_first("second/coins.labels.tif")
        print(f"mshi segment took {first:.1f} s at first, and then {second:.1f} s.")

    def commands(self) -> None:
        """Compare, and read each kind of file in a batch's worker processes."""
        self.mshi("--version")
        self.mshi("compare coins.png --out compared --figure pdf")
        coins, folder = iio.imread(self.home / "coins.png"), self.home / "kinds"
        folder.mkdir()
        for ending in ("png", "jpg", "bmp", "gif", "webp", "pgm"):
            iio.imwrite(folder / f"{ending}.{ending}", coins, plugin="pillow")
        iio.imwrite(folder / "tif.tif", coins, compression="lzw")
        (folder / "avif.avif").write_bytes(imagecodecs.avif_encode(coins))
        np.save(folder / "npy.npy", coins)
        scan = pydicom.examples.ct
        scan.set_pixel_data(coins, "MONOCHROME2", 8)
        scan.save_as(folder / "dcm.dcm")
        self.mshi("batch kinds --out batch --workers 2")
        assert len(list(self.home.glob("batch/**/*.labels.tif"))) == len(list(folder.iterdir()))
        self._same_as_first(next(self.home.glob("batch/**/tif.labels.tif")))

    def everything_that_loads_by_name(self) -> None:
        """It compiles nearly every kernel, so it is for the bundle, where a file can be missing."""
        for method in METHODS:
            self.mshi(f"segment coins.png --out {method} --method {method} --crop 0,0,96,96")
        names = ",".join(name for name in EXPORTS if name not in ("map", "centroids"))
        self.mshi(f"segment coins.png --out exports --method otsu --export {names},overlay.svg")

    def window(self, every_lesson: bool = False) -> None:
        """Open a sample, export it, compare methods, read About, and start a lesson."""
        with self._screen(), self._desktop("--sample", "coins") as program:
            main = self._find("coins.png", program)
            self._press(main, "ctrl+e", program)
            dialog = self._find("^Export", program)
            self._xdotool("windowfocus", "--sync", dialog, "type", f"{self.home}/window.tif")
            self._xdotool("key", "Return")
            self._until((self.home / "window.tif").exists, program)
            self._same_as_first("window.tif")
            self._press(main, "ctrl+m", program)
            self._until(lambda: self._pixels_of(GREEN) > 50, program)  # The last result.
            self._press(main, "ctrl+m", program)
            self._press(main, "alt+h a", program)
            about = self._find("^About", program)
            assert self._pixels_of(ICON_AMBER) > 50, "The icon is missing."
            self._press(about, "Escape", program)
            self._press(main, "alt+l 1", program)
            self._until(lambda: main not in self._shown("MSHi Desktop"), program)
            lesson = self._find("MSHi Desktop", program)  # It takes the first one's place.
            for number in range(2, len(lessons()) + 1) if every_lesson else ():
                self._press(lesson, f"alt+l {number}", program)
            self._press(lesson, "ctrl+q", program)

    def _same_as_first(self, name: str | Path) -> None:
        first = iio.imread(self.home / "first" / "coins.labels.tif")
        assert np.array_equal(iio.imread(self.home / name), first), f"{name} differs."

    @contextmanager
    def _screen(self) -> Iterator[None]:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            self._display = f":{int(server.stdout.readline())}"
            try:
                yield
            finally:
                server.terminate()

    @contextmanager
    def _desktop(self, *words: str) -> Iterator[psutil.Popen]:
        command, log = [self.programs / "mshi-desktop", *words], self.place / "window.log"
        variables = self.variables | {"DISPLAY": self._display}
        with log.open("w") as errors:
            program = psutil.Popen(command, env=variables, stderr=errors, **self.user)
        try:
            yield program
            assert program.wait(PATIENCE_SECONDS) == 0 and "Traceback" not in log.read_text()
        finally:
            if program.poll() is None:
                program.kill()
            print(log.read_text(), end="")

    def _xdotool(self, *words: str) -> str:
        variables = os.environ | {"DISPLAY": self._display}
        return subprocess.run(
            ["xdotool", *words], env=variables, capture_output=True
        ).stdout.decode()

    def _shown(self, title: str) -> list[str]:
        return self._xdotool("search", "--onlyvisible", "--name", title).split()

    def _find(self, title: str, program: psutil.Popen) -> str:
        self._until(lambda: bool(self._shown(title)), program)
        self._rest(program)
        return self._shown(title)[-1]

    def _press(self, window: str, keys: str, program: psutil.Popen) -> None:
        """Press keys once the program is at rest, and shows no complaint."""
        self._rest(program)
        shot = self.place / f"screen-{len(list(self.place.glob('screen-*'))):02}.png"
        ImageGrab.grab(xdisplay=self._display).save(shot)
        assert self._pixels_of(LIGHT.warning) < 5000, "The window shows an error."
        how = ("windowfocus", "--sync", window, "sleep", "0.3", "key", "--delay", "400")
        self._xdotool(*how, *keys.split())

    def _pixels_of(self, colour: str) -> int:
        screen = np.asarray(ImageGrab.grab(xdisplay=self._display))
        return int((screen == ImageColor.getrgb(colour)).all(axis=2).sum())

    def _rest(self, program: psutil.Popen) -> None:
        self._until(lambda: program.cpu_percent(interval=1) < 3, program)

    def _until(self, condition: Callable[[], bool], program: psutil.Popen) -> None:
        end = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert program.poll() is None, "The window ended."
            assert time.monotonic() < end, "The window did not get there."
            time.sleep(0.2)
