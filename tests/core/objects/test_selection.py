from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

import mshi_desktop as mshi
from mshi_desktop import algorithms
from mshi_desktop.assets import samples
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.patch import NOTHING
from mshi_desktop.core.objects.selection import Frame, Resize, Selector, Stroke

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

ROWS, COLUMNS = 40, 48
FACE, SUIT = (110, 225, True), (340, 170, True)

rows, columns = st.integers(0, ROWS - 1), st.integers(0, COLUMNS - 1)
clicks = st.tuples(rows, columns, st.booleans())
strokes = st.builds(
    lambda row, one, other, side: Stroke(tuple((row, c) for c in range(one, other)), side),
    *(rows, columns, columns, st.booleans()),
)
frames = st.builds(
    lambda top, left, tall, wide: Frame(top - 3, left - 3, top + tall, left + wide),
    *(rows, columns, rows, columns),
)
hints = st.one_of(clicks, clicks, strokes, frames, st.builds(Resize, st.sampled_from([1, -1])))
scene_names = st.sampled_from(["photograph", "islands", "flat", "shapes"])


@pytest.fixture(scope="module")
def scenes(photograph):
    small = photograph[::3, ::3][:ROWS, :COLUMNS]
    small = np.pad(small, [(0, 0), (0, COLUMNS - small.shape[1]), (0, 0)], "edge")
    y, x = np.indices((ROWS, COLUMNS))
    images = {
        "photograph": small,
        "islands": Image.from_array(small, valid=(y % 15 > 1) & (x % 20 > 2)),
        "flat": np.full((ROWS, COLUMNS), 9, np.uint8),
        "shapes": (np.hypot(y - 20, x - 20) // 7 * 50).astype(np.uint8),
    }
    return {name: mshi.segment(image) for name, image in images.items()}


@pytest.fixture(scope="module")
def astronaut():
    return mshi.segment(samples()["astronaut"].path)


def selected(result, hints):
    return result.selector.select(hints).whole(result.image.shape)


def marks_of(hints):
    """Return the side that the hints last gave to each pixel."""
    marks = {}
    for hint in hints:
        if isinstance(hint, Stroke):
            marks |= dict.fromkeys(hint.points, hint.on_object)
        elif isinstance(hint, tuple):
            marks[hint[:2]] = hint[2]
    return marks


def overlap(mask, other):
    return (mask & other).sum() / (mask | other).sum()


@settings(max_examples=150)
@given(scene_names, st.lists(hints, max_size=7))
def test_every_hint_is_obeyed_and_nothing_strays(scenes, name, hints):
    result = scenes[name]
    mask, valid, marks = selected(result, hints), result.image.valid, marks_of(hints)
    assert not (mask & ~valid).any()
    assert all(mask[point] == (side and valid[point]) for point, side in marks.items())
    parts, count = ndimage.label(mask)
    unmarked = set(range(1, count + 1)) - {parts[point] for point in marks}
    assert len(unmarked) <= sum(isinstance(hint, Frame) for hint in hints)


@given(scene_names, st.lists(hints, max_size=4), clicks)
def test_a_click_only_adds_or_only_removes(scenes, name, hints, click):
    before, after = (selected(scenes[name], some) for some in (hints, [*hints, click]))
    assert not (before & ~after if click[2] else after & ~before).any()
    if before[click[:2]] == click[2]:
        assert np.array_equal(before, after)
    elif click[2]:
        parts, _ = ndimage.label(after)
        assert set(parts[after & ~before]) <= {parts[click[:2]]}


@settings(max_examples=30)
@given(scene_names, st.lists(hints, max_size=5), hints)
def test_the_answer_does_not_depend_on_earlier_calls(scenes, name, hints, hovered):
    used = scenes[name].selector
    for count in range(len(hints) + 2):
        used.select([*hints[:count], hovered])
    assert used.select(hints) == Selector(scenes[name].regions).select(hints)


@given(scene_names, frames, st.lists(st.one_of(clicks, st.just(Resize(1))), max_size=3))
def test_nothing_leaves_a_frame_unless_a_click_asks(scenes, name, frame, later):
    inside = np.zeros((ROWS, COLUMNS), bool)
    inside[max(frame.top, 0) : frame.bottom, max(frame.left, 0) : frame.right] = True
    later = [hint for hint in later if hint == Resize(1) or inside[hint[:2]] or not hint[2]]
    if scenes[name].selector.select([frame]):
        assert not (selected(scenes[name], [frame, *later]) & ~inside).any()
    else:
        assert not (inside & scenes[name].image.valid).any()


@given(scene_names, st.lists(hints, max_size=3), st.sampled_from([1, -1]), st.integers(1, 3))
def test_resizing_back_gives_what_was_there(scenes, name, hints, direction, times):
    there_and_back = [Resize(direction)] * times + [Resize(-direction)] * times
    selector = scenes[name].selector
    assert selector.select([*hints, *there_and_back]) == selector.select(hints)


@pytest.mark.parametrize("direction", [1, -1])
def test_each_notch_is_visible_but_not_wild(astronaut, direction):
    masks = [selected(astronaut, [FACE, *[Resize(direction)] * count]) for count in range(4)]
    for smaller, larger in pairwise(masks[::direction]):
        assert not (smaller & ~larger).any()
        assert 1.14 < larger.sum() / smaller.sum() < 2.5


def test_a_hover_answers_only_its_own_click(astronaut, monkeypatch):
    asked, answer = [], algorithms.Chooser.answer
    monkeypatch.setattr(algorithms.Chooser, "answer", lambda *a: asked.append(a) or answer(*a))
    selector = Selector(astronaut.regions)
    selector.select([FACE, SUIT])
    asked.clear()
    for hovered in ((50, 40, True), (100, 430, True)):
        selector.select([FACE, SUIT, hovered])
    selector.select([FACE])
    assert len(asked) == 2


def test_threads_can_share_a_selector(astronaut):
    series = [[SUIT, (row, 300, row % 2 == 0), FACE] for row in range(10, 500, 61)]
    expected = [astronaut.selector.select(hints) for hints in series]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(astronaut.selector.select, series * 2)) == expected * 2


@pytest.mark.parametrize("point", [(30, 30), (12, 40), (5, 70), (55, 60)])
@pytest.mark.parametrize(
    "convert",
    [
        lambda grey: grey,
        lambda grey: grey.astype(np.uint16) * 200,
        lambda grey: grey / 255,
        lambda grey: np.dstack([grey, 255 - grey, grey // 2]),
        lambda grey: np.dstack([grey * np.uint16(gain) for gain in range(1, 12)]),
    ],
    ids=["grey", "16-bit", "float", "colour", "channels"],
)
def test_one_click_takes_a_flat_shape(target, convert, point):
    mask = mshi.segment(convert(target)).select([(*point, True)])
    assert np.array_equal(mask, target == target[point])


def test_one_click_or_a_frame_takes_one_coin():
    result = mshi.segment(samples()["coins"].path)
    y, x = np.indices(result.image.shape)
    for row, column, radius in [(44, 335, 29), (54, 45, 21), (186, 347, 31), (260, 46, 28)]:
        coin, reach = np.hypot(y - row, x - column) < radius, radius + 8
        frame = Frame(row - reach, column - reach, row + reach, column + reach)
        for hint in [(row, column, True), (row + radius // 2, column, True), frame]:
            assert overlap(selected(result, [hint]), coin) > 0.8


def test_one_click_takes_the_sky():
    mask = mshi.segment(samples()["camera"].path).select([(60, 400, True)])
    assert mask[:55].mean() > 0.99
    assert not mask[250:].any()
    assert not mask[120:200, 140:200].any()


@pytest.mark.parametrize(
    "hints",
    [
        [SUIT, FACE],
        [Stroke(tuple((row, 210) for row in range(50, 480)), True)],
        [Frame(10, 15, 512, 370)],
    ],
    ids=["clicks", "stroke", "frame"],
)
def test_the_astronaut_is_cut_out(astronaut, hints):
    mask = selected(astronaut, hints)
    hair, face, arm, chest = (40, 230), (130, 225), (380, 60), (400, 200)
    flag, wall, shuttle = (100, 40), (60, 330), (150, 420)
    assert all(mask[point] for point in (hair, face, arm, chest))
    assert not any(mask[point] for point in (flag, wall, shuttle))


def test_opposing_clicks_divide_one_base_region_at_its_faint_edge():
    pixels = np.full((60, 90), 100, np.uint8)
    pixels[:, 20:] = 102
    result = mshi.segment(pixels, range_radius=10, min_size=3000, keep_spots=False)
    assert result.regions.hierarchy.count == 1
    assert overlap(result.select([(30, 5, True), (30, 85, False)]), pixels == 100) > 0.9


def test_a_click_that_hugs_the_outline_only_touches_it_up(target):
    result, square = mshi.segment(target), target == 180
    added = result.select([(5, 70, True), (21, 70, True)]) & ~square
    assert added[20:23, 70].all()
    assert added.sum() < 100
    assert np.array_equal(result.select([(5, 70, True), (40, 65, True)]), square | (target == 40))


def test_a_click_outside_a_frame_adds_its_object(target):
    mask = selected(mshi.segment(target), [Frame(17, 17, 43, 43), (5, 70, True)])
    assert np.array_equal(mask, target >= 180)


@pytest.mark.parametrize("shape", [(1, 1), (1, 30), (30, 1), (20, 20)])
def test_a_flat_image_is_taken_whole(shape):
    result = mshi.segment(np.full(shape, 7, np.uint8))
    assert result.select([(0, 0, True)]).all()
    assert selected(result, [Frame(0, 0, *shape), Resize(1)]).all()
    assert not result.select([(0, 0, True), (0, 0, False)]).any()


def test_without_an_object_hint_nothing_is_selected(scenes):
    result = scenes["islands"]
    assert np.array_equal(result.select([]), np.zeros((ROWS, COLUMNS), bool))
    idle = [(9, 9, False), (0, 0, True), Resize(1), Stroke((), True), Stroke(((-4, 99),), True)]
    assert result.selector.select([*idle, Frame(9, 9, 9, 20), Frame(99, 99, 120, 120)]) is NOTHING


def test_clicks_may_be_lists_or_numpy_values(scenes):
    result = scenes["photograph"]
    expected = result.select([(15, 20, True), (35, 5, False)])
    array = np.array([[15, 20, 1], [35, 5, 0]], np.uint8)
    for clicks in (array, array.tolist(), iter([(np.int64(15), 20, np.True_), (35, 5, False)])):
        assert np.array_equal(result.select(clicks), expected)


@pytest.mark.parametrize(
    ("clicks", "words"),
    [
        ([(ROWS, 0, True)], "outside the image"),
        ([(0, -1, True)], "outside the image"),
        ([(1, 2)], r"must be \(row, column, on_object\)"),
        ((1, 2, True), r"must be \(row, column, on_object\)"),
        ([(1.5, 2, True)], "must be integers"),
        ([(1, 2, "no")], "True or False"),
        (None, "must be a list"),
    ],
)
def test_a_wrong_click_is_explained(scenes, clicks, words):
    with pytest.raises(mshi.MshiError, match=words):
        scenes["flat"].select(clicks)
