"""A picture that fits its room, or a sentence in its place."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

MARGIN = 12
CENTRED = Qt.AlignmentFlag.AlignCenter


class Preview(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("welcome")  # For the colour behind images.
        self.setAccessibleName("Preview")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(360, 300)
        self.shown: QImage | str = ""

    def display(self, shown: QImage | str) -> None:
        self.shown = shown
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        room = self.rect().adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        with QPainter(self) as painter:
            if isinstance(self.shown, str):
                painter.drawText(room, CENTRED | Qt.TextFlag.TextWordWrap, self.shown)
                return
            size = self.shown.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
            place = QRect(room.topLeft(), size)
            place.moveCenter(room.center())
            # The painter's own scaling would drop thin lines.
            dots, mode = size * self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
            painter.drawImage(place, self.shown.scaled(dots, mode=mode))
