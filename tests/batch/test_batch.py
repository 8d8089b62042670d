import shutil

import imageio.v3 as iio
import numpy as np
import pandas as pd
import pytest
import tifffile
from pycocotools.coco import COCO

import mshi_desktop as mshi
from mshi_desktop.api.recipes import first_project, run_recipe
from mshi_desktop.batch import pools, task
from mshi_desktop.batch.corrections import save_correction
from mshi_desktop.batch.folder import Folder, stored_plan
from mshi_desktop.batch.starting import export_data_set, run_batch
from mshi_desktop.core.objects.synthetic import nuclei
from mshi_desktop.errors import MshiError

NUCLEI = """\
preset = "fluorescence"
pair = ["_w1", "_w2"]
pixel_size = 0.5
find_channel = 1
exports = ["objects"]

[rules]
Positive = "channel 2 mean > 2000"
Negative = "channel 2 mean <= 2000"
"""


def squares(count):
    pixels = np.full((40, 130), 40, np.uint8)
    for index in range(count):
        pixels[10:30, 8 + 30 * index : 28 + 30 * index] = 220
    return pixels


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in" / "day 2").mkdir(parents=True)
    for count, name in enumerate(["a2.png", "a10.png", "day 2/a2.png"], 1):
        iio.imwrite(tmp_path / "in" / name, squares(count))
    return tmp_path / "in"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def summary(out):
    return pd.read_csv(out / "summary.csv")


def regions(out):
    return pd.read_csv(out / "regions.csv")


def shown(out):
    paths = (path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file())
    return sorted(path for path in paths if not path.startswith("."))


def correct(source, out, index, finished=False):
    """Delete an image's first object."""
    folder = Folder(source, out, stored_plan(out))
    item = folder.items()[index]
    project = first_project(folder.plan, folder.read(item))[0]
    save_correction(folder, item, project.with_plane(objects=project.plane.objects[1:]), finished)


def test_every_image_gets_its_labels_its_rows_and_its_summary(source, out):
    report = run_batch(source, out)
    assert (report.total, report.run, report.failed, report.cancelled) == (3, 3, {}, False)
    rows, table = regions(out), summary(out)
    assert table.file.tolist() == ["a2.png", "a10.png", "day 2/a2.png"]
    for row in table.itertuples():
        result = mshi.segment(source / row.file)
        labels = tifffile.imread((out / row.file).with_suffix(".labels.tif"))
        np.testing.assert_array_equal(labels, result.labels)
        assert (
            rows[rows.file == row.file].area_px.tolist() == np.bincount(labels.ravel())[1:].tolist()
        )
        assert (row.regions, row.range_radius) == (labels.max(), result.used.method.range_radius)
        assert (row.mean, row.background) == (pytest.approx(result.image.pixels.mean()), 40)


def test_twenty_fields_give_their_known_counts_and_shares(tmp_path, out):
    (source := tmp_path / "plate").mkdir()
    (recipe := tmp_path / "nuclei.toml").write_text(NUCLEI)
    fields = [nuclei(n, (n > 0) * (8 + n), n / 20, (256, 256)) for n in range(20)]
    for n, field in enumerate(fields):
        for channel in (0, 1):
            tifffile.imwrite(source / f"s{n}_w{channel + 1}.tif", field.image.pixels[..., channel])
    assert run_batch(source, out, recipe).run == 20
    table = summary(out)
    assert table.objects.tolist() == [field.count for field in fields]
    assert table.count_Positive.tolist() == [field.positive.sum() for field in fields]
    assert table.count_uncategorised.eq(0).all()
    np.testing.assert_allclose(
        table.area_um2_Positive + table.area_um2_Negative, table.area_um2_objects
    )
    np.testing.assert_allclose(
        table.share_Positive, [np.nan, *(f.positive.mean() for f in fields[1:])]
    )
    assert table.area_analysed_um2.eq(128**2).all() and table.pixel_width_um.eq(0.5).all()
    assert len(regions(out)) == table.objects.sum()
    objects, marker = tifffile.imread(out / "s7_w1+w2.objects.tif"), fields[7].image.pixels[..., 1]
    assert table.w2_background[7] == np.median(marker[objects == 0])
    means = [marker[objects == number].mean() for number in range(1, objects.max() + 1)]
    assert table.w2_mean_objects[7] == pytest.approx(np.mean(means))
    np.testing.assert_array_equal(run_recipe(source / "s7_w2.tif", recipe).objects, objects)

    (source / "s7_w1.tif").unlink()
    assert "one file each for _w1, _w2" in run_batch(source, out, recipe).failed["s7_w2.tif"]


def test_an_image_with_no_scale_fills_no_scaled_column(source, out):
    scale = {"imagej": True, "resolution": (2, 4), "metadata": {"unit": "um"}}
    tifffile.imwrite(source / "b.tif", squares(1), **scale)
    run_batch(source, out, find_objects=True)
    rows, table = regions(out).set_index("file"), summary(out).set_index("file")
    assert rows.area_um2.dropna().to_dict() == {"b.tif": 50}
    assert rows.area_px.dropna().tolist() == [400] * 6
    assert table.filter(like="um").dropna(how="all").index.tolist() == ["b.tif"]


def test_a_second_run_redoes_only_what_changed(source, out):
    def counts(**changes):
        report = run_batch(source, out, **changes)
        return report.run, report.kept

    assert [counts(), counts()] == [(3, 0), (0, 3)]
    iio.imwrite(source / "a2.png", squares(4))
    (out / "a10.overlay.png").unlink()
    assert (counts(), summary(out).regions.tolist()) == ((2, 1), [5, 3, 4])
    assert (counts(detail=0, exports="csv"), summary(out).regions.tolist()) == ((3, 0), [1, 1, 1])
    assert [name for name in shown(out) if name.startswith("a2")] == ["a2.measurements.csv"]
    (source / "a10.png").unlink()
    assert (counts(detail=0, exports="csv"), len(regions(out))) == ((0, 2), 2)


def test_a_cancelled_run_never_mixes_two_recipes_in_a_table(source, out):
    run_batch(source, out)
    done = []
    report = run_batch(
        source,
        out,
        workers=1,
        detail=0,
        progress=lambda r: done.append(r.run),
        cancel=lambda: 1 in done,
    )
    assert report.cancelled
    assert summary(out).state.tolist()[::2] == ["run", "untouched"]
    assert regions(out).region.eq(1).all()


def test_a_file_that_goes_bad_is_named_and_loses_its_old_results(source, out):
    run_batch(source, out)
    (source / "a2.png").write_bytes(b"\x89PNG")
    for _ in range(2):
        report = run_batch(source, out)
        assert (list(report.failed), report.kept) == (["a2.png"], 2)
    assert summary(out).note[0].startswith("a2.png is cut short")
    assert "a2.labels.tif" not in shown(out) and "a2.png" not in set(regions(out).file)


def test_no_two_images_share_an_output(tmp_path, out):
    (source := tmp_path / "alike").mkdir()
    for name in ("a.png", "A.bmp", "a.png.png", "a_plane1.png", "b_plane1.png", "=1+1.png"):
        iio.imwrite(source / name, squares(1))
    tifffile.imwrite(source / "a.tif", [squares(2), squares(3)], photometric="minisblack")
    run_batch(source, out, exports="labels")
    names = {name.casefold() for name in shown(out) if name.endswith(".labels.tif")}
    assert len(names) == 8 and "b_plane1.labels.tif" in names
    assert tifffile.imread(out / "a.tif_plane1.labels.tif").max() == 4
    assert summary(out).file[0] == regions(out).file[0] == "'=1+1.png"


@pytest.mark.parametrize("place", [".", "results", "day 2", ".."])
def test_outputs_are_never_inputs(source, place):
    (source / "loop").symlink_to(source)
    (source / "._a2.png").write_bytes(b"\0")
    for out in (source / place, source / place, source / "other"):
        report = run_batch(source, out, find_objects=True, exports="labels,overlay,coco,cutout")
        assert (report.total, report.failed) == (3, {})
        export_data_set(out, source / "set")


def test_planes_projections_and_an_empty_first_plane(tmp_path, out):
    (source := tmp_path / "stacks").mkdir()
    stack = np.float32([[squares(1), squares(2)], [squares(3), squares(1)]])
    stack[0, 0] = np.nan
    tifffile.imwrite(source / "s.tif", stack, imagej=True, metadata={"axes": "TZYX"})

    def found(**changes):
        run_batch(source, out, **changes)
        return summary(out).set_index("plane").regions.fillna(0).to_dict()

    assert found() == {0: 0, 1: 3, 2: 4, 3: 2}
    assert found(projection=True) == {0: 3, 2: 4}
    assert sorted(p.name for p in out.glob("*.tif")) == [
        "s_max.labels.tif",
        "s_plane2_max.labels.tif",
    ]
    assert found(plane=3) == {3: 2}
    (source / "s.tif").rename(source / "t.tif")  # The results of a file that has gone stay.
    found(plane=3)
    assert sorted(p.name[:8] for p in out.glob("*.tif")) == ["s_plane3", "t_plane3"]


def test_a_correction_outlasts_every_run_and_follows_the_rules_and_the_scale(source, out, tmp_path):
    run_batch(source, out, rules={"Big": "area > 300"})
    correct(source, out, 2)
    kept = (project := out / "corrections" / "day 2" / "a2.png.mshi").read_bytes()
    changes = {"rules": {"Small": "area < 300"}, "pixel_size": 0.5, "detail": 0}
    run_batch(source, out, **changes)
    table = summary(out)
    assert table.count_Small.tolist() == [1, 2, 2] and table.regions.tolist() == [1, 1, 4]
    assert [(c.number, c.name) for c in stored_plan(out).categories] == [(1, "Big"), (2, "Small")]

    iio.imwrite(source / "day 2" / "a2.png", squares(4))
    assert "no longer the image" in run_batch(source, out, **changes).warnings["day 2/a2.png"]
    assert (summary(out).objects[2], project.read_bytes()) == (2, kept)
    with pytest.raises(MshiError, match="holds the results of"):
        run_batch(shutil.copytree(source, tmp_path / "other"), out)


def test_a_correction_follows_the_folders_names_for_the_channels(source, out):
    for path in source.rglob("*.png"):
        iio.imwrite(path, np.dstack([iio.imread(path)] * 3))
    run_batch(source, out, find_objects=True)
    correct(source, out, 2)
    report = run_batch(source, out, channel_names=["a", "GFP", "c"], rules={"Lit": "GFP mean > 99"})
    assert (report.failed, summary(out).count_Lit.tolist()) == ({}, [1, 2, 2])


def test_a_rule_that_an_image_cannot_answer_fails_it(source, out):
    report = run_batch(source, out, rules={"Big": "aera > 3"})
    assert "did you mean 'area'" in report.failed["a2.png"]


def test_classes_need_a_method_that_has_them_except_in_a_correction(source, out):
    with pytest.raises(MshiError, match="no classes"):
        run_batch(source, out, exports="classes")
    assert not out.exists()
    run_batch(source, out, find_objects=True)
    correct(source, out, 1)
    assert run_batch(source, out, method="otsu", exports="classes").failed == {}
    assert [name for name in shown(out) if name.startswith("a")] == ["a2.classes.tif"]


def test_large_images_wait_until_they_have_the_memory_to_themselves(source, out, monkeypatch):
    iio.imwrite(source / "large.png", np.tile(squares(4), (4, 4)))
    monkeypatch.setattr(pools, "USUAL_BYTES", 1 << 20)
    monkeypatch.setattr(pools, "free_bytes", lambda: 2 * pools.WORKER_BYTES + (3 << 20))
    rooms = []

    def watched(folder, item, room, cancel):
        record = task.work_on(folder, item, room, cancel)
        rooms.append((item.name, room))
        return record

    monkeypatch.setattr(pools, "work_on", watched)
    assert run_batch(source, out, workers=8).run == 4
    assert [room for _, room in rooms[:3]] == [3 << 19] * 3 and rooms[3] == ("large.png", np.inf)


def test_data_sets_hold_every_object_under_its_fixed_number(source, out, tmp_path):
    iio.imwrite(source / "blank.png", squares(0))
    run_batch(source, out, find_category="Tile", categories={"Tile": 3})
    correct(source, out, 1, finished=True)
    made = export_data_set(out, target := tmp_path / "set")
    coco = COCO(target / "annotations.json")
    assert (made.images, made.objects, list(coco.cats)) == (4, 5, [3])
    for image in coco.imgs.values():
        wanted = iio.imread(target / "images" / image["file_name"]) > 100
        wanted[:, :30] &= image["file_name"] != "a10.png"
        masks = [coco.annToMask(each) for each in coco.imgToAnns[image["id"]]]
        np.testing.assert_array_equal(sum(masks, np.zeros(wanted.shape)), wanted)

    export_data_set(out, target, "yolo", only_finished=True)
    assert shown(target) == ["data.yaml", "images/a10.png", "labels/a10.txt"]
    number, *corners = map(float, (target / "labels" / "a10.txt").read_text().split())
    x, y = np.reshape(corners, (-1, 2)).T
    assert (number, x.min() * 130, y.max() * 40) == pytest.approx((2, 38, 30))
    with pytest.raises(MshiError, match="holds other files"):
        export_data_set(out, source)


def test_a_missing_or_empty_folder_is_named(tmp_path, out):
    for folder, words in ((tmp_path / "gone", "no folder"), (tmp_path, "no images")):
        with pytest.raises(MshiError, match=words):
            run_batch(folder, out)
    assert not out.exists()


def test_a_second_run_is_refused_while_the_first_lasts(source, tmp_path):
    out, refusals = tmp_path / "out", []

    def intrude(_report):
        with pytest.raises(MshiError, match="Another run") as refusal:
            run_batch(source, out, detail=0.9)
        refusals.append(refusal)

    first = run_batch(source, out, progress=intrude)
    assert refusals and stored_plan(out).recipe.regions.detail == 0.5
    assert run_batch(source, out, detail=0.9).run == first.run > 0
