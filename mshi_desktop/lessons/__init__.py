"""Nine lessons on entropy and segmentation. Nothing here needs a window."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mshi_desktop.lessons.page import Page
    from mshi_desktop.lessons.words import Lesson


def pages_of(lesson: "Lesson") -> "tuple[Page, ...]":
    return import_module(f"{__name__}.topics.{lesson.module}").PAGES
