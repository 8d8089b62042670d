"""What both of the bundle's programs run. The program's name tells which one it is."""

import multiprocessing
import os
import sys
from pathlib import Path


def main() -> int:
    # PyInstaller gives matplotlib a new folder at each start, where it would list the fonts anew.
    os.environ.pop("MPLCONFIGDIR", None)
    # Kernels go to the user's cache, since writing into a bundle would break its signature.
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "UserProvidedCacheLocator,UserWideCacheLocator"
    multiprocessing.freeze_support()  # A batch's workers are this same program, and end in here.
    if Path(sys.executable).stem == "mshi":
        from mshi_desktop.cli.main import main as run
    else:
        from mshi_desktop.gui.main import main as run
    return run()


if __name__ == "__main__":
    sys.exit(main())
