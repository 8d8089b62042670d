"""The annotated picture."""

from dataclasses import replace
from pathlib import Path

from mshi_desktop.drawing.flatten import flattened
from mshi_desktop.files.exports.subject import Subject
from mshi_desktop.files.writing import write_pixels


def write_picture(subject: Subject, path: Path) -> None:
    pixels = flattened(replace(subject.scene, cut=subject.regions, browsing=False, changes=False))
    write_pixels(path, pixels, colour=True, alpha=pixels.shape[2] == 4)
