import io
import json
import subprocess
import sys
import tracemalloc
import zipfile
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st

import mshi_desktop as mshi
from mshi_desktop.core.image import Georeference, PixelSize
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.objects.project import Category, Object, Plane, Project
from mshi_desktop.core.recipe import Rule
from mshi_desktop.files.projects import loading
from mshi_desktop.files.projects.document import SavedView
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.files.projects.saving import save_project
from mshi_desktop.methods import recipe_for

FORMAT_1 = Path(__file__).with_name("format_1.mshi")
FORMAT_2 = FORMAT_1.with_name("format_2.mshi")
VIEW = SavedView(
    centre=(4.5, 3), zoom=8, ranges=((0, 99), (5, 50)), overlays={"graph": 0.5}, step=1
)
VIEW_2 = VIEW.model_copy(update={"colours": ("#00ffff", "#ff8000"), "hidden": (1,)})


def example():
    """A project that uses every part of format 1."""
    pixels = np.arange(8 * 10 * 2, dtype=np.uint16).reshape(8, 10, 2) * 300
    place = Georeference(
        (30.0, 0.0, 5e5, 0.0, -30.0, 4e6),
        32633,
        ((33550, 12, 3, (30.0, 30.0, 0.0)), (34735, 3, 4, (1, 1, 0, 0)), (34737, 2, 4, "UTM|")),
    )
    facts = {
        "name": "céll.tif",
        "pixel_size": PixelSize(30, 30, "m"),
        "plane": 2,
        "planes": 5,
        "georeference": place,
    }
    image = mshi.Image.from_array(pixels, pixels[..., 0] > 0, "channels", ("DAPI", "GFP"), **facts)
    ring = np.ones((3, 3), bool)
    ring[1, 1] = False
    objects = (
        Object(2, Patch(1, 1, ring), 4, "=1+1", "two\nlines <b>"),
        Object(7, Patch(2, 2, np.eye(6, dtype=bool) & (np.arange(6) != 1)), found=True),
    )
    recipe = recipe_for(
        spatial_radius=3,
        range_radius=700,
        detail=0.7,
        channels=[2],
        area=[0, 0, 9, 7],
        skip_border=True,
        colour_space="lab",
    )
    recipe = recipe.model_copy(
        update={
            "rules": (Rule("Núcleo", "GFP mean > 800"),),
            "earlier": recipe_for(max_passes=1).method,
        }
    )
    planes = (
        Plane(replace(image, plane=0)),
        Plane(image, objects, Patch(0, 8, np.ones((2, 2), bool)), 9),
    )
    return Project(
        recipe, planes, 1, (Category(4, "Núcleo", "#e69f00"),), PixelSize(0.5, 0.25, "um")
    )


def example_2():
    """The same, with all that format 2 added."""
    project = example()
    facts = {
        "channel_colours": ("#0000ff", "#00ff00"),
        "renamed": True,
        "planes": 6,
        "axes": (("time", 3), ("slice", 2)),
        "crop": (100, 200, 110, 208),
        "read_channels": (4, 2),
        "joined": (Path("a_w1.tif"), Path("a_w2.tif")),
    }
    planes = tuple(
        replace(plane, image=replace(plane.image, projected=bool(i), **facts).with_nodata(600.0))
        for i, plane in enumerate(project.planes)
    )
    return replace(project, planes=planes)


def assert_same(project, expected):
    for plane, other in zip(project.planes, expected.planes, strict=True):
        np.testing.assert_equal(asdict(plane.image), asdict(other.image))
        assert plane.image.pixels.dtype == other.image.pixels.dtype
        assert replace(plane, image=other.image) == other
    assert replace(project, planes=expected.planes) == expected


def rewritten(folder, change):
    """Return a copy of the format 1 file, whose members and document `change` has altered."""
    with zipfile.ZipFile(FORMAT_1) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members.pop("project.json"))
    change(document, members)
    with zipfile.ZipFile(folder / "changed.mshi", "w") as archive:
        for name, data in {"project.json": json.dumps(document), **members}.items():
            archive.writestr(name, data)
    return folder / "changed.mshi"


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def test_a_file_of_format_1_opens_whole():
    project, view = load_project(FORMAT_1)
    assert_same(project, example())
    assert view == VIEW


def test_a_file_of_format_2_opens_whole():
    project, view = load_project(FORMAT_2)
    assert_same(project, example_2())
    assert view == VIEW_2
    image = project.plane.image
    assert (image.valid[0, 1], image.with_nodata(None).valid[0, 1]) == (False, True)


def test_everything_comes_back_but_the_sources_path(tmp_path):
    project = example_2()
    paths = tuple("/home/patient" / name for name in project.plane.image.joined)
    with_path = project.with_plane(image=replace(project.plane.image, path=paths[0], joined=paths))
    save_project(with_path, tmp_path / "a.mshi", VIEW, quick=True)
    assert_same(load_project(tmp_path / "a.mshi")[0], project)
    assert b"patient" not in (tmp_path / "a.mshi").read_bytes()


@pytest.mark.parametrize(
    "name", ["../../b.tif", "/etc/b.tif", "..\\..\\b.tif", "D:b.tif", "a\0b.tif"]
)
def test_names_lead_nowhere_and_nothing_is_unpacked_to_disk(tmp_path, name):
    def change(document, members):
        document["planes"][1]["image"].update(name=name, joined=[name, name])
        members["../stray.txt"] = b"text"

    (folder := tmp_path / "inner").mkdir()
    image = load_project(rewritten(folder, change))[0].plane.image
    assert (image.name, image.stem, image.joined[0]) == ("b.tif", "b_plane2", Path("b.tif"))
    assert [path.name for path in tmp_path.rglob("*")] == ["inner", "changed.mshi"]


def test_a_file_that_would_not_fit_in_memory_is_not_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "free_bytes", lambda: 5_000_000)
    assert_same(load_project(FORMAT_1)[0], example())
    path = rewritten(
        tmp_path, lambda d, m: m.update({"planes/1/masks.npy": npy(np.zeros(10**6, "u1"))})
    )
    with pytest.raises(mshi.MshiError, match=r"unpacks to more than the 5\.0 MB"):
        load_project(path)


def test_a_document_is_not_unpacked_past_its_stated_size(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.mshi", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project.json", b" " * 30_000_000)
        archive.getinfo("project.json").file_size = 100
    tracemalloc.start()
    with pytest.raises(mshi.MshiError, match="damaged"):
        load_project(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3_000_000


def test_real_georeferences_come_back(tmp_path, shared_data):
    for path in sorted((shared_data / "formats" / "geotiff").iterdir()):
        image = mshi.read_image(path)
        save_project(Project(recipe_for(), (Plane(image),)), tmp_path / "a.mshi")
        assert load_project(tmp_path / "a.mshi")[0].plane.image.georeference == image.georeference


@pytest.mark.parametrize(
    "tag",
    [
        (33550, 12, 3, (1, 1, np.nan)),
        (33550, 12, 3, (np.nan, 1, 0)),
        (33550, 12, 3, (1e300, 1, 0)),
        (34737, 2, 0, b"\xe9\x81|"),
    ],
)
def test_a_map_with_odd_tags_can_be_saved(tmp_path, tag):
    tie = (33922, 4, 6, (0, 0, 0, 5, 5, 0))
    tifffile.imwrite(tmp_path / "a.tif", np.eye(9, dtype="u1"), extratags=[tie, tag])
    image = mshi.read_image(tmp_path / "a.tif", crop=(1, 1, 8, 8))
    save_project(Project(recipe_for(), (Plane(image),)), tmp_path / "a.mshi")
    place = load_project(tmp_path / "a.mshi")[0].plane.image.georeference
    np.testing.assert_equal(vars(place), vars(image.georeference))


def test_an_image_whose_name_is_not_unicode_can_be_saved(tmp_path):
    image = mshi.Image.from_array(np.eye(3), name="caf\udce9.png")
    save_project(Project(recipe_for(), (Plane(image),)), tmp_path / "a.mshi")
    assert load_project(tmp_path / "a.mshi")[0].plane.image.name == "caf?.png"


def huge_header():
    np.lib.format.write_array_header_1_0(
        buffer := io.BytesIO(), {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    )
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d, m: d.update(version=3, novelty=1), "newer MSHi Desktop"),
        (lambda d, m: d.update(format="other"), "no project"),
        (lambda d, m: d.update(shown=5), "shown plane"),
        (lambda d, m: d.update(categories=[]), "category"),
        (lambda d, m: d["recipe"].update(spatial_radius=0), "spatial_radius"),
        (lambda d, m: d["recipe"].update(method=["x"]), "no method"),
        (lambda d, m: d["planes"][1]["objects"][0].update(box=[0, 0, 10**6, 10**6]), "outside"),
        (lambda d, m: d["planes"][1]["objects"][0].update(box=[2, 2, 3, 3]), "overlap"),
        (lambda d, m: d["planes"][1].update(next_number=3), "order"),
        (lambda d, m: d["planes"][1]["image"].update(plane=0), "two planes"),
        (lambda d, m: d["planes"][1]["image"].update(plane=5), "miscounted"),
        (lambda d, m: d["planes"][1]["image"].update(axes=[["time", 2]]), "miscounted"),
        (lambda d, m: d["planes"][1]["image"].update(crop=[5, 5]), "crop"),
        (lambda d, m: d["recipe"].update(self=1), "no setting called 'self'"),
        (lambda d, m: d["recipe"].update(area=[1e30, 0, 9, 7]), "area must lie within"),
        (lambda d, m: d["categories"][0].update(number=2**31 - 1), "categories.0.number"),
        (lambda d, m: d["scale"].update(x=1e300), "scale.x"),
        (lambda d, m: d["planes"][1]["image"]["georeference"]["tags"][0][3].pop(), "tags.0"),
        (lambda d, m: m.pop("planes/1/masks.npy"), "missing"),
        (lambda d, m: m.update({"planes/1/valid.npy": npy([1]).replace(b"}", b" ")}), "damaged"),
        (lambda d, m: m.update({"planes/1/valid.npy": b"\x93NUMPY\2\0" + b"\xff" * 9}), "kind"),
        (lambda d, m: m.update({"planes/1/pixels.npy": huge_header()}), "cut short"),
        (lambda d, m: m.update({"planes/1/pixels.npy": npy(np.array([[print]]))}), "damaged"),
    ],
)
def test_a_bad_file_gets_a_message_and_is_left_alone(tmp_path, change, cause):
    path = rewritten(tmp_path, change)
    before = path.read_bytes()
    with pytest.raises(mshi.MshiError, match=f"changed.mshi.*{cause}"):
        load_project(path)
    assert path.read_bytes() == before


@given(st.floats(0, 1, exclude_max=True), st.integers(0, 255))
def test_damage_anywhere_gives_the_project_or_a_message(tmp_path_factory, where, flip):
    data = bytearray(FORMAT_1.read_bytes())
    place = int(where * len(data))
    data[place] ^= flip
    path = tmp_path_factory.getbasetemp() / "damaged.mshi"
    path.write_bytes(data if flip else data[:place])
    try:
        project, _ = load_project(path)
    except mshi.MshiError:
        return
    assert_same(project, example())


SAVE_SLOWLY = """
import sys, time, pathlib, numpy as np
from mshi_desktop.files.projects import loading, saving
path = pathlib.Path(sys.argv[1])
project, save = loading.load_project(path)[0], np.save
def halt(*arguments, **options):
    save(*arguments, **options)
    print("half way", flush=True)
    time.sleep(60)
np.save = halt
saving.save_project(project.with_plane(objects=()), path)
"""


def test_being_killed_during_a_save_leaves_the_earlier_file_whole(tmp_path):
    path = tmp_path / "a.mshi"
    path.write_bytes(FORMAT_1.read_bytes())
    with subprocess.Popen(
        [sys.executable, "-c", SAVE_SLOWLY, path], stdout=subprocess.PIPE
    ) as saver:
        assert saver.stdout.readline().startswith(b"half way")
        saver.kill()
    assert path.read_bytes() == FORMAT_1.read_bytes()
