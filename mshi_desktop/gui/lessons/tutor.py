"""Take the learner through the pages, and keep each one's numbers up with the window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from mshi_desktop.arrays import Array
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.project import Plane, Project
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.timeline import Position
from mshi_desktop.drawing.scene import Overlays, Scene
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.files.figures.formulas import typeset
from mshi_desktop.gui.lessons.desk import Desk
from mshi_desktop.gui.lessons.handouts import Handouts
from mshi_desktop.gui.lessons.sheet import SHOWN
from mshi_desktop.gui.tools.probe import ProbeTool
from mshi_desktop.gui.tools.select import PanTool
from mshi_desktop.gui.widgets import action, timer
from mshi_desktop.gui.worker import Job
from mshi_desktop.lessons import materials, pages_of
from mshi_desktop.lessons.page import Findings, Knobs, Page, Situation
from mshi_desktop.lessons.words import lessons
from mshi_desktop.methods import recipe_for
lazy from mshi_desktop.gui.window import MainWindow


class Tutor(QObject):
    shown = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self._worker = window, window.workers.new("tutor")
        window.status.listen(self._worker)
        self.lesson = self.index = 0
        self.page: Page | None = None
        """None between pages, and between lessons."""
        self.now: Situation | None = None
        self.findings: Findings | None = None
        self._own: Image | None = None
        self._answer: tuple[int, int] | None = None
        self._placed = self._setting_up = False
        back = action(self, "Previous Page", partial(self.turn, -1), "PgUp")
        onward = action(self, "Show the answer, or the next page", partial(self.turn, 1), "PgDown")
        self.exports = Handouts(self)
        self.desk = desk = Desk(window, back, onward, self.exports)
        desk.dock.addActions([back, onward])
        window.learning.presentation.turn = self.turn

        self._study_soon = timer(self, 0, self._study)
        # A result arrives just before its run counts as ended.
        changes = window.timeline_cursor.moved, window.session.running_changed
        for signal in (*changes, window.sights.changed, window.themes.changed):
            signal.connect(self._study_soon.start)
        for signal in (window.themes.changed, window.stage.changed):
            signal.connect(self._arrange)
        window.session.opened.connect(self._notice_opened)
        desk.own.clicked.connect(self._choose_image)
        desk.sheet.chosen.connect(self.answer)
        desk.sheet.turned.connect(lambda name, value: self.set_knobs({name: value}))
        desk.middle.pressed.connect(self._press)

    @property
    def busy(self) -> bool:
        return self._worker.busy or self._study_soon.isActive()

    def offer(self, image: Image | None) -> None:
        """Take the image that My image stands for."""
        self._own = image
        self.desk.own.setChecked(self.desk.own.isChecked() and image is not None)

    def adopt(self, image: Image | None) -> None:
        """Go on with this image."""
        self._own = image
        self.desk.own.setChecked(True)
        self._open(self.lesson, self.index)

    def open(self, lesson: int, index: int = 0) -> None:
        """Go to a page. Both count from 0, and index −1 is a lesson's last."""
        self.window.projects.when_safe(partial(self._open, lesson, index))

    def turn(self, direction: int) -> None:
        """Go back a page; or show the answer, and after that go on."""
        lesson, index = self.lesson, self.index + direction
        if direction > 0 and self.findings and not self._answer:
            self.answer(SHOWN)
        elif 0 <= index < len(lessons()[lesson].words):
            self.open(lesson, index)
        elif 0 <= lesson + direction < len(lessons()):
            self.open(lesson + direction, min(direction, 0))
        elif direction > 0 and not self.window.isFullScreen():
            self.window.learning.go_home()

    def answer(self, choice: int) -> None:
        if not (self.page and self.now and self.findings):  # The last page's choices linger.
            return
        self._answer, self.now = (choice, self.findings.right), replace(self.now, answered=True)
        knobs = self.page.knobs.items()
        self.set_knobs({name: knob.revealed for name, knob in knobs if knob.revealed is not None})
        self._go_to(self.page.live.revealed if self.page.live else None)
        self.desk.onward.setFocus()

    def set_knobs(self, values: Knobs) -> None:
        if not (self.page and self.now):
            return
        before, self.now = self._recipe(), replace(self.now, knobs={**self.now.knobs, **values})
        self.desk.sheet.show_knobs(self.now.knobs)
        if (recipe := self._recipe()) != before:
            self.window.session.use(recipe, at_once=True)
        self._study_soon.start()

    def end(self) -> None:
        """Let go of the learner's image, and of any objects that they gave up."""
        self._worker.drop()
        self.page = self.now = self.findings = self._own = None
        if scene := self.window.view.scene:
            self._begin(scene.image, scene.tones, self.window.session.recipe)
            self.window.session.stop()

    def _open(self, lesson: int, index: int) -> None:
        listed, desk = lessons()[lesson], self.desk
        self.lesson, self.index = lesson, index % len(listed.words)
        self.page = self.now = self.findings = self._answer = None
        index, own = self.index, self._own if desk.own.isChecked() else None
        self.window.playback.play.setChecked(False)
        desk.heading.setText(f"{lesson + 1}. {listed.title}")
        desk.count.setText(f"{index + 1} of {len(listed.words)}")
        desk.back.setEnabled(bool(lesson or index))

        def work(job: Job) -> tuple[Page, Situation, Recipe]:
            job.hooks.announce("Preparing the page")
            page = pages_of(listed)[index]
            source = materials.reduced(own) if own else materials.sample(page.sample)
            image = page.live.prepare(source) if page.live else source
            knobs = {name: knob.start for name, knob in page.knobs.items()}
            now = Situation(image, source, knobs, False, Scene(image, Tones.of(image)))
            return page, now, recipe_for(**page.live.settings(image, knobs) if page.live else {})

        self._worker.start(work, lambda made: self._set_up(*made))

    def _set_up(self, page: Page, now: Situation, recipe: Recipe) -> None:
        window, live = self.window, page.live
        if live or window.projects.unsaved:
            self._begin(now.image, now.scene.tones, recipe)
        self.page, self.now, self._placed = page, now, False
        if live:
            window.image.overlays.show_opacities(Overlays(**live.overlays)._asdict())
            window.toolbox.choose(ProbeTool if live.probing else PanTool)
        self.desk.sheet.begin(page, lessons()[self.lesson].words[page.key])
        self.desk.sheet.show_knobs(now.knobs)
        if window.stage.holder is not self:
            self._arrange()
        self._study_soon.start()

    def _begin(self, image: Image, tones: Tones, recipe: Recipe) -> None:
        self._setting_up = True
        self.window.projects.begin(Project(recipe, (Plane(image),)), tones)
        self._setting_up = False

    def _recipe(self) -> Recipe:
        assert self.page and self.now
        live = self.page.live
        return recipe_for(**live.settings(self.now.image, self.now.knobs) if live else {})

    def _study(self) -> None:
        window, page, now = self.window, self.page, self.now
        if page is None or now is None:
            return
        if page.live:
            scene, session = window.view.scene, window.session
            if not (scene and scene.result and scene.result.regions) or session.running:
                return
            if not self._placed:
                self._placed = True
                self._go_to(page.live.start)
            now = self.now = replace(
                now, scene=window.view.scene or scene, pixel=window.sights.pixel
            )
        words = lessons()[self.lesson].words[page.key]
        formulas = [line for line in (words.text + words.answer).splitlines() if line[:1] == "$"]
        height = self.desk.sheet.formula_height

        def work(job: Job) -> tuple[Findings, dict[str, Array]]:
            with job.watch_compiling():
                return page.study(now), {formula: typeset(formula, height) for formula in formulas}

        self._worker.follow(work, lambda found: self._show(page, now, *found))

    def _show(self, page: Page, now: Situation, findings: Findings, inks: dict[str, Array]) -> None:
        window, desk, first = self.window, self.desk, self.findings is None
        self.findings = findings
        answer = self._answer if now.answered else None
        desk.sheet.fill({**now.knobs, **findings.numbers}, inks, answer, window.themes.current)
        (desk.side if page.live else desk.middle).show_panels(findings.panels)
        last = (self.lesson + 1, self.index + 1) == (len(lessons()), len(lessons()[-1].words))
        desk.onward.setText("Show" if not answer else "Finish" if last else "Next")
        self.exports.animation.setEnabled(bool(page.live or page.knobs))
        if findings.pixel and now.pixel == window.sights.pixel != findings.pixel:
            window.sights.point_at(findings.pixel)
        if first:
            self._arrange()
        self.shown.emit()

    def _arrange(self) -> None:
        if self.page and self.window.stage.holder in (None, self):
            self.desk.arrange(self, self.page, bool(self.findings and self.findings.panels))

    def _go_to(self, place: str | None) -> None:
        cursor, last = self.window.timeline_cursor, self.window.timeline_cursor.timeline.last
        moves: dict[str | None, Callable[[], Any]] = {
            None: lambda: None,
            "original": lambda: cursor.go(Position()),
            "last step": lambda: cursor.go(Position(last)),
            "base regions": lambda: cursor.go(Position(last, 0)),
            "means": lambda: cursor.go(
                Position(last, cursor.detail_cut.merges if cursor.detail_cut else 0)
            ),
            "result": cursor.rest,
            "play": lambda: self.window.playback.play.setChecked(True),
        }
        moves[place]()

    def _press(self, panel: int, x: float, y: float) -> None:
        if self.page and self.page.press and self.now:
            self.set_knobs(self.page.press(self.now.knobs, panel, x, y))

    def _choose_image(self, own: bool) -> None:
        if own and self._own is None:
            self.desk.own.setChecked(False)
            self.window.opening.choose.trigger()
        else:
            self.open(self.lesson, self.index)

    def _notice_opened(self) -> None:
        """An image that the learner opens here becomes their own."""
        if not self._setting_up:
            self.adopt(self.window.session.image)
