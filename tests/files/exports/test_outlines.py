"""Each format is read back by a library that is not ours."""

import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
import rasterio
import rasterio.features
import roifile
import shapely
import tifffile
import yaml
from pycocotools import mask as coco_masks
from pycocotools.coco import COCO
from rasterio.transform import Affine

import mshi_desktop as mshi
from mshi_desktop.files.exports import Subject

pytestmark = pytest.mark.filterwarnings("ignore:__array__ implementation")  # In pycocotools.

IMAGEJ = Path("/usr/share/java/ij.jar")
MEASURE = """
files = split(getArgument(), "|");
open(files[0]);
roiManager("Open", files[1]);
for (i = 0; i < roiManager("count"); i++) {
    roiManager("Select", i);
    getStatistics(area, mean, least, most);
    print("roi", Roi.getName, d2s(area, 4), least, most);
}
"""


def inside(shape, size):
    rows, columns = np.indices(size) + 0.5
    return shapely.contains_xy(shape, columns, rows)


def features(path):
    return json.loads(path.read_text(encoding="utf-8"))["features"]


def test_rois_fill_back_to_their_labels(save, annotated, awkward):
    save("rois", annotated)  # A second one must replace it, not add to it.
    rois = roifile.roiread(save("rois", annotated))
    assert [roi.name for roi in rois] == ["2", "5", "6", "7", "8", "9", "300"]
    for roi in rois:
        rings = [
            inside(shapely.Polygon(ring), awkward.shape) for ring in roi.coordinates(multi=True)
        ]
        np.testing.assert_array_equal(np.logical_xor.reduce(rings), awkward == int(roi.name))
    assert (rois[1].group, rois[1].stroke_color.hex()) == (3, "ffcc79a7")
    assert 'note: two lines, "quoted" & $x$ 🙂\n' in rois[0].props


@pytest.mark.skipif(not (IMAGEJ.exists() and shutil.which("xvfb-run")), reason="needs ImageJ")
def test_imagej_opens_the_rois_on_the_labels_and_measures_our_areas(save, annotated, tmp_path):
    (tmp_path / "measure.ijm").write_text(MEASURE)
    files = f"{save('labels', annotated)}|{save('rois', annotated)}"
    java = ["java", f"-Duser.home={tmp_path}", "-jar", IMAGEJ, "-batch", tmp_path / "measure.ijm"]
    done = subprocess.run(["xvfb-run", "-a", *java, files], capture_output=True, timeout=120)
    rows = [line.split()[1:] for line in done.stdout.splitlines() if line.startswith(b"roi")]
    things = annotated.things
    numbers = [thing.number for thing in things.each]
    expected = np.column_stack([numbers, things.measured[0].values, numbers, numbers])
    np.testing.assert_allclose(np.array(rows).astype(float), expected)


def test_rois_reach_past_sixteen_bits(save, annotate):
    labels = np.zeros((2, 70_000), np.int32)
    labels[:, 69_000:69_003] = 2
    (roi,) = roifile.roiread(save("rois", annotate(np.zeros(labels.shape, "u1"), labels)))
    assert shapely.Polygon(roi.coordinates(multi=True)[0]).bounds == (69_000, 0, 69_003, 2)


def test_outlines_of_a_rectangle_of_a_plane_lie_on_that_plane_of_the_file(save, target, tmp_path):
    stack = np.broadcast_to(target, (2, 3, *target.shape))
    tifffile.imwrite(tmp_path / "a.tif", stack, imagej=True, metadata={"axes": "TZYX"})
    image = mshi.read_image(tmp_path / "a.tif", plane=5, crop=(15, 12, 45, 48))
    subject = Subject.of(mshi.segment(image))
    roi = roifile.roiread(save("rois", subject))[-1]
    assert (roi.t_position, roi.z_position) == (2, 3)
    assert shapely.Polygon(roi.coordinates()).bounds == (20, 20, 40, 40)
    square = shapely.geometry.shape(features(save("qupath", subject))[-1]["geometry"])
    assert square.bounds == (20, 20, 40, 40)


def test_qupath_gets_valid_shapes_with_their_categories(save, annotated, awkward):
    found = features(save("qupath", annotated))
    assert len(found) == 7
    for feature in found:
        shape, facts = shapely.geometry.shape(feature["geometry"]), feature["properties"]
        assert shape.is_valid
        own = awkward == facts["measurements"]["object"]
        np.testing.assert_array_equal(inside(shape, awkward.shape), own)
        assert facts["measurements"]["area_um2"] == own.sum() / 8
    assert found[0]["properties"]["objectType"] == "annotation"
    assert found[0]["properties"]["classification"] == {"name": "=1+1", "color": [230, 159, 0]}


@pytest.mark.parametrize("name", ["coco", "coco-polygons"])
def test_pycocotools_reads_back_every_pixel(save, annotated, awkward, name):
    path = save(name, annotated)
    assert path.read_bytes().isascii()
    coco = COCO(path)
    assert len(coco.anns) == 7
    for annotation in coco.anns.values():
        own = awkward == annotation["attributes"]["number"]
        np.testing.assert_array_equal(coco.annToMask(annotation), own)
        assert annotation["area"] == own.sum()
        assert annotation["bbox"] == coco_masks.toBbox(coco.annToRLE(annotation)).tolist()
    names = [coco.cats[each["category_id"]]["name"] for each in coco.anns.values()]
    assert names[:3] == ["=1+1", "<b>Zellkern äö 核</b>", "uncategorised"]
    picture = iio.imread(path.with_name(coco.imgs[1]["file_name"]))
    np.testing.assert_array_equal(picture, annotated.image.pixels)


def test_yolo_has_one_exact_polygon_for_each_object(save, annotated, awkward):
    with zipfile.ZipFile(save("yolo", annotated)) as archive:
        names = yaml.safe_load(archive.read("data.yaml"))["names"]
        lines = [line.split() for line in archive.read("labels/a&b.txt").decode().splitlines()]
        assert iio.imread(archive.read("images/a&b.png")).shape == awkward.shape
    assert list(names.values()) == ["=1+1", "unused 2", "<b>Zellkern äö 核</b>", "uncategorised"]
    assert [line[0] for line in lines] == ["0", "2", *"33333"]
    for line, number in zip(lines, np.unique(awkward)[1:], strict=True):
        corners = np.array(line[1:], float).reshape(-1, 2) * awkward.shape[::-1]
        (runs,) = coco_masks.frPyObjects([corners.ravel().tolist()], *awkward.shape)
        np.testing.assert_array_equal(coco_masks.decode(runs), awkward == number)


NORTH_UP = Affine(10, 0, 500_000, 0, -10, 4_100_000)


@pytest.mark.parametrize(
    ("crs", "transform", "kind"),
    [
        ("EPSG:32633", NORTH_UP, "Area"),
        ("EPSG:32633", NORTH_UP, "Point"),
        ("EPSG:32633", NORTH_UP @ Affine.rotation(30), "Area"),
        ("EPSG:32633", NORTH_UP @ Affine.shear(30), "Area"),
        ("EPSG:4326", Affine(1e-4, 0, 13.4, 0, 1e-4, -52.5), "Area"),
        ("+proj=laea +lat_0=47 +lon_0=11 +ellps=GRS80", NORTH_UP, "Area"),
    ],
)
def test_a_cropped_geotiffs_exports_land_on_the_sources_coordinates(
    save, annotate, awkward, tmp_path, crs, transform, kind
):
    whole = np.pad(awkward, ((7, 3), (11, 5))).astype(np.uint16)
    place = {"crs": crs, "transform": transform, "height": len(whole), "width": whole.shape[1]}
    with rasterio.open(tmp_path / "a.tif", "w", count=1, dtype="uint16", **place) as file:
        file.update_tags(AREA_OR_POINT=kind)
        file.write(whole, 1)
    subject = annotate(mshi.read_image(tmp_path / "a.tif", crop=(11, 7, 161, 127)), awkward)

    with rasterio.open(tmp_path / "a.tif") as source:
        for name, nodata in (("labels", 0), ("mask.tif", None), ("step", None)):
            with rasterio.open(save(name, subject)) as file:
                assert (file.crs, file.nodata) == (source.crs, nodata)
                assert file.transform.almost_equals(transform @ Affine.translation(11, 7), 1e-8)
    found = features(path := save("map", subject))
    shapes = {f["properties"]["object"]: shapely.geometry.shape(f["geometry"]) for f in found}
    burnt = rasterio.features.rasterize(
        [(shape, number) for number, shape in shapes.items()], whole.shape, transform=transform
    )
    np.testing.assert_array_equal(burnt, whole)
    assert shapes[2].exterior.is_ccw
    if crs != "EPSG:4326":
        assert found[0]["properties"]["area_m2"] == pytest.approx(shapes[2].area)
    points = [
        feature["geometry"]["coordinates"] for feature in features(save("centroids", subject))
    ]
    centroids = shapely.get_coordinates(shapely.centroid(list(shapes.values())))
    np.testing.assert_allclose(points, centroids, rtol=1e-11)
    named = json.loads(path.read_bytes())["crs"]["properties"]["name"]
    expected = {"EPSG:32633": "EPSG:32633", "EPSG:4326": "OGC:CRS84"}.get(crs, "LOCAL_CS")
    assert rasterio.CRS.from_user_input(named).to_string().startswith(expected)


@pytest.mark.parametrize(("dtype", "nodata"), [("int16", -9999), ("float32", -1), ("uint8", 9)])
def test_a_maps_step_has_no_value_where_its_source_had_none(save, target, tmp_path, dtype, nodata):
    band = target.astype(dtype)
    band[:4], band[-4:] = nodata, 0
    place = {"crs": "EPSG:32633", "transform": NORTH_UP, "height": 60, "width": 80}
    with rasterio.open(tmp_path / "a.tif", "w", count=1, dtype=dtype, nodata=nodata, **place) as f:
        f.write(band, 1)
    with rasterio.open(save("step", Subject.of(mshi.segment(tmp_path / "a.tif")))) as file:
        np.testing.assert_array_equal(file.read_masks() > 0, [band != nodata])


def test_map_exports_of_a_plain_image_are_refused(save, annotated):
    with pytest.raises(mshi.MshiError, match="no place on a map"):
        save("map", annotated)
