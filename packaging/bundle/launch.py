"""What both of the bundle's programs run. The program's name tells which one it is."""

import multiprocessing
import os
import sys
from pathlib import Path


def main() -> int:
    # PyInstaller gives matplotlib a new folder at each start, where it would list the fonts anew.
    os.environ.pop("MPLCONFIGDIR", None)
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "kernel_folder.Locator"
    multiprocessing.freeze_support()  # A batch's workers are this same program, and end in here.
    if sys.platform == "linux":
        # A file manager that we start must not load our libraries. Workers find them afresh.
        os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    if Path(sys.executable).stem == "mshi":
        from mshi_desktop.cli.main import main as run
    else:
        from mshi_desktop.gui.main import main as run
    return run()


if __name__ == "__main__":
    sys.exit(main())
