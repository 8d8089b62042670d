#!/usr/bin/env python3
"""Build a bundle that needs no Python, for the system that this runs on.

It works in a fresh environment, so that nothing else that is installed gets into the bundle.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DESKTOP = ROOT / "packaging" / "desktop"
BESIDE = {
    "linux": [
        *(DESKTOP / name for name in ("register.sh", "mshi-desktop.desktop", "mshi-desktop.xml")),
        ROOT / "resources" / "icons" / "mshi-desktop.svg",
    ],
    "win32": [DESKTOP / "register.cmd"],
}
"""What lies beside the programs, to enter them in the desktop's menus."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="(default dist)")
    parser.add_argument(
        "--extra",
        action="append",
        default=[],
        choices=["heic", "video"],
        help="include these codecs, which are under the GPL",
    )
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        venv.create(Path(work, "environment"), with_pip=True, symlinks=os.name != "nt")
        python = Path(work, "environment", "Scripts" if os.name == "nt" else "bin", "python")
        project = f"{ROOT}[{','.join(['bundle', *given.extra])}]"
        subprocess.check_call([python, "-m", "pip", "install", "--no-compile", project])
        places = [f"--distpath={given.out.resolve()}", f"--workpath={work}"]
        recipe = HERE / "mshi-desktop.spec"
        subprocess.check_call([python, "-m", "PyInstaller", "-y", *places, recipe], cwd=work)
    for file in (ROOT / "LICENSE", *BESIDE.get(sys.platform, ())):
        shutil.copy(file, given.out / "mshi-desktop")
    print(f"The bundle is in {given.out}.")


if __name__ == "__main__":
    main()
