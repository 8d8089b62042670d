"""Time and check a batch on a folder of photographs, with one broken file added.

python tests/benchmarks/batch.py FOLDER speed|memory|resume|next [COUNT]
"""

import filecmp
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

import mshi_desktop as mshi

BERKELEY = Path(__file__).parents[3] / "shared" / "data" / "bsds500"
COMMAND = [sys.executable, "-c", "from mshi_desktop.cli.main import main; exit(main())", "batch"]


def start(source, out, *flags):
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    return subprocess.Popen([*COMMAND, source, "--out", out, *flags], **quiet)


def done(out):
    return len(list(out.glob(".mshi-batch/[!.]*.record")))


def speed(source, scratch):
    """The whole command, start-up included, against a warm loop of mshi.segment(path).labels"""
    paths = sorted(source.glob("*.jpg"))
    mshi.segment(paths[0])
    began = time.perf_counter()
    for path in paths:
        _ = mshi.segment(path).labels
    times = [time.perf_counter() - began]
    for _ in range(2):
        began = time.perf_counter()
        start(source, scratch / "out").wait()
        times.append(time.perf_counter() - began)
    bare, batch, again = times
    print(
        f"bare {bare:.1f} s, batch {batch:.1f} s: {batch / bare:.2f}×; a second run {again:.1f} s"
    )


def memory(source, scratch):
    """The most memory that the command and its workers hold, in each fifth of the images"""
    total, peaks = len(list(source.iterdir())), np.zeros(5)
    command = start(source, scratch / "out")
    while command.poll() is None:
        with suppress(psutil.Error):
            family = [parent := psutil.Process(command.pid), *parent.children()]
            fifth = min(4, 5 * done(scratch / "out") // total)
            peaks[fifth] = max(peaks[fifth], sum(each.memory_info().rss for each in family))
        time.sleep(0.1)
    print(", ".join(f"{peak / 1e6:.0f} MB" for peak in peaks))


def resume(source, scratch):
    """A clean run, against one killed halfway and resumed, and one on two Dask workers"""
    from distributed import LocalCluster

    statuses = [start(source, scratch / "clean").wait()]
    command = start(source, scratch / "killed")
    while done(scratch / "killed") < len(list(source.iterdir())) // 2:
        time.sleep(0.02)
    command.kill()
    statuses.append(start(source, scratch / "killed").wait())
    quiet = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=quiet,
    ) as cluster:
        statuses.append(
            start(source, scratch / "dask", "--scheduler", cluster.scheduler_address).wait()
        )
    print("exit statuses", statuses)
    for name in ("killed", "dask"):
        files = {
            p.name for each in ("clean", name) for p in (scratch / each).iterdir() if p.is_file()
        }
        same, _, _ = filecmp.cmpfiles(scratch / "clean", scratch / name, files, shallow=False)
        print(f"{name}: {len(same)} of {len(files)} files have the same bytes")


def next_(source, scratch):
    """From Next to the frame that shows the image's regions, with work to save on each"""
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication
    from window import Stopwatch, main_window

    application = QApplication([])
    sys.setswitchinterval(0.001)
    window = main_window(
        QSettings(str(scratch / "settings.ini"), QSettings.Format.IniFormat), scratch
    )
    window.show()
    watch, folders, session = Stopwatch(window), window.folders, window.session
    window.opening.open(source)
    for command, steps in (
        (folders.next, len(list(source.glob("*.jpg"))) - 1),
        (folders.previous, 1),
    ):
        times = []
        for _ in range(steps):
            watch.until(lambda: folders.shelf.current and not session.running)
            window.toolbox.tool.use(
                [(session.image.shape[1] / 2, session.image.shape[0] / 2)], False
            )
            watch.until(lambda: not (folders.visiting.calm.isActive() or window.workers.busy))
            left, began = session.image, time.perf_counter()
            command.trigger()
            watch.until(
                lambda left=left: (
                    session.image is not left and window.view.scene.cut and watch.drawn()
                )
            )
            window.image.canvas.viewport().repaint()
            times.append(1000 * (time.perf_counter() - began))
        print(
            f"{command.iconText()}: median {np.median(times):.0f} ms, longest {max(times):.0f} ms"
        )
    window.close_unasked()
    window.workers.join()
    application.quit()


if __name__ == "__main__":
    folder, wanted, *count = sys.argv[1:] or (BERKELEY, "speed")
    measure = {each.__name__.strip("_"): each for each in (speed, memory, resume, next_)}[wanted]
    with tempfile.TemporaryDirectory() as name:
        (images := Path(name, "images")).mkdir()
        for each in sorted(Path(folder).rglob("*.jpg"))[: int(*count) or None]:
            shutil.copy(each, images)
        (images / "broken.png").write_bytes(b"\x89PNG")
        print(measure.__doc__)
        measure(images, Path(name))
