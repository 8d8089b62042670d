"""A progress bar on the terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

lazy from tqdm import tqdm

from mshi_desktop.hooks import Hooks


@contextmanager
def progress_bar() -> Iterator[Hooks]:
    """Show progress on a terminal, once a run has taken long enough to wonder."""
    layout = "{desc} {bar} {elapsed}"
    with tqdm(total=1, bar_format=layout, delay=0.5, leave=False, disable=None, miniters=0) as bar:

        def show(stage: str, done: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.update(done - bar.n)

        yield Hooks(progress=show)
