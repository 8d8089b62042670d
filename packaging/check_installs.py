"""Install the project in each way that users do, outside the checkout, and use it there.

Run it on Linux with the checkout's `.venv/bin/python`. All but `quick` download packages, compile
every kernel afresh, and need Xvfb and xdotool.
"""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from trial import Trial

ROOT = Path(__file__).resolve().parent.parent
SUITE = ["tests/files", "tests/cli", "tests/methods", "tests/batch", "tests/packaging"]
"""The tests that lean most on libraries. The trial covers the window."""
TEST_TOOLS = "hypothesis networkx pandas pycocotools pypng pytest pytest-qt rasterio"


def quick(place: Path, _python: str) -> None:
    """The wheel holds every file, and `mshi segment` runs from it, on this Python's libraries."""
    wheel, site = _build_wheel(place), place / "site"
    listed = subprocess.check_output(
        ["git", "ls-files", "-z", "mshi_desktop", "resources"], cwd=ROOT
    )
    wanted = {
        "mshi_desktop/" + n.removeprefix("mshi_desktop/") for n in listed.decode().split("\0")
    }
    with zipfile.ZipFile(wheel) as archive:
        held = set(archive.namelist())
    assert not (missing := wanted - held - {"mshi_desktop/"}), f"The wheel lacks {missing}."
    assert not (stray := [n for n in held if "__pycache__" in n]), f"The wheel holds {stray}."
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in held)
    _run(sys.executable, "-m", "pip", "install", "-q", "--no-deps", f"--target={site}", wheel)
    Trial(site / "bin", place, PYTHONPATH=str(site)).segment_twice()


def wheel(place: Path, python: str) -> None:
    """A wheel, in a fresh environment."""
    _use(Trial(_install(place, python, _build_wheel(place)), place))


def git(place: Path, python: str) -> None:
    """The last commit, by `pip install git+file://…`."""
    _use(Trial(_install(place, python, f"git+{ROOT.as_uri()}"), place))


def read_only(place: Path, python: str) -> None:
    """A wheel, where its user cannot write. Root gives a Python that all may run."""
    trial = Trial(_install(place, python, _build_wheel(place)), place)
    trial.forbid_writing(trial.programs.parent)
    _use(trial)
    assert all(file.is_relative_to(trial.home / ".cache") for file in trial.kernels())


def lowest(place: Path, python: str) -> None:
    """The lowest version of each library that is declared, with part of the test suite."""
    programs, pins = _install(place, python, "uv"), place / "lowest.txt"
    extras = [f"--extra={name}" for name in ("heic", "video", "cluster")]
    uv = (programs / "uv", "--quiet", "pip")
    target = f"--python={programs / 'python'}"
    lowest = (
        "--resolution=lowest-direct",
        "--no-build",
        f"--output-file={pins}",
        ROOT / "pyproject.toml",
    )
    _run(*uv, "compile", target, *extras, *lowest)
    tools = [*TEST_TOOLS.split(), "scikit-image>=0.27.0rc1", "scikit-learn", "shapely"]
    _run(*uv, "install", target, f"--requirements={pins}", _build_wheel(place), *tools)
    _use(Trial(programs, place))
    # A copy of the tests, or they would import the checkout.
    _run("cp", "-R", "tests", "docs", "packaging", "resources", "LICENSE", place, folder=ROOT)
    _run(programs / "pytest", "-q", "--import-mode=importlib", "-Wignore", *SUITE, folder=place)


def bundle(place: Path, python: str) -> None:
    """The bundle, read-only, once the environment that built it is gone."""
    _run(python, ROOT / "packaging" / "bundle" / "build.py", f"--out={place}")
    trial = Trial(place / "mshi-desktop", place)
    trial.forbid_writing(trial.programs)
    _use(trial, every_lesson=True)
    trial.everything_that_loads_by_name()


CHECKS = {
    check.__name__.replace("_", "-"): check
    for check in (quick, wheel, git, read_only, lowest, bundle)
}


def main() -> None:
    listed = "\n".join(f"{name:10} {check.__doc__}" for name, check in CHECKS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=listed, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checks", nargs="+", choices=CHECKS, metavar="CHECK")
    parser.add_argument("--python", default=sys.executable, help="the Python to install for")
    parser.add_argument("--keep", type=Path, help="a folder to leave installs and screenshots in")
    given = parser.parse_args()
    for name in given.checks:
        with contextlib.ExitStack() as stack:
            parent = given.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            place = parent.resolve() / name
            place.mkdir(parents=True)
            if not given.keep:
                parent.chmod(0o755)  # Another user may have to get in.
            CHECKS[name](place, given.python)
        print(f"{name}: passed", flush=True)


def _use(trial: Trial, every_lesson: bool = False) -> None:
    trial.segment_twice()
    trial.window(every_lesson)
    trial.commands()


def _build_wheel(place: Path) -> Path:
    _run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", f"--wheel-dir={place}", ROOT)
    return next(place.glob("*.whl"))


def _install(place: Path, python: str, what: str | Path) -> Path:
    """Return the folder of programs of a new environment."""
    _run(python, "-m", "venv", place / "environment")
    programs = place / "environment" / "bin"
    _run(programs / "pip", "install", "-q", "--no-compile", what)
    return programs


def _run(*command: str | Path, folder: Path | None = None) -> None:
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.check_call(command, cwd=folder, env=variables)


if __name__ == "__main__":
    main()
