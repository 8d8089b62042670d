"""Light and dark: the palette, the style sheet, and icons in the colour of the text."""

from dataclasses import asdict, replace
from functools import cache
from string import Template

from PySide6.QtCore import QObject, QRect, QRectF, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QActionGroup, QColor, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from mshi_desktop.assets import RESOURCES
from mshi_desktop.drawing.palette import DARK, LIGHT, Theme

ICONS = RESOURCES / "icons"
CHOICES = {"system": "As the &System", "light": "&Light", "dark": "&Dark"}


class Themes(QObject):
    """Applies the chosen theme to the whole application, and remembers it."""

    changed = Signal()

    def __init__(self, parent: QObject, settings: QSettings) -> None:
        super().__init__(parent)
        self._settings = settings
        self.current = LIGHT
        self.choices = QActionGroup(self)
        for name, title in CHOICES.items():
            choice = self.choices.addAction(title)
            choice.setCheckable(True)
            choice.setChecked(name == settings.value("theme", "system"))
            choice.triggered.connect(lambda _=False, name=name: self.choose(name))
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, name: str) -> None:
        self._settings.setValue("theme", name)
        self.choices.actions()[list(CHOICES).index(name)].setChecked(True)
        self._apply()

    def refresh(self) -> None:
        """Take up what another window has chosen."""
        self.choose(name if (name := str(self._settings.value("theme"))) in CHOICES else "system")

    def set_weight(self, weight: float) -> None:
        self.current = replace(self.current, weight=weight)
        self.changed.emit()

    def _apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        chosen = {"light": LIGHT, "dark": DARK}.get(str(self._settings.value("theme")))
        theme = chosen or (DARK if system_is_dark else LIGHT)
        self.current = replace(theme, weight=self.current.weight)
        template = Template((RESOURCES / "window.qss").read_text(encoding="utf-8"))
        sheet = template.substitute(asdict(self.current), icons=ICONS.as_posix())
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        if sheet != application.styleSheet():
            application.setStyleSheet("")
            application.setStyle("Fusion")
            application.setPalette(_palette(self.current))
            application.setStyleSheet(sheet)
        self.changed.emit()


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.field), QColor(theme.panel))
    texts = (role.WindowText, role.Text, role.ButtonText)
    colours = dict.fromkeys(texts, theme.text) | {
        role.Base: theme.field,
        role.AlternateBase: theme.panel,
        role.PlaceholderText: theme.muted,
        role.Highlight: theme.button,
        role.HighlightedText: "white",
        role.Link: theme.accent,
    }
    for part, colour in colours.items():
        palette.setColor(part, QColor(colour))
    for part in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor(theme.faint))
    return palette


@cache
def icon(name: str) -> QIcon:
    """Return an icon that is sharp at any size, and follows the theme."""
    return QIcon(_TintedIcon(name))


class _TintedIcon(QIconEngine):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def clone(self) -> QIconEngine:
        return _TintedIcon(self._name)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        groups = QPalette.ColorGroup
        group = groups.Disabled if mode == QIcon.Mode.Disabled else groups.Active
        colour = QApplication.palette().color(group, QPalette.ColorRole.WindowText)
        _renderer(self._name, colour.name()).render(painter, QRectF(rect))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    source = (ICONS / f"{name}.svg").read_bytes()
    return QSvgRenderer(source.replace(b"currentColor", colour.encode()))
