from dataclasses import replace

import numpy as np
import pytest

import mshi_desktop as mshi
from mshi_desktop.core import history
from mshi_desktop.core.timeline import Position
from mshi_desktop.drawing.flatten import flattened
from mshi_desktop.drawing.overlays.graph import graph_strokes
from mshi_desktop.drawing.overlays.overlay import draw_overlay
from mshi_desktop.drawing.picture import draw_picture
from mshi_desktop.drawing.plots.charts import histogram
from mshi_desktop.drawing.scene import Overlays, Scene
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.drawing.viewport import Viewport
from mshi_desktop.hooks import no_tick


def scene_of(source, regions=None, **parts):
    result = source if hasattr(source, "steps") else mshi.segment(source)
    cut = result.cut_at(regions=regions) if regions else None
    return Scene(result.image, Tones.of(result.image), result, cut=cut, **parts)


def test_a_photograph_is_shown_as_it_is(photograph):
    np.testing.assert_array_equal(flattened(scene_of(photograph)), photograph)


@pytest.mark.parametrize("scale", [np.uint16(3), np.float32(1e-5), np.int16(-4)])
def test_deep_data_is_stretched_in_spite_of_a_hot_pixel(target, scale):
    pixels = target * scale
    pixels[0, 0] = 30000
    shown = flattened(scene_of(pixels))[..., 0]
    assert {shown[55, 5], shown[30, 30]} == {0, 255}


def test_an_inverted_image_shows_low_values_white(target):
    assert flattened(scene_of(mshi.Image.from_array(target, inverted=True)))[55, 5, 0] == 255 - 40


def test_every_channel_shows_in_a_composite():
    pixels = np.zeros((8, 80, 10), np.uint16)
    for channel in range(10):
        pixels[:, 8 * channel : 8 * channel + 8, channel] = 900
    assert len(np.unique(flattened(scene_of(pixels))[0], axis=0)) == 10


def test_invalid_pixels_are_clear(target):
    shown = flattened(scene_of(np.where(target == 220, np.nan, target), regions=3))
    np.testing.assert_array_equal(shown[..., 3] == 0, target == 220)


def test_changes_light_exactly_the_pixels_that_the_pass_changed(grey_photograph):
    scene = scene_of(grey_photograph, position=Position(2), changes=True)
    steps = scene.result.steps
    np.testing.assert_array_equal(
        flattened(scene).sum(axis=2) > 10, steps[2].pixels != steps[1].pixels
    )


def test_a_dropped_step_is_drawn_from_its_preview_until_it_is_computed_again(
    photograph, monkeypatch
):
    expected = mshi.segment(photograph).steps[1].pixels
    monkeypatch.setattr(history, "BUDGET_BYTES", 0)
    monkeypatch.setattr(history, "PREVIEW_PIXELS", photograph.size // 20)
    scene, viewport = scene_of(photograph, position=Position(1)), Viewport(10.5, 20.5, 77, 90, 2)
    preview = draw_picture(scene, viewport)
    assert preview.provisional
    np.testing.assert_array_equal(preview.values, expected[18:90:3, 9:77:3])
    sharp = draw_picture(scene, viewport, no_tick)
    assert not sharp.provisional
    np.testing.assert_array_equal(sharp.values, expected[20:90, 10:77])


def test_mean_colours_blend_by_their_opacity(grey_photograph):
    scene = scene_of(grey_photograph, regions=1, overlays=Overlays(outlines=0, means=0.5))
    expected = (grey_photograph + grey_photograph.mean()) / 2
    np.testing.assert_allclose(flattened(scene)[..., 0], expected, atol=2)


def test_distinct_colours_differ_across_every_boundary(photograph):
    scene = scene_of(photograph, regions=300, overlays=Overlays(outlines=0, distinct=1))
    shown, labels = flattened(scene), scene.cut.labels()
    for axis in (0, 1):
        np.testing.assert_array_equal(
            np.diff(shown, axis=axis).any(axis=2), np.diff(labels, axis=axis) != 0
        )


def test_outlines_stay_thin_and_on_the_pixel_edge_at_any_zoom(target):
    overlay = draw_overlay(scene_of(target, regions=4), Viewport(15, 25, 25, 35, 20))
    line = np.flatnonzero(overlay.raster.rgba[100, :, 0] > 128)
    assert line.tolist() == [99]


def test_the_graph_marks_contained_regions_and_colours_edges_by_dissimilarity(target):
    scene = scene_of(target, regions=4, overlays=Overlays(outlines=0, graph=1))
    cut, labels = scene.cut, scene.cut.labels()
    canvas = draw_overlay(scene, Viewport.whole(target.shape, 8)).raster.rgba

    def node(row, column):
        x, y = (cut.inner_points[labels[row, column]] * 8).astype(int)
        return canvas[y, x, 0]

    assert node(30, 30) < 50 < 200 < node(5, 70)

    result = mshi.segment(
        np.repeat([[0] * 30 + [20] * 30 + [250] * 30], 30, axis=0).astype(np.uint8)
    )
    strokes = graph_strokes(result.cut_at(regions=3), Viewport.whole((30, 90), 4), 1)
    alike, unlike = strokes.colours[2:4, 2]
    assert alike > unlike  # Blue is for alike.


def test_a_crowded_graph_is_thinned_but_a_hovered_region_keeps_its_edges(photograph):
    scene = scene_of(mshi.segment(photograph, preset="published"), regions=10**9)
    far, near = Viewport.whole(photograph.shape, 1), Viewport.whole(photograph.shape, 8)
    assert (
        len(graph_strokes(scene.cut, far, 1).ends)
        < len(graph_strokes(scene.cut, near, 1).ends) / 20
    )
    speck = int(np.argmin(scene.cut.areas[1:])) + 1
    ends = graph_strokes(scene.cut, far, 1, hovered=speck).ends.reshape(-1, 2, 2)
    joined = ends[(ends == scene.cut.inner_points[speck]).all(axis=2).sum(axis=1) == 1]
    assert len(np.unique(joined, axis=0)) == scene.cut.degrees[speck]


def test_numbers_name_the_regions_under_them(target):
    scene = replace(scene_of(target, regions=4), overlays=Overlays(numbers=1))
    numbers = draw_overlay(scene, Viewport.whole(target.shape, 4)).tags
    assert len(numbers) == 4
    assert all(str(scene.cut.labels()[int(y), int(x)]) == text for x, y, text in numbers)


@pytest.mark.parametrize("bins", [16, 64, 256])
def test_the_histogram_agrees_with_numpy(grey_photograph, bins):
    result = mshi.segment(grey_photograph)
    first, last = result.steps[0], result.steps[-1]
    (bars,) = histogram(result.history.working, first.counts, last.counts, bins)
    assert len(bars.original) == pytest.approx(bins, rel=0.1)
    for shares, step in ((bars.original, first), (bars.current, last)):
        np.testing.assert_allclose(
            shares, np.histogram(step.pixels, bars.edges)[0] * 100 / step.pixels.size
        )


def test_tones_of_bands_in_true_colour_can_key_a_cache():
    names = ("B02", "B03", "B04", "B08")
    image = mshi.Image.from_array(np.ones((4, 4, 4), np.uint16), None, "channels", names)
    assert {Tones.of(image): "kept"}[Tones.of(image).with_only({0, 1, 2})] == "kept"
