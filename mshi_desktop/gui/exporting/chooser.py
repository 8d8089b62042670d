"""The dialog: what the export is for, which one, of what, and how it looks."""

from dataclasses import replace

from PySide6.QtCore import QSettings, QSignalBlocker, QSize, Qt, Signal, SignalInstance
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from mshi_desktop.core.regions.measurements import UNSCALED, usable_size
from mshi_desktop.errors import MshiError
from mshi_desktop.files.exports import CONTENTS, EXPORTS, Export, Looks, Subject, export_named
from mshi_desktop.gui.exporting.preview import Preview
from mshi_desktop.gui.exporting.previews import COPIED, image_of
from mshi_desktop.gui.exporting.purposes import PURPOSES, kinds_of
from mshi_desktop.gui.widgets import STRETCH, Tabs, column, label, make, row
from mshi_desktop.gui.worker import Job, Worker

PICTURED = ("overlay", "report")
REMEMBERED_LOOKS = ("names", "notes", "legend", "scale_bar")


def remembered_looks(settings: QSettings) -> Looks:
    return Looks(**{n: bool(settings.value(f"export/{n}", True, bool)) for n in REMEMBERED_LOOKS})


class Chooser(QDialog):
    chosen = Signal(object, object)
    """The export, with the chosen ending first, and the subject."""
    copy_asked = Signal(object, object)

    def __init__(
        self, parent: QWidget, subject: Subject, settings: QSettings, worker: Worker
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._subject, self._settings, self._worker = subject, settings, worker
        self._names: tuple[str, ...] = ()
        self.purposes = Tabs([purpose.title for purpose in PURPOSES.values()])
        self.exports = make(QTreeWidget, headerHidden=True, rootIsDecorated=False, indentation=4)
        self.exports.setAccessibleName("Exports")
        self.exports.setFixedHeight(6 * (self.fontMetrics().height() + 6))
        self.summary = label("", "muted")
        self.summary.setWordWrap(True)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.summary.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 4)
        self.content, self.kind, self.preview = QComboBox(), QComboBox(), Preview()
        self.looks = {
            name: QCheckBox(name.replace("_", " ").capitalize()) for name in Looks._fields
        }
        self.copy = make(QPushButton, "&Copy", autoDefault=False, toolTip="Copy to the clipboard")
        self.save = make(QPushButton, "&Export…", objectName="primary", default=True)
        self._arrange()
        self.resize(QSize(920, 560).boundedTo(self.screen().availableSize() * 0.9))

        self.purposes.chosen.connect(self._list_exports)
        self.exports.currentItemChanged.connect(self._show_export)
        self.content.activated.connect(self._take_content)
        for name, box in self.looks.items():
            box.clicked.connect(lambda on, name=name: self._take_look(name, on))
        self.copy.clicked.connect(lambda: self._finish(self.copy_asked))
        self.save.clicked.connect(lambda: self._finish(self.chosen))
        self.finished.connect(worker.drop)
        self.finished.connect(self.deleteLater)
        last = settings.value("export/purpose")
        self.purposes.group.button(list(PURPOSES).index(last) if last in PURPOSES else 0).click()
        self.exports.setFocus()

    @property
    def export(self) -> Export:
        return EXPORTS[self._names[self.exports.currentIndex().row()]]

    def _arrange(self) -> None:
        self._boxes, self._form, side = QWidget(), QFormLayout(), QWidget()
        grid = QGridLayout(self._boxes)
        grid.setContentsMargins(0, 3, 0, 0)
        for place, box in enumerate(self.looks.values()):
            grid.addWidget(box, place % 4, place // 4)
        for title, field in (("&Of", self.content), ("&Format", self.kind), ("Show", self._boxes)):
            self._form.addRow(title, field)
        side.setLayout(column(self.exports, self.summary, self._form, STRETCH, gap=10))
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("n" * 36))
        answers, roles = QDialogButtonBox(), QDialogButtonBox.ButtonRole
        answers.addButton(self.save, roles.AcceptRole)
        answers.addButton(self.copy, roles.ActionRole)
        answers.addButton("Cancel", roles.RejectRole).clicked.connect(self.reject)
        self.setLayout(
            column(
                row(label("What is it for?", "heading"), self.purposes, STRETCH, gap=14),
                row(side, self.preview, gap=16),
                answers,
                margins=(16, 14, 16, 14),
                gap=14,
            )
        )

    def _list_exports(self) -> None:
        key = list(PURPOSES)[self.purposes.current]
        self._names, last = PURPOSES[key].exports, self._settings.value(f"export/for {key}")
        with QSignalBlocker(self.exports):  # Each row would be current in its turn as they go.
            self.exports.clear()
        items = [QTreeWidgetItem(self.exports, [EXPORTS[name].title]) for name in self._names]
        self.exports.setCurrentItem(items[self._names.index(last) if last in self._names else 0])

    def _show_export(self) -> None:
        export, subject = self.export, self._subject
        self.summary.setText(export.summary)
        self.kind.clear()
        for ending, title in kinds_of(export.endings).items():
            self.kind.addItem(title, ending)
        last = self.kind.findData(self._settings.value(f"export/{export.name} as"))
        self.kind.setCurrentIndex(max(last, 0))
        self.content.clear()
        for content in CONTENTS:
            if content in export.contents and subject.has(content):
                self.content.addItem(f"The {content}", content)
        self.content.setCurrentIndex(max(self.content.findData(subject.content), 0))
        self._form.setRowVisible(
            self.content, len(export.contents) > 1 and self.content.count() > 0
        )
        self._form.setRowVisible(self.kind, self.kind.count() > 1)
        self._form.setRowVisible(self._boxes, export.name in PICTURED)
        self.copy.setVisible(export.name in COPIED)
        self.preview.display("")
        self._refresh()

    def _take_content(self) -> None:
        self._subject = self._subject.about(self.content.currentData())
        self._refresh()

    def _take_look(self, name: str, on: bool) -> None:
        self._subject = replace(self._subject, looks=self._subject.looks._replace(**{name: on}))
        self._refresh()

    def _fitted(self) -> Subject:
        return self._subject.about(self.content.currentData() or self.export.contents[0])

    def _refresh(self) -> None:
        export, subject = self.export, self._fitted()
        looks = subject.looks._replace(outlines=subject.outlined, colours=subject.coloured)
        objects, scaled = (
            subject.content == "objects",
            usable_size(subject.pixel_size) is not UNSCALED,
        )
        usable = {"names": objects, "notes": objects, "scale_bar": scaled}
        usable["legend"] = subject.content != "regions"
        for name, box in self.looks.items():
            box.setEnabled(usable.get(name, True))
            box.setChecked(getattr(looks, name) and box.isEnabled())
        refusal = export.refusal(subject)
        for button in (self.copy, self.save):
            button.setEnabled(not refusal)

        def draw(_job: Job) -> QImage | str:
            try:
                return refusal or image_of(export, subject)
            except MshiError as error:
                return str(error)

        self._worker.start(draw, self.preview.display)

    def _finish(self, signal: SignalInstance) -> None:
        key, name, ending = (
            list(PURPOSES)[self.purposes.current],
            self.export.name,
            self.kind.currentData(),
        )
        answers = {"purpose": key, f"for {key}": name, f"{name} as": ending}
        answers |= {look: getattr(self._subject.looks, look) for look in REMEMBERED_LOOKS}
        for setting, value in answers.items():
            self._settings.setValue(f"export/{setting}", value)
        self.accept()
        signal.emit(export_named(name + ending), self._fitted())
