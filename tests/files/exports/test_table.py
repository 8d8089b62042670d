"""What holds for every export."""

import base64
import errno
import os
import re
import zipfile
from dataclasses import replace

import imageio.v3 as iio
import numpy as np
import PIL.Image
import pydicom
import pytest

import mshi_desktop as mshi
from mshi_desktop.core.image import Georeference
from mshi_desktop.files.exports import EXPORTS, Subject, charts, export_named

ON_A_MAP = Georeference((1, 0, 0, 0, -1, 0), 32633, ())
PLAIN = [name for name in EXPORTS if name not in ("map", "centroids")]


@pytest.fixture(autouse=True)
def _few_frames(monkeypatch):
    monkeypatch.setattr(charts, "MOST_STEP_FRAMES", 1)
    monkeypatch.setattr(charts, "MERGE_FRAMES", 0)


@pytest.fixture(scope="module")
def able(annotated):
    """A subject that every export can be made of."""
    image = replace(annotated.image, georeference=ON_A_MAP)
    project = annotated.project.with_plane(image=image)
    return Subject.of(mshi.segment(image, "otsu"), "objects", project)


@pytest.mark.parametrize("name", [*EXPORTS, "overlay.pdf", "playback.webp", "playback.mp4"])
def test_a_disk_that_fills_up_leaves_the_earlier_files_and_no_others(save, able, tmp_path, name):
    resource = pytest.importorskip("resource")
    paths = export_named(name).paths(save(name, able))
    size = max(path.stat().st_size for path in paths)
    for path in paths:
        path.write_bytes(b"earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size // 2, limits[1]))  # Writes really fail.
    try:
        with pytest.raises(mshi.MshiError, match=r"^Cannot write .*; choose another place\.$"):
            save(name, able)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {p: p.read_bytes() for p in tmp_path.iterdir()} == dict.fromkeys(paths, b"earlier")


def test_a_file_that_another_program_holds_is_named(save, able, monkeypatch):
    def held(draft, path):
        raise PermissionError(errno.EACCES, "Access is denied", draft, None, path)

    monkeypatch.setattr("pathlib.Path.replace", held)
    with pytest.raises(mshi.MshiError, match="close it in any other program"):
        save("csv", able)


def test_a_read_only_folder_is_named(save, able, tmp_path):
    tmp_path.chmod(0o500)
    if os.access(tmp_path, os.W_OK):
        pytest.skip("this user may write anywhere")
    with pytest.raises(mshi.MshiError, match=os.strerror(errno.EACCES).lower()):
        save("csv", able)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("content", ["regions", "objects"])
def test_one_pixel_and_no_objects_are_no_error(save, content):
    image = mshi.Image.from_array(np.zeros((1, 1), np.uint8), georeference=ON_A_MAP)
    subject = Subject.of(mshi.segment(image, "otsu"), content)
    for name in (*EXPORTS, "overlay.svg"):
        if name != "cutout":
            assert save(name, subject).stat().st_size
    assert len(save("csv", subject).read_text().splitlines()) == 1 + (content == "regions")


def contents_of(path):
    """Yield a file's bytes, and those of whatever is packed in it."""
    yield (data := path.read_bytes())
    yield from map(base64.b64decode, re.findall(rb'base64,([^"]+)', data))
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            yield from map(archive.read, archive.namelist())


def photograph_with_a_position(path, pixels):
    exif = PIL.Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "SECRET owner"
    exif.get_ifd(0x8825).update({1: "N", 2: (48.0, 51.0, 29.0), 18: "SECRET datum"})
    PIL.Image.fromarray(pixels).save(path, exif=exif, quality=98)


def scan_with_a_patient(path, pixels):
    scan = pydicom.Dataset()
    scan.PatientName, scan.PatientID = "SECRET^Name", "SECRET1"
    scan.SOPClassUID = pydicom.uid.SecondaryCaptureImageStorage
    scan.set_pixel_data(pixels, "MONOCHROME2", 8)
    scan.save_as(path, enforce_file_format=True)


@pytest.mark.parametrize(
    ("name", "make"), [("a.jpg", photograph_with_a_position), ("a.dcm", scan_with_a_patient)]
)
def test_no_export_carries_a_position_a_patient_or_a_folder(save, target, tmp_path, name, make):
    (source := tmp_path / "SECRET folder" / name).parent.mkdir()
    make(source, target)
    assert b"SECRET" in source.read_bytes()
    subject = Subject.of(mshi.segment(source, "otsu"))
    for export in (*PLAIN, "overlay.svg", "overlay.pdf"):
        save(export, subject)
    for path in filter(os.path.isfile, tmp_path.iterdir()):
        assert not any(re.search(b"SECRET|Exif|eXIf", data) for data in contents_of(path)), path
    upright = iio.imread(source, rotate=True) if name == "a.jpg" else target
    np.testing.assert_array_equal(iio.imread(tmp_path / "a.coco.image.png"), upright)


def test_neither_a_second_file_nor_a_projects_export_overwrites_the_source(target, tmp_path):
    iio.imwrite(source := tmp_path / "a.image.png", target)
    image = mshi.read_image(source)
    for read, name, path in (
        (image, "coco", tmp_path / "a.json"),
        (replace(image, path=None), "labels", source),
    ):
        with pytest.raises(mshi.MshiError, match="being segmented"):
            EXPORTS[name].save(Subject.of(mshi.segment(read)), path)
    assert list(tmp_path.iterdir()) == [source]
