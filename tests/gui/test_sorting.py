import numpy as np
from PySide6.QtCore import QPointF


def choose(user, method, **settings):
    user.window.form.method.choose(method)
    user.window.session.change(**settings)
    user.settle()


def test_dragging_the_threshold_moves_the_classes(user, target):
    user.open(target)
    choose(user, "threshold", intervals="above 80")
    assert user.colour_at(14, 30) == user.colour_at(30, 30) != user.colour_at(55, 5)
    plot = user.window.histogram.plot
    height = np.mean(plot.viewRange()[1])
    places = (plot.getViewBox().mapViewToScene(QPointF(x, height)) for x in (80, 110, 150))
    user.drag(plot.viewport(), *(place.toPoint() for place in places))
    user.settle()
    assert user.colour_at(14, 30) == user.colour_at(55, 5) != user.colour_at(30, 30)
    assert (user.window.session.result.classes == 1 + (target > 150)).all()


def test_otsu_draws_its_thresholds_and_reads_the_entropy_of_its_classes(user, grey_photograph):
    user.open(grey_photograph)
    choose(user, "otsu", classes=3)
    marks, step = user.window.histogram.marks, user.window.session.result.steps[1]
    assert [line.value() for line in marks.lines] == [
        step.quantities[f"threshold {n}"] for n in (1, 2)
    ]
    assert len(marks.variance.getData()[0]) > 50
    assert user.window.entropy.reading.text().startswith(f"{step.entropy:.2f} bits")


def test_the_centres_of_kmeans_move_with_playback(user, photograph):
    user.open(photograph)
    choose(user, "kmeans")
    scatter, ticks = user.window.entropy.board, user.window.histogram.marks.ticks
    settled, drawn = ticks.getData()[0].copy(), user.look(scatter)
    user.press("Home")
    assert len(settled) == 3 * 4
    assert not np.allclose(ticks.getData()[0], settled)
    assert (user.look(scatter) != drawn).any()


def test_classes_become_objects_and_categories_in_one_undoable_action(user, target):
    user.open(target)
    user.press("Ctrl+Shift+F")
    assert "makes no classes" in user.complaint
    choose(user, "otsu", classes=4)
    user.press("Ctrl+Shift+F")
    choose(user, "otsu", classes=2)
    user.press("Ctrl+Shift+F")
    names = {each.number: each.name for each in user.work.project.categories}
    found = sorted((names[o.category], o.patch.area) for o in user.work.plane.objects)
    assert found == [("Class 1", 2800), ("Class 2", 400), ("Class 2", 1600)]
    user.press("Ctrl+Z")
    assert len(user.objects) == 4
