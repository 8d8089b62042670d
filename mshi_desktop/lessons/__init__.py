"""Nine lessons on entropy and segmentation. Nothing here needs a window."""

from importlib import import_module

lazy from mshi_desktop.lessons.page import Page
lazy from mshi_desktop.lessons.words import Lesson


def pages_of(lesson: Lesson) -> tuple[Page, ...]:
    return import_module(f"{__name__}.topics.{lesson.module}").PAGES
