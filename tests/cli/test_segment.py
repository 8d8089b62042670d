import subprocess
import sys
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest

import mshi_desktop as mshi
from mshi_desktop.cli.main import main
from mshi_desktop.methods import recipe_for


@pytest.fixture
def source(tmp_path, photograph):
    iio.imwrite(tmp_path / "photo.png", photograph)
    return tmp_path / "photo.png"


def test_the_installed_command_writes_the_apis_labels_with_no_display(source, tmp_path, photograph):
    command = [
        Path(sys.executable).with_name("mshi"),
        "segment",
        source,
        "--out",
        tmp_path / "a" / "b",
    ]
    flags = [
        "--spatial-radius",
        "4",
        "--range-radius",
        "auto",
        "--channels",
        "1,2",
        "--detail",
        "0.7",
    ]
    done = subprocess.run([*command, *flags], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    out = tmp_path / "a" / "b"
    assert sorted(path.name for path in out.iterdir()) == ["photo.labels.tif", "photo.overlay.png"]
    expected = mshi.segment(photograph, spatial_radius=4, channels=[1, 2], detail=0.7)
    np.testing.assert_array_equal(iio.imread(out / "photo.labels.tif"), expected.labels)
    assert expected.ending.message in done.stdout


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--spatial-radius", "0"], "spatial_radius must be at least 1"),
        (["--range-radius", "wide"], "range_radius must be a valid number"),
        (["--export", "lables"], "did you mean 'labels'"),
        (["--method", "magic"], "no method called 'magic'"),
        (["--plane", "4"], "photo.png"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(source, tmp_path, capsys, flags, cause):
    assert main(["segment", str(source), "--out", str(tmp_path / "out"), *flags]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "out").exists()


def test_a_log_in_a_narrow_code_page_stops_nothing(source, tmp_path, monkeypatch):
    with (tmp_path / "log").open("w", encoding="cp1252") as log, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", log)
        assert main(["segment", str(source), "--out", str(tmp_path / "核")]) == 0
    assert "photo.labels.tif" in (tmp_path / "log").read_text("cp1252")


def test_a_file_in_place_of_the_folder_is_named(source, capsys):
    assert main(["segment", str(source), "--out", str(source)]) == 1
    assert "Cannot make the folder" in capsys.readouterr().err


def test_every_setting_has_a_flag(capsys):
    with pytest.raises(SystemExit):
        main(["segment", "--help"])
    text = capsys.readouterr().out
    assert all(f"--{name.replace('_', '-')}" in text for name in recipe_for().values())
