"""`mshi batch` with real processes: killed, resumed, and on a cluster."""

import subprocess
import sys
import time

import imageio.v3 as iio
import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import LocalCluster

from mshi_desktop.batch.starting import run_batch
from mshi_desktop.cli.main import main

COUNT = 24
COMMAND = [sys.executable, "-c", "from mshi_desktop.cli.main import main; exit(main())", "batch"]


@pytest.fixture(scope="module")
def source(tmp_path_factory, photograph):
    folder = tmp_path_factory.mktemp("images")
    for index in range(COUNT):
        iio.imwrite(folder / f"{index}.png", np.roll(photograph, 5 * index, axis=1))
    (folder / "broken.png").write_bytes((folder / "0.png").read_bytes()[:500])
    return folder


@pytest.fixture(scope="module")
def clean(tmp_path_factory, source):
    run_batch(source, out := tmp_path_factory.mktemp("clean"))
    return contents(out)


def contents(out):
    return {path.name: path.read_bytes() for path in out.iterdir() if path.is_file()}


def started(source, out):
    """Start the command, and return it and its workers once some images are done."""
    command = subprocess.Popen(
        [*COMMAND, source, "--out", out, "--workers=2"], stderr=subprocess.PIPE
    )
    while len(list(out.glob(".mshi-batch/[!.]*.record"))) < 4:
        assert command.poll() is None
        time.sleep(0.002)
    children = psutil.Process(command.pid).children()
    return command, [each for each in children if "spawn_main" in " ".join(each.cmdline())]


def test_a_killed_batch_leaves_no_worker_and_resumes_to_a_clean_run(
    source, clean, tmp_path, capsys
):
    command, workers = started(source, tmp_path)
    command.kill()
    command.communicate(timeout=60)  # The pipe closes only when every worker has ended.
    assert len(workers) == 2 and not (tmp_path / "regions.csv").exists()
    (tmp_path / ".0123456789ab.tif").write_bytes(b"half")
    assert main(["batch", str(source), "--out", str(tmp_path)]) == 1
    said = capsys.readouterr()
    assert "up to date, 1 failed" in said.out and "skipped broken.png" in said.err
    assert contents(tmp_path) == clean


def test_the_death_of_a_worker_costs_no_image(source, clean, tmp_path):
    command, workers = started(source, tmp_path)
    workers[0].kill()
    assert b"1 image failed" in command.communicate(timeout=120)[1]
    assert contents(tmp_path) == clean


def test_two_dask_workers_give_the_same(source, clean, tmp_path):
    quiet = {
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **quiet) as cluster:
        address = cluster.scheduler_address
        assert main(["batch", str(source), f"--out={tmp_path}", f"--scheduler={address}"]) == 1
        with cluster.get_client() as client:
            counts = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert contents(tmp_path) == clean
    assert sum(counts.values()) == COUNT + 1 and min(counts.values()) > 0


def test_flags_go_on_top_of_a_recipe_in_every_command(source, tmp_path, capsys):
    (recipe := tmp_path / "r.toml").write_text(
        'method = "otsu"\nclasses = 2\ncrop = [0, 0, 50, 40]'
    )
    for command in ("segment", "compare"):
        flags = [f"--out={tmp_path}", f"--recipe={recipe}", "--classes=3"]
        assert main([command, str(source / "0.png"), *flags]) == 0
    classes = iio.imread(tmp_path / "0_crop0-0-50-40.classes.tif")
    assert (classes.shape, classes.max()) == ((40, 50), 3)
    table = pd.read_csv(tmp_path / "0_crop0-0-50-40.compare.csv")
    assert table.regions[1] == iio.imread(tmp_path / "0_crop0-0-50-40.labels.tif").max()
    recipe.write_text("detial = 1")
    assert main(["batch", str(source), f"--out={tmp_path}/new", f"--recipe={recipe}"]) == 1
    assert "did you mean 'detail'" in capsys.readouterr().err
    assert not (tmp_path / "new").exists()
