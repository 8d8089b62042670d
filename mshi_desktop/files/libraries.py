"""The libraries that this installation runs on, with their versions and licences."""

import platform
import re
import sysconfig
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import Distribution, distributions
from pathlib import Path

from mshi_desktop.assets import RESOURCES

PROJECT = "mshi-desktop"
EXTRAS = ("", "heic", "video", "cluster")
"""Those that the application uses. The others are for working on it."""
LICENCES = RESOURCES / "licences"
LICENCE_FILE = re.compile(r"(^|/)(licen[sc]e|copying|notice)(?!.*\.pyc?$)", re.IGNORECASE)
LONGEST_NAME = 60  # The field for a licence's name often holds its whole text.
COPYLEFT_CODECS = ("imageio-ffmpeg", "pillow-heif", "pillow_heif")  # Their metadata omits them.
QT_NOTICE = """\
Qt and Qt for Python are copyright The Qt Company Ltd. and other contributors.
MSHi Desktop uses them unchanged, under the GNU Lesser General Public License,
which follows with the General Public License that it builds on. They are
separate libraries, which you may replace. Their source code is at
https://download.qt.io/official_releases/."""


@dataclass(frozen=True)
class Library:
    name: str
    version: str
    licence: str
    terms: Callable[[], str]
    """Reads the licence's text."""


def libraries() -> list[Library]:
    """Return this project, Python, Qt, and then every other installed library that it uses."""
    found = distributions_used()
    ours, qt = found.pop(PROJECT), found.pop("pyside6-essentials")
    del found["shiboken6"]  # It is a part of Qt for Python.
    return [
        Library("MSHi Desktop", ours.version, _licence(ours), partial(_terms, ours)),
        Library("Python", platform.python_version(), "PSF-2.0", python_terms),
        Library("Qt and PySide6", qt.version, "LGPL-3.0", _qt_terms),
        *(
            Library(each.name, each.version, _licence(each), partial(_terms, each))
            for _, each in sorted(found.items())
        ),
    ]


def distributions_used() -> dict[str, Distribution]:
    """Return this project and whatever it needs, directly or not, by name."""
    found: dict[str, Distribution] = {}
    names = [PROJECT]
    while names:
        name = names.pop()
        if name not in found and (installed := next(iter(distributions(name=name)), None)):
            found[name] = installed
            names += _needs(installed, EXTRAS if name == PROJECT else ("",))
    return found


def _needs(library: Distribution, extras: tuple[str, ...]) -> Iterator[str]:
    for line in library.requires or ():
        extra = re.search(r"extra *== *['\"](.+?)['\"]", line)
        if (extra[1] if extra else "") in extras:
            yield re.sub(r"[_.]", "-", re.split(r"[^\w.-]", line)[0]).lower()


def _licence(library: Distribution) -> str:
    facts = library.metadata
    stated = facts.get_all("License-Expression") or facts.get_all("License") or []
    classes = [each for each in facts.get_all("Classifier", []) if each.startswith("License ::")]
    names = [each for each in stated if 0 < len(each) <= LONGEST_NAME] or [
        each.split(" :: ")[-1].removesuffix(" License") for each in classes
    ]
    codecs = ["with codecs under the GPL"] * (library.name in COPYLEFT_CODECS)
    return ", ".join(names + codecs) or "See its text"


def _terms(library: Distribution) -> str:
    """Return every licence that a library brings, which covers what is compiled into it too."""
    files = [file for file in library.files or () if LICENCE_FILE.search(file.as_posix())]
    files = [file for file in files if file.parts[0] != "mshi_desktop"]  # Those are Qt's.
    files.sort(key=lambda file: (".dist-info" not in file.parts[0], len(file.parts)))
    texts = [(file.name, _read(Path(str(file.locate())))) for file in files]
    if len(texts) == 1:
        return texts[0][1]
    joined = "\n\n".join(f"── {name} ──\n\n{text}" for name, text in texts if text)
    return joined or "\n".join(library.metadata.get_all("License") or [_licence(library)])


def _qt_terms() -> str:
    return "\n\n".join([QT_NOTICE, *(_read(LICENCES / f"{n}-3.0.txt") for n in ("LGPL", "GPL"))])


def python_terms() -> str:
    """A bundle has the text among its resources. Windows keeps it above the standard library."""
    library = Path(sysconfig.get_path("stdlib"))
    places = (LICENCES / "Python.txt", library / "LICENSE.txt", library.parent / "LICENSE.txt")
    return next(filter(None, map(_read, places)), "See https://docs.python.org/3/license.html.")


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace").rstrip() if path.is_file() else ""
