"""The one place that sets numba's flags."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from mshi_desktop.algorithms.cache import KernelCache

FLAGS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on first use, and keep the machine code on disk.

    Kernels are serial and release the GIL; `parallel.py` spreads them over the cores.
    """
    compiled = numba.njit(function, nogil=True, **FLAGS)
    # With no writable folder numba refuses to cache. Compiling at each start still works.
    with contextlib.suppress(RuntimeError):
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def inner[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call. It needs no wrapper, which is slow to compile."""
    return cast(Function, register_jitable(**FLAGS)(function))


def inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a small helper into each kernel that calls it."""
    return cast(Function, numba.njit(function, inline="always", **FLAGS))


@contextlib.contextmanager
def watch_compiling(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` whenever a kernel has to be compiled, which takes long enough to mention."""

    class Listener(event.Listener):
        def on_start(self, _event: event.Event) -> None:
            announce()

        def on_end(self, _event: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
