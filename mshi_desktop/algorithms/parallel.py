"""Spread serial kernels over the cores, with progress and cancelling between the pieces.

numba's own `parallel=True` is avoided: it aborts when two threads use it at once.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from typing import Any, Self

import numba
import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.errors import Cancelled
from mshi_desktop.hooks import Tick, no_tick

BAND_PIXELS = 1 << 20
SMALLEST_BAND_PIXELS = 1 << 15
TICK_SECONDS = 0.02


def thread_count() -> int:
    """Return how many threads work at once: every core, unless NUMBA_NUM_THREADS says fewer."""
    return int(numba.config.NUMBA_NUM_THREADS)


@cache
def _pool(threads: int, _process: int) -> ThreadPoolExecutor:
    # The process is part of the key because a forked child inherits no threads.
    # One thread more than `spread` needs lets work that runs `alongside` spread too.
    return ThreadPoolExecutor(threads, thread_name_prefix="mshi")


def spread[Piece, Answer](
    work: Callable[[Piece], Answer], pieces: Sequence[Piece], tick: Tick = no_tick
) -> list[Answer]:
    """Return `work(piece)` for each piece, in order. `tick` runs on the calling thread only."""
    answers: dict[int, Answer] = {}
    waiting = iter(range(len(pieces)))

    def take_pieces(after_each: Tick) -> None:
        for index in waiting:
            answers[index] = work(pieces[index])
            after_each(len(answers) / len(pieces))

    # The caller works too, so a short job never waits for a busy or sleeping pool.
    threads = thread_count()
    helpers = [
        _pool(threads, os.getpid()).submit(take_pieces, no_tick)
        for _ in range(min(threads, len(pieces)) - 1)
    ]
    try:
        take_pieces(tick)
    finally:
        for _ in waiting:  # Leave the helpers nothing more to take.
            pass
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return [answers[index] for index in range(len(pieces))]


def together(*works: Callable[[], Any], tick: Tick = no_tick) -> list[Any]:
    """Return the answer of each of some unlike works. The longest should come first."""
    return spread(lambda work: work(), works, tick)


@contextmanager
def alongside[Answer](work: Callable[[Tick], Answer]) -> Iterator[Callable[[], Answer]]:
    """Start `work` on another thread, and give a function that waits for its answer.

    Leaving the block abandons it at its next tick.
    """
    threads = thread_count()
    with _Relay() as tick:
        helper = _pool(threads, os.getpid()).submit(work, tick) if threads > 1 else None
        yield lambda: helper.result() if helper and not helper.cancel() else work(tick)


def stoppable[Answer](work: Callable[[Tick], Answer], pixels: int, tick: Tick) -> Answer:
    """Return `work(tick)`, with frequent ticks even if it has long kernels that cannot be cut up.

    On many pixels it runs on a thread of its own. Once `tick` raises, it is abandoned, and ends at
    its own next tick. So it must leave nothing half changed that others can see.
    """
    if pixels <= BAND_PIXELS or tick is no_tick:
        return work(tick)
    with _Relay() as relay:
        thread = ThreadPoolExecutor(1, thread_name_prefix="mshi")
        answer = thread.submit(work, relay)
        thread.shutdown(wait=False)
        while not wait([answer], TICK_SECONDS).done:
            tick(relay.done)
        tick(relay.done)
        return answer.result()


class _Relay:
    """A tick for work on another thread. It cancels that work once its block is left."""

    done = 0.0
    left = False

    def __call__(self, done: float) -> None:
        if self.left:
            raise Cancelled
        self.done = done

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.left = True


def bands(shape: tuple[int, ...]) -> list[slice]:
    """Cut an image's rows into bands: one for each thread, or more if they would be large."""
    rows, columns = shape[:2]
    pixels = max(SMALLEST_BAND_PIXELS, min(BAND_PIXELS, -(-rows * columns // thread_count())))
    height = -(-pixels // columns)
    return [slice(top, min(top + height, rows)) for top in range(0, rows, height)]


def stretches(stop: int, length: int = BAND_PIXELS) -> list[slice]:
    """Cut the indices below `stop` into stretches of one length, and a shorter last one."""
    return [slice(start, min(start + length, stop)) for start in range(0, stop, length)]


def copied(image: Array, tick: Tick = no_tick) -> Array:
    """Return a C-ordered copy. Fresh memory is slow enough to touch that this is worth sharing."""
    out = np.empty(image.shape, image.dtype)
    spread(lambda band: np.copyto(out[band], image[band]), bands(image.shape), tick)
    return out


def part(tick: Tick, start: float, end: float) -> Tick:
    """Return the tick of the work that takes a stage from one share to another."""
    return lambda done: tick(start + done * (end - start))


def held(tick: Tick, done: float) -> Tick:
    """Return a tick that gives chances to cancel, and leaves the progress at `done`."""
    return part(tick, done, done)
