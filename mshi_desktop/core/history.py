"""The steps computed so far along one course, within a budget of memory."""

import math
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import imagecodecs
import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Levels
from mshi_desktop.core.gradual import Unfinished, Watched
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.method import ENTROPY, Method, State
from mshi_desktop.core.sorting.palette import Palette
from mshi_desktop.hooks import Tick, no_tick

BUDGET_BYTES = 256 << 20
PREVIEW_PIXELS = 1 << 20


@dataclass(frozen=True)
class Record:
    """What is kept of every step, however many there are."""

    quantities: Mapping[str, float]
    memory: Any
    summary: Array | Palette
    """Its histogram, or the palette that is its whole picture."""

    @property
    def palette(self) -> Palette | None:
        return self.summary if isinstance(self.summary, Palette) else None

    @property
    def counts(self) -> Array:
        return self.summary.counts() if isinstance(self.summary, Palette) else self.summary


class History:
    """Every step's record, and as many of their pictures as the budget allows.

    A picture that is dropped leaves a small preview, and is computed again when asked for.
    One thread may extend a history while others read it.
    """

    def __init__(self, working: Working, method: Method) -> None:
        self.working = working
        self.records: list[Record] = []
        self.preview_stride = math.ceil(math.sqrt(working.image.valid.size / PREVIEW_PIXELS))
        self.method = method
        self.unfinished: Unfinished | None = None
        """The step that `extend` is computing, if the method shows it as it fills in."""
        self._pictures: dict[int, Levels] = {}
        self._previews: dict[int, bytes] = {}
        self._lock = threading.Lock()
        self._add(0, State(working.levels))

    def extend(self, tick: Tick, carried: Any = None) -> Any:
        """Compute one more step, and return what it carries for the next.

        A stopped run may still be at it when another begins.
        """
        index, shown = len(self.records), None

        def show(levels: Levels) -> None:
            nonlocal shown
            self.unfinished = shown = Unfinished(index, levels)

        before = Watched(**vars(self.state(index - 1, tick)) | {"carried": carried}, show=show)
        try:
            after = self.method.advance(self.working, before, tick)
            self._add(index, after)
            return after.carried
        finally:
            if self.unfinished is shown:
                self.unfinished = None

    def state(self, index: int, tick: Tick = no_tick) -> State:
        """Return a step's state, computing it again from the nearest kept step if need be."""
        if palette := self.records[index].palette:
            return self._state(index, palette)
        if self.preview_stride == 1:  # The preview of a small image is all of it.
            return self._state(index, self.at_hand(index)[0])
        with self._lock:
            start = max(kept for kept in self._pictures if kept <= index)
            levels = self._pictures[start]
        carried = None
        for step in range(start, index):
            before = replace(self._state(step, levels), carried=carried)
            after = self.method.advance(self.working, before, tick)
            levels, carried = after.levels, after.carried
            self._keep(step + 1, levels)
        return self._state(index, levels)

    def at_hand(self, index: int) -> tuple[Levels, int]:
        """Return at once a step's picture or its preview, and the stride of what is returned."""
        if palette := self.records[index].palette:
            every = slice(None, None, self.preview_stride)
            return palette.levels((every, every)), self.preview_stride
        with self._lock:
            if index in self._pictures:
                return self._pictures[index], 1
            packed = self._previews[index]
        stride = self.preview_stride
        shape = self.working.levels[::stride, ::stride].shape
        unpacked = bytearray(imagecodecs.zstd_decode(packed))
        return np.frombuffer(unpacked, np.uint16).reshape(shape), stride

    def _state(self, index: int, picture: Levels | Palette) -> State:
        record = self.records[index]
        counts = None if record.palette else record.counts
        return State(picture, record.memory, record.quantities, counts)

    def _add(self, index: int, state: State) -> None:
        summary: Array | Palette
        if palette := state.palette:
            summary, entropy = palette, palette.entropy
        else:
            summary = self.working.counts(state.levels) if state.counts is None else state.counts
            entropy = algorithms.entropy_of_counts(summary)
        record = Record({ENTROPY.key: entropy, **state.quantities}, state.memory, summary)
        with self._lock:
            if index == len(self.records):  # Another run on this history may have been quicker.
                self.records.append(record)
                if not palette:
                    self._pictures[index] = state.levels
        if not palette:
            self._keep(index, state.levels)

    def _keep(self, index: int, levels: Levels) -> None:
        """Keep this picture, and drop those that are cheapest to compute again."""
        with self._lock:
            self._pictures[index] = levels
        while spare := self._spare_picture(index):
            step, picture = spare
            if step not in self._previews:  # Packed outside the lock, for which viewers wait.
                small = picture[:: self.preview_stride, :: self.preview_stride].tobytes()
                self._previews[step] = bytes(imagecodecs.zstd_encode(small, level=1))
            with self._lock:
                self._pictures.pop(step, None)

    def _spare_picture(self, wanted: int) -> tuple[int, Levels] | None:
        """Choose a step to drop, if over budget. The input, the newest and the `wanted` stay."""
        with self._lock:
            if (len(self._pictures) - 1) * self.working.levels.nbytes <= BUDGET_BYTES:
                return None
            kept = sorted(self._pictures)
            gaps = {
                step: after - before
                for before, step, after in zip(kept, kept[1:], kept[2:], strict=False)
                if step != wanted
            }
            if not gaps:
                return None
            step = min(gaps, key=gaps.__getitem__)
            return step, self._pictures[step]
