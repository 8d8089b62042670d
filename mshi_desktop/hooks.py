"""How long work reports its progress, and learns that it is no longer wanted."""

from collections.abc import Callable
from dataclasses import dataclass

from mshi_desktop.errors import Cancelled

Tick = Callable[[float], None]
"""Called with the share of a stage that is done. It raises `Cancelled` to abandon the rest."""


def no_tick(_done: float) -> None:
    """The tick of work that nobody watches."""


@dataclass(frozen=True)
class Hooks:
    """The caller's view of a job. Both are called on the thread that runs it."""

    progress: Callable[[str, float], None] | None = None
    """Gets the name of the current stage, and the share of it that is done."""
    cancel: Callable[[], bool] | None = None
    """Answers True once the job should stop."""

    def announce(self, stage: str, done: float = 0.0) -> None:
        """Report progress, without giving the caller a chance to cancel."""
        if self.progress:
            self.progress(stage, done)

    def stage(self, name: str) -> Tick:
        """Begin a stage, and return its tick."""

        def tick(done: float) -> None:
            if self.cancel and self.cancel():
                raise Cancelled
            self.announce(name, done)

        tick(0.0)
        return tick


NO_HOOKS = Hooks()
