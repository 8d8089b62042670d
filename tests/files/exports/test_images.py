import errno

import imageio.v3 as iio
import numpy as np
import pytest
import tifffile
from skimage.segmentation import find_boundaries

import mshi_desktop as mshi
from mshi_desktop.files.exports import EXPORTS, Subject


def subject_of(source, **settings):
    return Subject.of(mshi.segment(source, **settings))


@pytest.mark.parametrize(("shape", "dtype"), [((15, 20), np.uint16), ((250, 280), np.uint32)])
def test_many_labels_read_back_exactly(tmp_path, shape, dtype):
    board = (np.indices(shape).sum(axis=0) % 2 * 255).astype(np.uint8)
    subject = subject_of(board, preset="published", range_radius=5)
    EXPORTS["labels"].save(subject, tmp_path / "labels.tif")
    read = tifffile.imread(tmp_path / "labels.tif")
    assert (read.dtype, len(np.unique(read))) == (dtype, board.size)
    np.testing.assert_array_equal(read, subject.result.labels)


@pytest.mark.parametrize(
    ("convert", "ending"),
    [
        (lambda p: p, ".png"),
        (lambda p: p.astype("u2") * 200, ".png"),
        (lambda p: p[..., 0], ".PNG"),
        (lambda p: p, ".tif"),
        (lambda p: p[..., 0].astype("i2") - 100, ".tif"),
        (lambda p: p.astype("f4") / 255, ".tif"),
        (lambda p: np.dstack([p, p]).astype("u2"), ".tif"),
        (lambda p: p[:, :3, 0], ".tif"),
    ],
)
@pytest.mark.parametrize("margin", [0, 2])
def test_a_step_opens_again_with_its_values_and_its_invalid_pixels(
    tmp_path, photograph, convert, ending, margin
):
    pixels = convert(photograph)
    valid = np.ones(pixels.shape[:2], bool)
    valid[:margin] = False
    subject = subject_of(mshi.Image.from_array(pixels, valid))
    EXPORTS["step"].save(subject, tmp_path / f"step{ending}")
    read = mshi.read_image(tmp_path / f"step{ending}")
    assert read.kind == subject.result.image.kind
    np.testing.assert_array_equal(read.valid, valid)
    np.testing.assert_array_equal(read.pixels[valid], subject.result.steps[-1].pixels[valid])


def test_the_overlay_is_the_picture_with_lines_along_the_boundaries(tmp_path, target):
    subject = subject_of(target)
    EXPORTS["overlay"].save(subject, tmp_path / "overlay.png")
    changed = (iio.imread(tmp_path / "overlay.png") != target[..., np.newaxis]).any(axis=2)
    boundaries = find_boundaries(subject.result.labels, connectivity=2)
    assert changed[boundaries].mean() > 0.9
    assert not changed[
        ~(boundaries | np.roll(boundaries, -1, 0) | np.roll(boundaries, -1, 1))
    ].any()


def test_what_a_format_cannot_hold_is_refused(tmp_path, target):
    subject = subject_of(target / 7)
    for name, file, cause in (
        ("step", "a.png", "PNG cannot hold"),
        ("labels", "a.jpg", "must end in"),
    ):
        with pytest.raises(mshi.MshiError, match=cause):
            EXPORTS[name].save(subject, tmp_path / file)
    assert not list(tmp_path.iterdir())


def test_the_source_is_never_overwritten(tmp_path, target):
    iio.imwrite(tmp_path / "a.png", target)
    (tmp_path / "link").symlink_to(tmp_path)
    with pytest.raises(mshi.MshiError, match="being segmented"):
        EXPORTS["labels"].save(subject_of(tmp_path / "a.png"), tmp_path / "link" / "a.png")
    np.testing.assert_array_equal(iio.imread(tmp_path / "a.png"), target)


def test_a_full_disk_leaves_the_earlier_file_and_no_draft(tmp_path, target, monkeypatch):
    def fill_up(path, *_arguments, **_options):
        path.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "a.tif").write_bytes(b"earlier")
    monkeypatch.setattr(tifffile, "imwrite", fill_up)
    with pytest.raises(mshi.MshiError, match="no space left"):
        EXPORTS["labels"].save(subject_of(target), tmp_path / "a.tif")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]
