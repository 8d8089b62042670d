"""One entry of the table of exports, and the checks that come before any writing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mshi_desktop.core.image import Image
from mshi_desktop.errors import MshiError
from mshi_desktop.files.exports.subject import CONTENTS, LACKING, Content, Subject
from mshi_desktop.files.writing import check_ending


@dataclass(frozen=True)
class Export:
    name: str
    title: str
    summary: str
    endings: tuple[str, ...]
    """The first is the default."""
    write: Callable[[Subject, Path], None]
    contents: tuple[Content, ...] = CONTENTS
    """What it can be of. The first stands in for any other."""
    check: Callable[[Image], None] = lambda _image: None
    """Raises `MshiError` for an image that it cannot be made of."""
    beside: Callable[[Path], Path] | None = None
    """Gives the path of a second file that it writes."""
    word: str = ""
    """Stands for its name in a file's name."""

    def file_name(self, subject: Subject, stem: str = "") -> str:
        return f"{stem or subject.image.stem}.{self.word or self.name}{self.endings[0]}"

    def paths(self, path: Path) -> list[Path]:
        """Return every file that saving to `path` writes."""
        return [path, self.beside(path)] if self.beside else [path]

    def fitted(self, subject: Subject) -> Subject:
        return subject if subject.content in self.contents else subject.about(self.contents[0])

    def refusal(self, subject: Subject) -> str:
        """Return why there is no point in asking for a path, or else nothing."""
        try:
            self.check(subject.image)
        except MshiError as error:
            return str(error)
        content = self.fitted(subject).content
        return "" if subject.has(content) else LACKING[content]

    def save(self, subject: Subject, path: Path) -> None:
        """Write the export to `path`, or raise `MshiError` and leave what was there."""
        check_ending(path, self.endings)
        self.check(subject.image)
        for each in self.paths(path):
            check_not_source(each, subject.image)
        self.write(self.fitted(subject), path)


def check_not_source(path: Path, image: Image) -> None:
    # A project keeps only the name of its image's file.
    namesakes = [path] * (path.name in (image.name, *(each.name for each in image.joined)))
    for source in image.paths or namesakes:
        with suppress(OSError):  # One of the two is not there.
            if path.samefile(source):
                raise MshiError(f"{path.name} is the image being segmented; choose another name.")
