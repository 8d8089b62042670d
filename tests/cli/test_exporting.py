from dataclasses import replace

import imageio.v3 as iio
import numpy as np
import pandas
import pytest

import mshi_desktop as mshi
from mshi_desktop.api.exporting import export, subject_of
from mshi_desktop.cli.main import main
from mshi_desktop.core.image import PixelSize
from mshi_desktop.core.objects.project import Category, Plane
from mshi_desktop.core.recipe import Rule
from mshi_desktop.files.projects.saving import save_project


@pytest.fixture
def source(tmp_path, target):
    iio.imwrite(tmp_path / "a.png", target)
    return tmp_path / "a.png"


@pytest.fixture
def marked(target):
    return (4 * (target == 220) + 9 * (target == 120)).astype(np.uint8)


@pytest.fixture
def project(source, marked):
    """Two planes with a scale and a rule; the first has two objects."""
    project = subject_of(mshi.segment(source), marked).project
    first = project.with_plane(image=replace(project.plane.image, planes=2)).plane
    project = replace(
        project,
        recipe=project.recipe.model_copy(update={"rules": (Rule("bright", "mean > 200"),)}),
        planes=(first, Plane(replace(first.image, plane=1))),
        categories=(Category(1, "bright", "#e69f00"),),
        scale=PixelSize(2, 2, "mm"),
    )
    save_project(project, source.with_name("work.mshi"))
    return source.with_name("work.mshi")


def segment(source, *flags):
    out = source.with_name("out")
    assert main(["segment", str(source), "--out", str(out), *map(str, flags)]) == 0
    return {path.name: path for path in out.iterdir()}


def test_classes_are_written_where_there_are_any(source):
    files = segment(source, "--method", "otsu", "--classes", "3")
    assert sorted(files) == ["a.classes.tif", "a.labels.tif", "a.overlay.png"]
    expected = mshi.segment(source, "otsu", classes=3).classes
    np.testing.assert_array_equal(iio.imread(files["a.classes.tif"]), expected)


def test_the_command_and_the_api_write_the_same_bytes(source, tmp_path):
    names = "labels,overlay.svg,csv,qupath,coco,graph,objects,mask,cutout,step"
    files = segment(source, "--export", names, "--show", "numbers,outlines")
    paths = export(mshi.segment(source), tmp_path / "api", names, show=["numbers", "outlines"])
    assert len(paths) == len(files) == 11
    assert all(path.read_bytes() == files[path.name].read_bytes() for path in paths)


def test_any_step_can_be_written(source, photograph):
    iio.imwrite(source, photograph)
    pixels = iio.imread(segment(source, "--export", "step.png", "--step", "1")["a.step.png"])
    np.testing.assert_array_equal(pixels, mshi.segment(photograph).steps[1].pixels)


def test_objects_are_found_or_else_taken_from_labels(source, marked, tmp_path):
    labels = iio.imread(segment(source, "--of", "objects")["a.labels.tif"])
    np.testing.assert_array_equal(labels, mshi.find_objects(source))
    iio.imwrite(tmp_path / "marked.png", marked)
    labels = iio.imread(segment(source, "--objects", tmp_path / "marked.png")["a.labels.tif"])
    np.testing.assert_array_equal(labels, marked)
    with pytest.raises(mshi.MshiError, match="holds the objects"):
        export(mshi.segment(source), tmp_path / "out", objects=tmp_path / "out" / "a.labels.tif")


def test_a_project_gives_each_planes_objects_with_its_scale_and_rules(project, source, tmp_path):
    source.unlink()
    files = segment(project, "--export", "csv,cutout")
    table = pandas.read_csv(files["a.measurements.csv"], keep_default_na=False)
    rows = table[["object", "category", "area_mm2"]].values.tolist()
    assert rows == [[4, "bright", 1600], [9, "", 4800]]
    assert sorted(files) == ["a.cutout.png", "a.measurements.csv"]
    with pytest.raises(mshi.MshiError, match="is an image"):
        export(source, tmp_path / "api")
    first, _ = export(project, tmp_path / "api", "csv", of="regions")
    assert len(pandas.read_csv(first)) == 4


def test_a_flag_changes_a_projects_setting(project):
    files = segment(project, "--of", "regions", "--detail", "0", "--export", "labels")
    assert iio.imread(files["a.labels.tif"]).max() == 1


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("a.png", ["--export", "overlay.jpg"], "must end in .png or .svg"),
        ("a.png", ["--export", "labels,map"], "no place on a map"),
        ("a.png", ["--export", "labels,classes"], "no classes"),
        ("a.png", ["--step", "-1"], "step must be from 0 to 1"),
        ("a.png", ["--of", "classes"], "no classes"),
        ("a.png", ["--show", "legnd"], "did you mean 'legend'"),
        ("a.png", ["--objects", "none.png"], "none.png"),
        ("work.mshi", ["--method", "mshi"], "--method is for an image"),
        ("work.mshi", ["--plane", "0"], "--plane is for an image"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(project, capsys, name, flags, cause):
    out = project.with_name("out")
    assert main(["segment", str(project.with_name(name)), "--out", str(out), *flags]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not list(out.glob("*"))
