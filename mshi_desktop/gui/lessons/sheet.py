"""The words of a page, its question and its knobs."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QComboBox, QFrame, QLabel, QPushButton, QWidget

from mshi_desktop.arrays import Array
from mshi_desktop.drawing.palette import Theme, rgb
from mshi_desktop.gui.widgets import STRETCH, ScrollingPanel, Slider, column, label, make, row
from mshi_desktop.lessons.page import Knob, Page
from mshi_desktop.lessons.words import Words, filled, is_formula

FORMULA_SIZE = 1.35  # Times the text's.
SHOWN = -1
"""In place of a choice: the answer was asked for without one."""


class Sheet(ScrollingPanel):
    chosen = Signal(int)
    turned = Signal(str, int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Lesson")
        self.setObjectName("sheet")
        self._words: Words | None = None

    def begin(self, page: Page, words: Words) -> None:
        """Lay a page out. Its words stay hidden until there are numbers for them."""
        self._words, self._body = words, QWidget()
        self._text, self._answer = (
            [_paragraph() for _ in text.strip().split("\n\n")]
            for text in (words.text, words.answer)
        )
        question, self.verdict = _paragraph(words.question, "heading"), _paragraph()
        self.buttons = [
            make(QPushButton, c, objectName="choice") for c in words.choices or ["Check"]
        ]
        for index, button in enumerate(self.buttons):
            button.clicked.connect(partial(self.chosen.emit, index if words.choices else SHOWN))
        card = make(QFrame, objectName="card")
        parts = question, *self.buttons, self.verdict, *self._answer
        card.setLayout(column(*parts, margins=(10, 10, 10, 10), gap=7))
        self.knobs = {name: self._knob(name, knob) for name, knob in page.knobs.items()}
        knobs = [
            (row if isinstance(c, QComboBox) else column)(t, c, gap=1)
            for t, c in self.knobs.values()
        ]
        self._body.setLayout(column(*self._text, *knobs, card, gap=12))
        self._body.hide()
        title = label(words.title, "page")
        title.setWordWrap(True)
        self.hold(column(title, self._body, STRETCH, margins=(14, 4, 12, 4), gap=10))

    @property
    def text(self) -> str:
        """The paragraphs in view."""
        return " ".join(each.text() for each in self.findChildren(QLabel) if each.isVisible())

    @property
    def formula_height(self) -> float:
        """The size of a formula's type, in dots."""
        self.verdict.ensurePolished()
        return FORMULA_SIZE * self.verdict.fontInfo().pixelSize() * self.devicePixelRatioF()

    def fill(
        self,
        numbers: Mapping[str, Any],
        formulas: Mapping[str, Array],
        answer: tuple[int, int] | None,
        theme: Theme,
    ) -> None:
        """Write the words. `answer` is the learner's choice and the right one."""
        words = self._words
        assert words
        for labels, text in ((self._text, words.text), (self._answer, words.answer)):
            for each, paragraph in zip(labels, filled(text, numbers), strict=True):
                if is_formula(paragraph):
                    each.setAlignment(Qt.AlignmentFlag.AlignHCenter)
                    each.setAccessibleName(paragraph.strip("$"))
                    each.setPixmap(self._inked(formulas[paragraph], theme))
                else:
                    paragraph = paragraph.replace("<b>", f'<b style="color: {theme.accent}">')
                    each.setText(f'<p style="line-height: 112%">{paragraph}</p>')
        for name, (title, control) in self.knobs.items():
            if isinstance(control, Slider):
                title.setText(filled(str(words.knobs[name]), numbers)[0])
        for part in (*self.buttons, *self._answer):
            part.setVisible((answer is not None) == (part in self._answer))
        self.verdict.setVisible(bool(answer and words.choices))
        if answer and words.choices:
            chosen, right = answer
            lead = {right: "Right:", SHOWN: "Answer:"}.get(chosen, "Not quite. The answer:")
            colour = theme.contrast if chosen not in (right, SHOWN) else theme.accent
            self.verdict.setText(
                f'<b style="color: {colour}">{lead}</b> <i>{words.choices[right]}.</i>'
            )
        self._body.show()

    def show_knobs(self, values: Mapping[str, Any]) -> None:
        for name, (_, control) in self.knobs.items():
            if isinstance(control, Slider):
                control.show_value(values[name])
            else:
                control.setCurrentIndex(values[name])

    def _knob(self, name: str, knob: Knob) -> tuple[QLabel, Slider | QComboBox]:
        assert self._words
        if isinstance(texts := self._words.knobs[name], list):
            box = make(QComboBox, accessibleName=texts[0])
            box.addItems(texts[1:])
            box.activated.connect(partial(self.turned.emit, name))
            return label(texts[0]), box
        slider = Slider(name.title(), knob.high)
        slider.setMinimum(knob.low)
        slider.valueChanged.connect(partial(self.turned.emit, name))
        return _paragraph(), slider

    def _inked(self, ink: Array, theme: Theme) -> QPixmap:
        rgba = np.empty((*ink.shape, 4), np.uint8)
        rgba[..., :3], rgba[..., 3] = rgb(theme.text), ink
        picture = QPixmap.fromImage(
            QImage(rgba.data, ink.shape[1], ink.shape[0], QImage.Format.Format_RGBA8888)
        )
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        return picture


def _paragraph(text: str = "", style: str = "") -> QLabel:
    return make(QLabel, text, textFormat=Qt.TextFormat.RichText, wordWrap=True, objectName=style)
