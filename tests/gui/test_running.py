import threading

import numpy as np
import pytest
from PySide6.QtCore import QPointF

import mshi_desktop as mshi
from mshi_desktop import algorithms
from mshi_desktop.gui.state import session
from mshi_desktop.methods.mshi import Mshi


def begin(user, gate, pixels, passes):
    user.window.opening.open(user.file(pixels))
    gate.release(passes)
    user.until(lambda: user.caption == f"Pass {passes}")


def test_the_curves_grow_while_it_runs(user, gate, photograph):
    begin(user, gate, photograph, 1)
    entropy = user.window.entropy
    assert (user.status, user.window.form.button.text()) == ("Pass 2…", "Stop")
    assert not user.window.exporting.menu.actions()[0].isEnabled()
    assert len(entropy.decline.steps.getData()[1]) == 2
    gate.release()
    user.until(lambda: user.caption == "Pass 2")
    steps = user.window.session.result.steps
    assert entropy.decline.steps.getData()[1].tolist() == [step.entropy for step in steps]
    assert 10 ** entropy.rule.steps.getData()[1] == pytest.approx(
        [s.quantities["ned"] for s in steps[1:]]
    )


def test_stop_keeps_the_passes_and_continue_goes_on_from_them(user, gate, photograph):
    begin(user, gate, photograph, 2)
    user.press("Esc")
    assert user.status.startswith("Stopped on request after 2 passes")
    assert user.caption.endswith("regions")
    history = user.window.session.result.history
    gate.release(1000)
    assert user.window.form.button.text() == "Continue"
    user.click(user.window.form.button)
    user.settle()
    assert user.window.session.result.history is history
    np.testing.assert_array_equal(
        user.window.session.result.labels, mshi.segment(photograph).labels
    )


def test_a_radius_changed_during_a_run_drops_that_run(user, gate, photograph):
    begin(user, gate, photograph, 1)
    user.type_into("spatial_radius", "3")
    gate.release(1000)
    user.settle()
    expected = mshi.segment(photograph, spatial_radius=3)
    assert user.window.entropy.decline.steps.getData()[1].tolist() == [
        s.entropy for s in expected.steps
    ]


def test_nothing_of_one_image_appears_on_the_next(user, gate, photograph, target):
    begin(user, gate, photograph, 1)
    shown = []
    with user.qtbot.waitSignal(user.window.session.opened):
        user.window.opening.open(user.file(target, "next.png"))
    user.window.image.painter.painted.connect(
        lambda: shown.append(user.window.image.painter.frame.scene)
    )
    gate.release(1000)
    user.settle()
    images = {
        image
        for scene in shown
        for image in (scene.image, scene.result and scene.result.image)
        if image
    }
    assert [image.name for image in images] == ["next.png"]
    assert (user.colour_at(30, 30), user.window.table.model.rowCount()) == ([220] * 3, 4)


def test_closing_during_a_run_ends_its_thread(user, gate, photograph):
    begin(user, gate, photograph, 1)
    user.window.close()
    user.window.workers.join()  # It would hang here if the held pass were not cancelled.
    assert not user.window.workers.busy


def test_a_radius_of_zero_gets_one_sentence_and_changes_nothing(user, target):
    user.open(target)
    result = user.window.session.result
    user.type_into("spatial_radius", "0")
    user.settle()
    assert "must be at least 1" in user.complaint
    assert user.window.form.fields["spatial_radius"].text.text() == "6"
    assert user.window.session.result is result


def test_a_run_that_fails_says_so_and_the_form_matches_what_is_shown(user, target, monkeypatch):
    def run_out(*_arguments):
        raise MemoryError

    user.open(target)
    monkeypatch.setattr(Mshi, "advance", run_out)
    with user.qtbot.capture_exceptions() as raised:
        user.type_into("spatial_radius", "9")
        user.settle()
    assert [kind for kind, *_ in raised] == [MemoryError]  # For the log and the dialog.
    assert "not enough memory" in user.complaint
    assert user.window.form.fields["spatial_radius"].text.text() == "6"
    assert user.caption == "4 regions"


def test_dragging_the_threshold_moves_the_stop_and_reuses_the_passes(user, photograph):
    user.open(photograph)
    rule, session = user.window.entropy.rule, user.window.session
    history, passes = session.result.history, session.result.last

    def drag_to(threshold):
        heights = np.linspace(rule.threshold.value(), np.log10(threshold), 4)
        places = [
            rule.getViewBox().mapViewToScene(QPointF(1.5, height)).toPoint() for height in heights
        ]
        user.drag(rule.viewport(), *places)
        user.settle()
        assert session.recipe.method.stop_threshold == pytest.approx(threshold, rel=0.15)
        assert session.result.history is history

    drag_to(2.5)
    assert session.result.last < passes == len(history.records) - 1
    drag_to(0.7)
    assert session.result.last > passes
    assert (
        user.window.form.fields["stop_threshold"].text.text()
        == f"{session.recipe.method.stop_threshold:g}"
    )


def test_auto_shows_the_value_in_use_and_a_slider_fixes_it(user, photograph):
    user.open(photograph)
    field, natural = (
        user.window.form.fields["range_radius"],
        user.window.session.result.used.method.range_radius,
    )
    assert (field.automatic.isChecked(), float(field.text.text())) == (True, natural)
    middle = field.slider.rect().center()
    user.drag(field.slider, middle, middle + QPointF(40, 0).toPoint())
    user.settle()
    assert not field.automatic.isChecked()
    assert user.window.session.result.used.method.range_radius == float(field.text.text()) > natural
    user.click(field.automatic)
    user.settle()
    assert float(field.text.text()) == natural


def test_a_slow_pass_is_shown_as_it_fills_in_and_says_so(user, target, monkeypatch):
    proceed, filter_levels = threading.Event(), algorithms.filter_levels

    def slowly(*arguments, **keywords):
        levels = filter_levels(*arguments, **keywords)
        proceed.wait(60)
        return levels

    monkeypatch.setattr(algorithms, "filter_levels", slowly)
    user.window.opening.open(user.file(target))
    painter = user.window.image.painter
    user.until(lambda: painter.frame and painter.frame.scene.filling)
    assert "unfinished" in user.caption
    proceed.set()
    user.settle()
    assert user.caption == "4 regions"


def test_stop_does_not_wait_for_a_run_that_is_still_preparing(user, target, monkeypatch):
    proceed, run = threading.Event(), session.run
    monkeypatch.setattr(session, "run", lambda *given: proceed.wait(60) and run(*given))
    user.window.opening.open(user.file(target))
    user.until(lambda: user.window.session.running)
    user.window.form.stop.trigger()
    user.until(lambda: not user.window.session.running)
    assert not proceed.is_set() and user.window.session.result is None
    proceed.set()
    user.press("Ctrl+R")
    assert user.caption == "4 regions"
