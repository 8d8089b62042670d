"""A value that is worked out only if somebody asks for it."""

import threading
from collections.abc import Callable
from typing import Self


class Deferred[Value]:
    """Any number of threads get the same value. What it was made from is then let go."""

    def __init__(self, make: Callable[[], Value]) -> None:
        self._make: Callable[[], Value] | None = make
        self._lock = threading.Lock()

    @classmethod
    def of(cls, value: Value) -> Self:
        """Wrap a value that is already known."""
        known = cls(lambda: value)
        known.get()
        return known

    @property
    def known(self) -> bool:
        return self._make is None

    def get(self) -> Value:
        with self._lock:
            if self._make:
                self._value, self._make = self._make(), None
            return self._value
