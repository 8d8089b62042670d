import imageio.v3 as iio
import numpy as np
import pandas as pd

from mshi_desktop.cli.main import main


def test_it_writes_the_table_and_the_figure(tmp_path, target, capsys):
    iio.imwrite(tmp_path / "a.png", target)
    iio.imwrite(tmp_path / "mask.png", (target > 40).astype(np.uint8) * 255)
    words = ["--reference", tmp_path / "mask.png", "--classes", "4", "--out", tmp_path]
    assert main(["compare", *map(str, [tmp_path / "a.png", *words])]) == 0
    table = pd.read_csv(tmp_path / "a.compare.csv", index_col="result")
    assert list(table.index) == ["Original", "MSHi", "Otsu", "k-means", "Reference"]
    assert table.loc["Otsu", ["regions", "ned_bits", "dice"]].tolist() == [4, 0, 1]
    assert table.loc["Otsu", "settings"] == "classes 4"
    assert len(np.unique(iio.imread(tmp_path / "a.compare.png"))) > 4
    assert "Region entropy (bits)" in capsys.readouterr().out


def test_what_does_not_fit_is_refused_before_anything_is_written(tmp_path, target, capsys):
    iio.imwrite(tmp_path / "a.png", target)
    iio.imwrite(tmp_path / "small.png", target[:10])
    start = ["compare", str(tmp_path / "a.png"), "--out", str(tmp_path / "out")]
    assert main([*start, "--reference", str(tmp_path / "small.png")]) == 1
    assert "80 × 10 pixels, but the image is 80 × 60" in capsys.readouterr().err
    assert main([*start, "--methods", "mshi", "--classes", "3"]) == 1
    assert "--classes belongs to none" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
