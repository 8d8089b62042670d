"""Where machine code is kept, and when it is too old to use.

numba ties a kernel's code to the kernel's own file, although the code holds every helper and
constant that it took from other files. After an upgrade it would run the old ones. Its numbered
files can also get mixed up when two processes compile at once, as a batch's workers do.
"""

import contextlib
import hashlib
import pickle
import re
import sys
import uuid
from collections.abc import Callable
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

# Parsing the files properly would slow every start.
IMPORT = re.compile(r"^ *(?:lazy )?(?:from ([\w.]+) )?import (\([^)]*\)|.*)", re.MULTILINE)


class KernelCache(FunctionCache):
    """numba chooses the folder: beside the source if it may write there, or else the user's."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stem = Path(self.cache_path, self._impl.filename_base)
        self._cache_file = _Shelf(stem, _fingerprint(function.__module__))


class _Shelf:
    """One file for each signature and processor, which starts with what it was made from."""

    def __init__(self, stem: Path, fingerprint: bytes) -> None:
        self._stem, self._fingerprint = stem, fingerprint

    def load(self, key: object) -> Any:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):  # Compile it again.
            with self._path(key).open("rb") as file:
                if file.read(len(self._fingerprint)) != self._fingerprint:
                    return None
                stored_key, code = pickle.load(file)
            return code if stored_key == key else None

    def save(self, key: object, code: Any) -> None:
        draft = self._stem.with_name(f"{uuid.uuid4().hex}.tmp")
        try:
            draft.write_bytes(self._fingerprint + dumps((key, code)))
            draft.replace(self._path(key))
        except OSError:  # A full disk only costs the next start its time.
            draft.unlink(missing_ok=True)

    def _path(self, key: object) -> Path:
        return Path(f"{self._stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc")


@cache
def _fingerprint(module: str) -> bytes:
    """Digest numba's version, the module, and all that it imports from its own package."""
    root = Path(sys.modules[module.partition(".")[0]].__path__[0])
    digests, waiting = {}, [module]
    while waiting:
        if (name := waiting.pop()) not in digests:
            digests[name], imported = _read(root, name)
            waiting += imported
    return hashlib.sha256(repr((numba.__version__, sorted(digests.items()))).encode()).digest()


@cache
def _read(root: Path, module: str) -> tuple[str, list[str]]:
    """Return the digest of a module's source, and each name in it that may be another module."""
    place = root.joinpath(*module.split(".")[1:])
    if place.is_dir():
        package, file = module, place / "__init__.py"
    else:
        package, file = module.rpartition(".")[0], place.with_suffix(".py")
    source = file.read_text("utf-8") if file.is_file() else ""
    names = []
    for origin, listed in IMPORT.findall(source):
        parent = resolve_name(origin, package) + "." if origin else ""
        names += [parent[:-1], *(parent + word for word in re.findall(r"[\w.]+", listed))]
    own = [name for name in names if name.partition(".")[0] == root.name]
    return hashlib.sha256(source.encode()).hexdigest(), own
