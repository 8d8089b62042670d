"""What the window offers before there is an image."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap, QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QToolButton, QWidget

from mshi_desktop.assets import samples
from mshi_desktop.gui.opening import Opening
from mshi_desktop.gui.widgets import STRETCH, column, label, make, row, timer

THUMBNAIL = 104


class Welcome(QFrame):
    def __init__(self, opening: Opening) -> None:
        super().__init__()
        self.setObjectName("welcome")
        choose = make(QPushButton, "Open an Image…", objectName="primary")
        choose.clicked.connect(opening.choose.trigger)
        self.buttons: dict[str, QToolButton] = {}
        for name, sample in samples().items():
            button = self.buttons[name] = make(
                QToolButton, text=sample.title, toolTip=sample.credit
            )
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setIconSize(QSize(THUMBNAIL, THUMBNAIL))
            button.clicked.connect(lambda _=False, name=name: opening.open_sample(name))
        self._bare = list(self.buttons)
        self._next_thumbnail = timer(self, 0, self._add_thumbnail)

        def centred(*parts: QWidget) -> QFrame:
            holder = QFrame()
            holder.setLayout(row(STRETCH, *parts, STRETCH))
            return holder

        target = make(QFrame, objectName="drop")
        lines = (label("Drop an image here", "title"), label("or paste one", "muted"), choose)
        target.setLayout(column(*map(centred, lines), margins=(40, 56, 40, 56), gap=12))
        offer = column(
            target, centred(label("Or try a sample", "muted")), row(*self.buttons.values()), gap=14
        )
        self.setLayout(column(STRETCH, row(STRETCH, offer, STRETCH), STRETCH))

    def showEvent(self, event: QShowEvent) -> None:
        self._next_thumbnail.start()

    def _add_thumbnail(self) -> None:
        """One at a time, so that the window appears first and stays lively."""
        if not (self._bare and self.isVisible()):
            return
        name, side = self._bare.pop(0), round(THUMBNAIL * self.devicePixelRatioF())
        picture = QPixmap(str(samples()[name].path)).scaled(
            side,
            side,
            Qt.AspectRatioMode.KeepAspectRatioByExpanding,
            Qt.TransformationMode.SmoothTransformation,
        )
        square = picture.copy(
            (picture.width() - side) // 2, (picture.height() - side) // 2, side, side
        )
        self.buttons[name].setIcon(QIcon(square))
        self._next_thumbnail.start()
