"""The menu that exports a lesson's page."""

from dataclasses import replace

from PySide6.QtWidgets import QMenu

from mshi_desktop.files.figures import (
    ANIMATION_ENDINGS,
    FIGURE_ENDINGS,
    save_animation,
    save_figure,
)
from mshi_desktop.lessons.figures import figure_of, frames_of
from mshi_desktop.lessons.words import lessons
lazy from mshi_desktop.gui.lessons.tutor import Tutor

FRAME_SECONDS = 0.3


class Handouts(QMenu):
    def __init__(self, tutor: Tutor) -> None:
        super().__init__(tutor.window)
        self._tutor = tutor
        self.addAction("Figure…", lambda: self._export(moving=False))
        self.animation = self.addAction("Animation…", lambda: self._export(moving=True))

    def _export(self, moving: bool) -> None:
        tutor, page, now = self._tutor, self._tutor.page, self._tutor.now
        if not (page and now and tutor.findings):
            return
        title, save_as = (
            lessons()[tutor.lesson].words[page.key].title,
            tutor.window.exporting.save_as,
        )
        if moving:
            frames = frames_of(page, replace(now, answered=True))
            save_as(
                "Export Animation",
                title + ANIMATION_ENDINGS[0],
                ANIMATION_ENDINGS,
                lambda path, tick: save_animation(frames, path, FRAME_SECONDS, tick),
            )
        else:
            save_as(
                "Export Figure",
                title + FIGURE_ENDINGS[0],
                FIGURE_ENDINGS,
                lambda path, _tick: save_figure(figure_of(page, now), path, title=title),
            )
