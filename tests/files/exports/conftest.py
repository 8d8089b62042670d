import warnings
from dataclasses import replace

import numpy as np
import pytest

import mshi_desktop as mshi
from mshi_desktop.core.objects.project import Category
from mshi_desktop.files.exports import Subject, export_named
from mshi_desktop.files.importing import take_labels

CATEGORIES = (Category(1, "=1+1", "#e69f00"), Category(3, "<b>Zellkern äö 核</b>", "#cc79a7"))
TEXTS = {
    2: {"category": 1, "name": "@SUM(A1)", "note": 'two\nlines, "quoted" & $x$ 🙂'},
    5: {"category": 3, "name": "<script>alert(1)</script>"},
}


@pytest.fixture(scope="session")
def awkward():
    """Labels with gaps in their numbers, holes, single pixels and corner contacts."""
    labels = np.zeros((120, 150), np.int32)
    labels[0:20, 0:20], labels[5:15, 5:15], labels[8:10, 8:10] = 2, 0, 5  # A ring and its island.
    labels[119, 149] = 6
    labels[30:40, 30:40] = 7 * (np.indices((10, 10)).sum(axis=0) % 2)  # Only corners meet.
    labels[50:53, 10:13] = [[0, 8, 8], [8, 0, 8], [8, 8, 8]]  # Its hole touches the outside.
    labels[60:110, 60:140] = np.random.default_rng(0).choice(
        [0, 9, 300], (50, 80), p=[0.2, 0.6, 0.2]
    )
    return labels


@pytest.fixture(scope="session")
def annotate():
    """Return the subject of an image whose objects are these labels."""

    def annotate(image, labels):
        plain = Subject.of(mshi.segment(image))
        project = take_labels(plain.blank_work, labels).project
        objects = tuple(replace(o, **TEXTS.get(o.number, {})) for o in project.plane.objects)
        project = replace(project.with_plane(objects=objects), categories=CATEGORIES)
        return Subject.of(plain.result, "objects", project)

    return annotate


@pytest.fixture(scope="session")
def annotated(annotate, awkward):
    pixels = (awkward % 200 + 30).astype(np.uint8)
    image = mshi.Image.from_array(pixels, name="a&b.png")
    return annotate(image.declared(image.reading.changed(pixel_size=(0.5, 0.25))), awkward)


@pytest.fixture(autouse=True)
def _any_fonts():
    """Which scripts can be drawn depends on the machine."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


@pytest.fixture
def save(tmp_path):
    def save(name, subject):
        export = export_named(name)
        export.save(subject, path := tmp_path / export.file_name(subject))
        return path

    return save
