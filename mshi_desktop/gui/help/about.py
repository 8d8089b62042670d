"""The About dialog: the versions, the licences and the samples' credits."""

import platform

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFormLayout,
    QHeaderView,
    QLabel,
    QPlainTextEdit,
    QPushButton,
    QStackedWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from mshi_desktop.assets import samples
from mshi_desktop.files.libraries import libraries
from mshi_desktop.gui.widgets import STRETCH, Tabs, column, label, make, row


class About(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("About MSHi Desktop")
        self._libraries = libraries()
        self.tabs, self._pages = Tabs(["Versions and Licences", "Samples"]), QStackedWidget()
        self.list = make(QTreeWidget, rootIsDecorated=False, accessibleName="Libraries")
        self.terms = make(QPlainTextEdit, readOnly=True, accessibleName="Licence")
        self.terms.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy = make(QPushButton, "Copy &Versions", autoDefault=False)
        self.copy.setToolTip("Copy every version to the clipboard, as for a report of a fault")
        self._pages.addWidget(self._licences())
        self._pages.addWidget(_credits())
        self._arrange(window)

        self.tabs.chosen.connect(lambda: self._pages.setCurrentIndex(self.tabs.current))
        self.list.currentItemChanged.connect(self._show_terms)
        self.copy.clicked.connect(self._copy)
        self.finished.connect(self.deleteLater)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self.list.setFocus()

    def _arrange(self, window: QWidget) -> None:
        ours = self._libraries[0]
        words = column(
            label(ours.name, "title"),
            label(f"Version {ours.version}, under the {ours.licence} licence", "muted"),
            gap=0,
        )
        close = make(QPushButton, "Close", default=True)
        close.clicked.connect(self.accept)
        logo = make(QLabel, pixmap=window.windowIcon().pixmap(56))
        self.setLayout(
            column(
                row(logo, words, STRETCH, gap=14),
                row(self.tabs, STRETCH),
                self._pages,
                row(self.copy, STRETCH, close),
                margins=(16, 14, 16, 14),
                gap=12,
            )
        )
        self.resize(QSize(720, 620).boundedTo(self.screen().availableSize() * 0.9))

    def _licences(self) -> QWidget:
        self.list.setHeaderLabels(["Name", "Version", "Licence"])
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for each in self._libraries:
            QTreeWidgetItem(self.list, [each.name, each.version, each.licence])
        page = QWidget()
        page.setLayout(column(self.list, self.terms, gap=10))
        return page

    def _show_terms(self) -> None:
        self.terms.setPlainText(self._libraries[self.list.currentIndex().row()].terms())

    def _copy(self) -> None:
        lines = [f"{each.name} {each.version}" for each in self._libraries]
        QApplication.clipboard().setText("\n".join([*lines, platform.platform()]))


def _credits() -> QWidget:
    page = QWidget()
    form = make(QFormLayout, page, horizontalSpacing=16, verticalSpacing=12)
    form.setContentsMargins(4, 4, 4, 4)
    for sample in samples().values():
        credit = label(sample.credit)
        credit.setWordWrap(True)
        credit.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        title = label(sample.title, "heading")
        title.setAlignment(Qt.AlignmentFlag.AlignTop)
        form.addRow(title, credit)
    return page
