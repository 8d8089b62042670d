#!/usr/bin/env python3
"""Set a checkout up from nothing, and then open the application or run the tests.

It makes `.venv` in the checkout and, on Linux, installs the system libraries that Qt needs.
"""

import argparse
import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

# What Qt's wheels load but do not bring, and the Debian or Ubuntu package of each.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["open", "test", "install"])
    parser.add_argument(
        "rest",
        nargs=argparse.REMAINDER,
        help="arguments for mshi-desktop or pytest, or the extras to install",
    )
    given = parser.parse_args()
    if sys.version_info < (3, 15):  # noqa: UP036  (this script is what tells the user)
        sys.exit("MSHi Desktop needs Python 3.15 or later.")
    if sys.platform == "linux":
        install_system_packages()
    install_project({"open": [], "test": ["test"], "install": given.rest}[given.task])
    if given.task == "open":
        return subprocess.call(
            [PROGRAMS / "mshi-desktop", *(given.rest or ["--sample", "astronaut"])]
        )
    if given.task == "test":
        words = given.rest or ["--numprocesses=2", "--dist=worksteal"]
        return subprocess.call([PROGRAMS / "python", "-m", "pytest", *words], cwd=ROOT)
    return 0


def install_system_packages() -> None:
    missing = [library for library in LIBRARIES if not loads(library)]
    packages = [LIBRARIES[library] for library in missing]
    if not importlib.util.find_spec("ensurepip"):
        packages.append(f"python3.{sys.version_info.minor}-venv")
    if not packages:
        return
    if not shutil.which("apt-get"):
        print(f"Qt may need {', '.join(missing)}; install them if the window does not open.")
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    install = [*sudo, "apt-get", "install", "--yes", "--no-install-recommends", *packages]
    if sudo:
        print(
            f"Some system packages are missing. This would install them:\n  {shlex.join(install)}"
        )
        if not sys.stdin.isatty() or input("Run it now? [y/N] ").strip().lower() not in (
            "y",
            "yes",
        ):
            sys.exit("Nothing was installed. Run that command, and then this one again.")
    subprocess.call([*sudo, "apt-get", "update"])  # One broken source must not stop the rest.
    subprocess.check_call(install)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_project(extras: list[str]) -> None:
    """Install into the environment, unless this was done for the same `pyproject.toml`."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    stamps = [ENVIRONMENT / f"installed-{digest}-{part}" for part in ["project", *extras]]
    if all(stamp.exists() for stamp in stamps):
        return
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    target = f".[{','.join(extras)}]" if extras else "."
    subprocess.check_call(
        [PROGRAMS / "python", "-m", "pip", "install", "--editable", target], cwd=ROOT
    )
    # pip leaves an editable project without bytecode, and Python may be told to write none.
    subprocess.call([PROGRAMS / "python", "-m", "compileall", "-q", ROOT / "mshi_desktop"])
    for stamp in stamps:
        stamp.touch()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as error:
        sys.exit(f"The set-up stopped: {shlex.join(map(str, error.cmd))} failed.")
