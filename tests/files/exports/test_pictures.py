"""The annotated picture, the figures, the animation and the report."""

import base64
import io
import re
import shlex
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import imageio.v3 as iio
import imageio_ffmpeg
import numpy as np
import pandas
import PIL.Image
import pytest

import mshi_desktop as mshi
from mshi_desktop.cli.main import main
from mshi_desktop.drawing.plots.panels import Plate
from mshi_desktop.files.exports import Looks, Subject
from mshi_desktop.files.figures import save_animation

NOTHING = Looks(*[False] * len(Looks._fields))


def showing(subject, **looks):
    return replace(subject, looks=NOTHING._replace(**looks))


def texts_in(path):
    return [node.text for node in ElementTree.parse(path).iterfind(".//{*}text")]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("look", Looks._fields)
def test_each_look_alone_changes_the_picture(save, annotated, look):
    ground = showing(annotated, outlines=look == "legend")
    without = iio.imread(save("overlay", ground))
    drawn = iio.imread(
        save("overlay", replace(ground, looks=ground.looks._replace(**{look: True})))
    )
    assert without.shape == (120, 150, 3)
    if look == "legend":  # It goes below, and hides nothing.
        np.testing.assert_array_equal(drawn[:120], without)
        assert (drawn[120:] == (230, 159, 0)).all(axis=2).any()
    else:
        assert 0 < (drawn != without).any(axis=2).mean() < 0.7


def test_small_objects_all_get_their_numbers_and_none_is_hidden(save, annotate):
    labels = np.zeros((500, 500), np.int32)
    for number in range(1, 9):
        labels[240:250, 50 * number : 50 * number + 10] = number
    subject = annotate(mshi.Image.from_array(np.uint8(255) * (labels > 0)), labels)
    subject = showing(subject, numbers=True)
    assert sorted(texts_in(save("overlay.svg", subject))) == list("12345678")
    assert (iio.imread(save("overlay", subject))[labels > 0] == 255).mean() > 0.6


def test_the_scale_bar_is_as_long_as_it_says(save, annotate):
    image = mshi.Image.from_array(np.zeros((200, 900), np.uint8))
    image = image.declared(image.reading.changed(pixel_size=0.5))
    subject = showing(annotate(image, np.ones(image.shape, np.int32)), scale_bar=True)
    assert texts_in(save("overlay.svg", subject)) == ["100 µm"]
    assert (iio.imread(save("overlay", subject))[..., 0] > 200).sum(axis=1).max() == 200


def test_the_svg_holds_the_pixels_and_names_as_text(save, annotated):
    path = save("overlay.svg", annotated)
    assert {"=1+1 (1)", "<script>alert(1)</script>", "<b>Zellkern äö 核</b> (1)"} < {
        *texts_in(path)
    }
    (image,) = ElementTree.parse(path).iterfind(".//{*}image")
    address = image.get("{http://www.w3.org/1999/xlink}href")
    pixels = iio.imread(base64.b64decode(address.partition(",")[2]))
    np.testing.assert_array_equal(pixels[..., 0], annotated.image.pixels)


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler")
def test_the_pdfs_shapes_lie_on_their_pixels(save, annotate, awkward):
    subject = showing(annotate(np.zeros(awkward.shape, np.uint8), awkward), colours=True)
    command = ["pdftoppm", "-png", "-scale-to", "750", save("overlay.pdf", subject)]
    page = iio.imread(subprocess.run(command, capture_output=True, check=True).stdout)
    np.testing.assert_array_equal(page[2:600:5, 2:750:5].max(axis=2) > 140, awkward > 0)


def test_figures_say_what_they_show(save, grey_photograph):
    result = mshi.segment(grey_photograph)
    assert {"stop at 0.9", "NED (bits)"} < {*texts_in(save("entropy", Subject.of(result)))}
    assert f"pass {result.last}" in texts_in(save("histogram", Subject.of(result)))
    sorting = Subject.of(mshi.segment(grey_photograph, "otsu"))
    assert f"{mshi.otsu_thresholds(grey_photograph)[0]:g}" in texts_in(save("histogram", sorting))


def test_the_playback_goes_from_the_input_to_one_region(save, target):
    result = mshi.segment(target)
    with PIL.Image.open(save("playback", Subject.of(result))) as gif:
        assert gif.n_frames == len(result.steps) + 4
        greys = []
        for index in (0, gif.n_frames - 1):
            gif.seek(index)
            greys.append(np.array(gif.convert("L"))[200, 80:400])
    assert np.ptp(greys[0]) > 150
    assert abs(greys[1] - target.mean()).max() < 5


@pytest.mark.parametrize("ending", [".gif", ".webp", ".mp4"])
def test_an_animation_keeps_each_frame_for_its_time(tmp_path, ending):
    plates = [[Plate(f"{n}", np.full((8, 8, 4), (80 * n, 0, 0, 255), np.uint8))] for n in range(3)]
    save_animation(plates, path := tmp_path / f"a{ending}", 0.4)
    if ending == ".mp4":
        assert imageio_ffmpeg.count_frames_and_secs(path)[1] == pytest.approx(2.7, abs=0.1)
    else:
        reds = iio.imread(path, index=..., mode="RGB")[:, 300, 280, 0]
        np.testing.assert_allclose(reds, [0, 80, 160], atol=6)


def test_the_report_needs_no_other_file_and_keeps_names_as_text(save, annotated):
    page = Page(save("report", annotated))
    assert not page.tags & {"script", "b", "link"}
    assert [address[:5] for address in page.addresses] == ["data:"] * 4
    for text in ("a&b.png", "<script>alert(1)</script>", "spatial_radius", np.__version__):
        assert text in page.text
    table = base64.b64decode(page.addresses[-1].partition(",")[2])
    assert len(pandas.read_csv(io.BytesIO(table))) == 7


@pytest.mark.parametrize(
    "settings",
    [
        {"detail": 0.7, "channels": (1, 2), "area": (5, 5, 90, 80), "pixel_size": 0.3},
        {"method": "kmeans", "earlier": "mshi", "spatial_radius": 3, "crop": (4, 2, 100, 90)},
        {"method": "threshold"},
    ],
)
def test_the_reports_command_repeats_the_run(save, photograph, tmp_path, monkeypatch, settings):
    monkeypatch.chdir(tmp_path)
    iio.imwrite("it's a photo.png", photograph)
    subject = Subject.of(mshi.segment(tmp_path / "it's a photo.png", **settings))
    (command,) = re.findall("mshi (segment .*)", Page(save("report", subject)).text)
    assert main([*shlex.split(command), "--export=csv"]) == 0
    (again,) = (tmp_path / "results").iterdir()
    assert again.read_bytes() == save("csv", subject).read_bytes()
