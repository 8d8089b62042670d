"""Every file that cannot be read gives one sentence: its name, the cause and what to do."""

import re
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import PIL.Image
import png
import pytest
import tifffile

from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading import read_image, refusals

ENDINGS = ["png", "jpg", "tif", "bmp", "gif", "webp", "ppm", "avif", "npy"]


def refusal(path, plane=0):
    with pytest.raises(MshiError) as caught:
        read_image(path, plane)
    assert re.fullmatch(rf"{re.escape(path.name)} [^;\n]+; [^;\n]+\.", str(caught.value))
    return str(caught.value)


def cut(path, share):
    data = path.read_bytes()
    path.write_bytes(data[: int(share * len(data))])
    return path


@pytest.fixture(params=ENDINGS)
def good(request, tmp_path, noise):
    path = tmp_path / f"a.{request.param}"
    if request.param == "npy":
        np.save(path, noise(40, 60, 3))
    else:
        PIL.Image.fromarray(noise(40, 60, 3)).save(path)
    return path


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<html>404</html>", "not an image"),
        (b"BMW and other makes", "not an image"),
    ],
)
def test_not_an_image(tmp_path, content, cause):
    (tmp_path / "a.png").write_bytes(content)
    assert cause in refusal(tmp_path / "a.png")


def test_folder_and_missing_path(tmp_path):
    assert "is a folder" in refusal(tmp_path)
    assert f"not found in {tmp_path}" in refusal(tmp_path / "a.png")


def test_no_permission(tmp_path, monkeypatch):
    def deny(*_):
        raise PermissionError

    (tmp_path / "a.png").touch()
    monkeypatch.setattr(Path, "open", deny)  # A file's mode would not stop an administrator.
    assert "permission" in refusal(tmp_path / "a.png")


@pytest.mark.parametrize("share", [0.05, 0.5, 0.95])
def test_cut_short(good, share):
    assert "cut short" in refusal(cut(good, share))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"imagej": True},
        {"imagej": True, "truncate": True},
        {"ome": True},
        {"compression": "zlib"},
    ],
)
def test_stack_cut_short(tmp_path, noise, options):
    tifffile.imwrite(tmp_path / "a.tif", noise(6, 40, 60), **options)
    assert "cut short" in refusal(cut(tmp_path / "a.tif", 0.6))


def test_channels_do_not_become_planes_when_the_description_is_cut_off(tmp_path, noise):
    tifffile.imwrite(tmp_path / "a.tif", noise(2, 40, 60), ome=True, metadata={"axes": "CYX"})
    assert "cut short" in refusal(cut(tmp_path / "a.tif", 0.98))


def test_tiled_heic_is_not_left_half_blank(tmp_path, noise):
    heif = pytest.importorskip("pillow_heif").from_pillow(PIL.Image.fromarray(noise(128, 128, 3)))
    heif.save(tmp_path / "a.heic", tile_size=64)
    assert "is cut short;" in refusal(cut(tmp_path / "a.heic", 0.7))


def test_one_file_of_a_set(tmp_path, noise):
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, noise(2, 40, 60), ome=True, metadata={"axes": "ZYX"})
    tifffile.tiffcomment(path, tifffile.tiffcomment(path).replace('SizeZ="2"', 'SizeZ="3"'))
    assert (read_image(path, 1).pixels == noise(2, 40, 60)[1]).all()
    assert "other files of its set" in refusal(path, 2)


def test_jpeg_in_tiff_is_not_left_half_grey(tmp_path, noise):
    tifffile.imwrite(tmp_path / "a.tif", noise(64, 64, 3), compression="jpeg")
    assert "cut short" in refusal(cut(tmp_path / "a.tif", 0.7))


@pytest.mark.parametrize("plane", [-1, 1, 0.5])
def test_no_such_plane(good, plane):
    assert f"has no plane {plane}" in refusal(good, plane)


def test_no_valid_pixel(tmp_path):
    PIL.Image.new("RGBA", (4, 4)).save(tmp_path / "a.png")
    assert "no valid pixel" in refusal(tmp_path / "a.png")


def test_every_format_heeds_the_limit(good, monkeypatch):
    monkeypatch.setattr(refusals, "MOST_SAMPLES", 40 * 60 * 3)
    assert read_image(good).shape == (40, 60)
    monkeypatch.setattr(refusals, "MOST_SAMPLES", 40 * 60 * 3 - 1)
    assert "60 × 40 pixels" in refusal(good)


def test_every_format_refuses_what_the_memory_cannot_hold(good, monkeypatch):
    monkeypatch.setattr(refusals, "ALWAYS_FITS", 0)
    monkeypatch.setattr(refusals, "free_bytes", lambda: 2000)
    assert "of memory, and 2.0 kB is free" in refusal(good)


def test_the_limit_is_checked_from_the_header(tmp_path):
    header = struct.pack(">IIBBBBB", 50_000, 40_000, 8, 0, 0, 0, 0)
    with (tmp_path / "a.png").open("wb") as file:
        png.write_chunks(file, [(b"IHDR", header), (b"IDAT", zlib.compress(b"")), (b"IEND", b"")])
    assert "the limit is 500,000,000" in refusal(tmp_path / "a.png")


@pytest.mark.parametrize("array", [np.zeros(5), np.zeros((0, 4)), np.zeros((4, 4), complex)])
def test_array_that_is_no_image(tmp_path, array):
    np.save(tmp_path / "a.npy", array)
    assert re.search("not an image|real numbers", refusal(tmp_path / "a.npy"))


def test_heic_names_its_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    (tmp_path / "a.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")
    assert "pip install pillow-heif" in refusal(tmp_path / "a.heic")


def test_libraries_load_late_and_stay_quiet(tmp_path, noise):
    png.from_array(noise(8, 8), "L", {"interlace": True}).save(tmp_path / "a.png")
    PIL.Image.new("L", (8, 8)).save(tmp_path / "a.jpg", exif=b"Exif\0\0II*\0\x08\0\0\0\x09\0")
    tifffile.imwrite(tmp_path / "a.tif", noise(8, 8), extratags=[(42113, "s", 0, "-9999")])
    script = """if True:
        import sys
        from mshi_desktop.files.reading import read_image
        print({"PIL", "imageio", "imagecodecs", "pydicom", "tifffile"} & set(sys.modules))
        for path in sys.argv[1:]:
            read_image(path)
    """
    command = [sys.executable, "-c", script, *tmp_path.iterdir()]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == ("set()", "")
