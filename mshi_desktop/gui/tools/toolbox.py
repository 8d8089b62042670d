"""Attach the tools to the canvas: choose one, and hand it the mouse."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QPlainTextEdit, QPushButton

from mshi_desktop.core.editing import clicking, correcting
from mshi_desktop.gui.canvas.pointer import Pointer, mode_of
from mshi_desktop.gui.commands import Commands
from mshi_desktop.gui.research.proposals import ProposalTool
from mshi_desktop.gui.tools.draw import BrushTool, EraserTool, PolygonTool, SplitTool
from mshi_desktop.gui.tools.probe import ProbeTool
from mshi_desktop.gui.tools.select import BoxTool, PanTool, SelectTool
from mshi_desktop.gui.tools.survey import (
    AreaPolygonTool,
    AreaRectangleTool,
    ScaleTool,
    ask_scale,
    set_scale,
)
from mshi_desktop.gui.tools.tool import Bench, Tool
from mshi_desktop.gui.widgets import ShortenedLabel, action, make, row

EVERYDAY = (PanTool, SelectTool, BoxTool, BrushTool, EraserTool, PolygonTool, SplitTool, ProbeTool)
SINGLE_USE = (AreaRectangleTool, AreaPolygonTool, ScaleTool, ProposalTool)
LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class Toolbox(QFrame):
    """As a widget, it is the strip above the image with the current tool's hint and options."""

    def __init__(self, bench: Bench, pointer: Pointer, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._bench, self._pointer = bench, pointer
        self.tools: dict[type[Tool], Tool] = {
            kind: kind(bench) for kind in (*EVERYDAY, *SINGLE_USE)
        }
        self.tool = self._everyday = self.tools[SelectTool]
        self._space_held = self._pressed = False
        self._make_actions()

        self._hint = ShortenedLabel("muted")
        self._keep = make(
            QPushButton, "Keep", objectName="primary", toolTip=commands.keep.toolTip()
        )
        self._keep.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._keep.clicked.connect(commands.keep.trigger)
        options = [widget for tool in self.tools.values() for widget in tool.options]
        layout = row(self._hint, *options, self._keep, margins=(12, 0, 8, 0), gap=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFixedHeight(self._keep.sizeHint().height() + 4)

        canvas = bench.canvas
        canvas.installEventFilter(self)
        canvas.viewport().installEventFilter(self)
        canvas.decorations.append(lambda painter: self.tool.paint(painter))
        canvas.clicked.connect(self._pick)
        bench.session.running_changed.connect(self._refresh)
        bench.session.opened.connect(lambda: self.choose(type(self._everyday)))
        bench.editor.changed.connect(self._refresh)
        self.choose(SelectTool)

    def choose(self, kind: type[Tool]) -> None:
        self.tool.put_down()
        self.tool = self.tools[kind]
        self._everyday = self.tool if kind in EVERYDAY else self._everyday
        self.choices[kind].setChecked(True)
        self._pointer.pointing = kind is PanTool
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:  # noqa: N802
        kind, canvas = event.type(), self._bench.canvas
        if isinstance(event, QMouseEvent) and watched is not canvas:
            return self._take_mouse(event)
        if isinstance(event, QKeyEvent):
            return self._take_key(event)
        if kind == QEvent.Type.Leave:
            self.tool.hover(None, "plain")
            canvas.viewport().update()
        elif kind == QEvent.Type.FocusOut:
            self._space_held = False
        elif kind == QEvent.Type.Enter and not isinstance(
            QApplication.focusWidget(), QLineEdit | QPlainTextEdit
        ):
            canvas.setFocus()  # So that Space and Enter go to what is under the pointer.
        return False

    def _make_actions(self) -> None:
        bench, group = self._bench, QActionGroup(self)
        self.choices: dict[type[Tool], QAction] = {}
        for kind, tool in self.tools.items():
            choice = action(self, kind.title, None, kind.key, kind.icon, checkable=True)
            choice.triggered.connect(lambda _=False, kind=kind: self.choose(kind))
            self.choices[kind] = group.addAction(choice)
            tool.spent.connect(lambda: self.choose(type(self._everyday)))
        self.grow = action(self, "&Grow", lambda: self.tool.resize(1), "]")
        self.shrink = action(self, "Shri&nk", lambda: self.tool.resize(-1), "[")
        self.cancel = action(self, "L&et Go", self._cancel, "Esc")
        self.whole_area = action(
            self, "Whole Image", lambda: bench.session.change(at_once=True, area=None)
        )
        self.typed_scale = action(self, "From the Pixel Size…", partial(ask_scale, bench))
        self.own_scale = action(self, "As in the File", partial(set_scale, bench.editor, None))

    def _take_mouse(self, event: QMouseEvent) -> bool:
        """Give the event to the tool, and keep it from the canvas, unless it is meant to pan."""
        canvas, kind, types = self._bench.canvas, event.type(), QEvent.Type
        place = canvas.box.mapSceneToView(event.position())
        point, mode = (place.x(), place.y()), mode_of(event.modifiers(), event.button())
        panning = self._space_held or isinstance(self.tool, PanTool)
        taken = self._pressed
        if kind == types.MouseMove and self._pressed:
            self.tool.drag(point)
        elif kind == types.MouseMove:
            self.tool.hover(None if panning or event.buttons() else point, mode)
        elif kind == types.MouseButtonRelease and self._pressed:
            self._pressed = False
            self.tool.release()
        elif kind != types.MouseButtonRelease and event.button() in (LEFT, RIGHT) and not panning:
            taken = self._pressed = True
            canvas.setFocus()
            self.tool.press(point, mode)
        canvas.viewport().update()
        return taken

    def _take_key(self, event: QKeyEvent) -> bool:
        keys, kind = Qt.Key, event.type()
        closing = event.key() in (keys.Key_Return, keys.Key_Enter)
        if self.tool.points and (closing or event.matches(QKeySequence.StandardKey.Undo)):
            event.accept()  # As an override, this keeps the key from Keep or Undo.
            if kind == QEvent.Type.KeyPress and closing:
                self.tool.finish()
            elif kind == QEvent.Type.KeyPress:
                self.tool.points.pop()
            self._refresh()
            return True
        if kind == QEvent.Type.ShortcutOverride or event.isAutoRepeat():
            return False
        if event.key() == keys.Key_Space:
            self._space_held = kind == QEvent.Type.KeyPress
            self._refresh()
        elif event.key() in (keys.Key_Shift, keys.Key_Control, keys.Key_Alt):
            self.tool.hover(self.tool.pointer, mode_of(QApplication.queryKeyboardModifiers()))
        return False

    def _pick(self, pixel: tuple[int, int] | None, modifiers: Qt.KeyboardModifier) -> None:
        row, column = pixel or (-1, -1)
        self._bench.editor.apply(
            "", lambda work: clicking.pick(work, row, column, mode_of(modifiers))
        )

    def _cancel(self) -> None:
        """Give up the latest thing: a gesture, a tool for one use, slow work or the selection."""
        editor = self._bench.editor
        if self.tool.points or self.tool is not self._everyday:
            self.choose(type(self._everyday))
        elif editor.slow:
            editor.worker.stop()
        else:
            editor.apply("Let Go", correcting.let_go)

    def _refresh(self) -> None:
        bench, work = self._bench, self._bench.editor.work
        self._hint.setText(self.tool.hint)
        for tool in self.tools.values():
            for widget in tool.options:
                widget.setVisible(tool is self.tool)
        self._keep.setVisible(bool(work and work.plane.selection))
        self.cancel.setEnabled(not bench.session.running)  # Esc then stops the run instead.
        bench.canvas.viewport().setCursor(PanTool.cursor if self._space_held else self.tool.cursor)
        bench.canvas.viewport().update()
