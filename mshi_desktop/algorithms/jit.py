"""The one place that sets numba's flags."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the machine code on disk.

    Kernels are serial and release the GIL; `parallel.py` spreads them over the cores.
    """
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    # With no writable folder numba refuses to cache. Compiling at each start still works.
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Compile a small helper into each kernel that calls it."""
    return cast(Function, numba.njit(function, inline="always", error_model="numpy"))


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
