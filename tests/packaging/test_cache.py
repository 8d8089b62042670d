"""Each test upgrades a small package of kernels under a cache that is already filled."""

import importlib
import sys

import pytest

from mshi_desktop.algorithms import cache

KERNEL = """
from mshi_desktop.algorithms.jit import kernel
{imports}

@kernel
def answer(value):
    return {call}(value)
"""
HELPER = """
from mshi_desktop.algorithms.jit import {kind}
from upgraded.numbers import STEP

@{kind}
def more(value):
    return value + STEP
"""


class Package:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.write(__init__="", numbers="STEP = 1", other="", helper=HELPER.format(kind="inline"))
        self.write(top=KERNEL.format(imports="from upgraded.helper import more", call="more"))

    def write(self, **sources):
        for name, source in sources.items():
            (self.folder / f"{name}.py").write_text(source)

    def forget(self):
        for name in [name for name in sys.modules if name.startswith("upgraded")]:
            del sys.modules[name]
        cache._fingerprint.cache_clear()
        cache._read.cache_clear()
        importlib.invalidate_caches()

    def start(self, value=10):
        """Return the answer, as a new process would, and whether it had to be compiled."""
        self.forget()
        answer = importlib.import_module("upgraded.top").answer
        return answer(value), not answer.stats.cache_hits

    def stored(self):
        return sorted(self.folder.glob("__pycache__/top.*.nbc"))


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    package = Package(tmp_path / "upgraded")
    yield package
    package.forget()


@pytest.mark.parametrize(
    ("kind", "imports", "call"),
    [
        ("inline", "from upgraded.helper import more", "more"),
        ("kernel", "from upgraded import (\n    other,\n    helper,\n)", "helper.more"),
        ("kernel", "from .helper import more as plus", "plus"),
        ("inline", "lazy from upgraded.helper import more\nplus = more", "plus"),
        ("inline", "import upgraded.helper", "upgraded.helper.more"),
    ],
)
def test_a_change_two_files_away_takes_effect(package, kind, imports, call):
    package.write(helper=HELPER.format(kind=kind), top=KERNEL.format(imports=imports, call=call))
    assert package.start() == (11, True)
    package.write(numbers="STEP = 2")
    assert package.start() == (12, True)
    assert len(package.stored()) == 1


def test_nothing_is_compiled_again_for_a_file_that_it_does_not_use(package):
    package.start()
    package.write(other="CHANGED = True", numbers="STEP = 1")
    assert package.start() == (11, False)


def test_code_for_another_signature_is_never_run(package):
    package.start(10)
    package.start(0.5)
    first, second = package.stored()
    codes = first.read_bytes(), second.read_bytes()
    first.write_bytes(codes[1])
    second.write_bytes(codes[0])
    assert package.start(0.5) == (1.5, True)


@pytest.mark.parametrize("kept", [0, 32, 2000])
def test_a_file_that_was_cut_short_is_made_again(package, kept):
    package.start()
    (file,) = package.stored()
    file.write_bytes(file.read_bytes()[:kept])
    assert [package.start(), package.start()] == [(11, True), (11, False)]
