from itertools import islice

import pytest

from mshi_desktop.core.run import run
from mshi_desktop.core.timeline import Position
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.files.figures.still import figure_bytes
from mshi_desktop.lessons import materials, pages_of
from mshi_desktop.lessons.figures import figure_of, frames_of
from mshi_desktop.lessons.page import Situation
from mshi_desktop.lessons.words import lessons
from mshi_desktop.methods import recipe_for

PAGES = [page for lesson in lessons() for page in pages_of(lesson)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.key)
def test_every_page_is_a_figure_and_its_frames_keep_their_layout(page):
    source, knobs = (
        materials.reduced(materials.sample("coins"), 64),
        {n: k.start for n, k in page.knobs.items()},
    )
    image = page.live.prepare(source) if page.live else source
    result = run(image, recipe_for(**page.live.settings(image, knobs) if page.live else {}))
    cut = result.cut_at()
    scene = Scene(image, Tones.of(image), result, Position(result.last, cut.merges), cut)
    now = Situation(image, source, knobs, True, scene)
    panels = figure_of(page, now)
    assert figure_bytes(panels, ".svg").count(b'<g id="axes_') == len(panels) > 0
    for frame in islice(frames_of(page, now), 0, 12, 5):
        assert list(map(type, frame)) == list(map(type, panels))
