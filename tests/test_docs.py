import re
import shlex
import shutil
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
import tifffile

import mshi_desktop as mshi
from mshi_desktop.assets import samples
from mshi_desktop.cli.main import main
from mshi_desktop.core.objects.synthetic import nuclei
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.run import run
from mshi_desktop.files.exports import Subject
from mshi_desktop.methods import METHODS, recipe_for

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language=r"\w*"):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [code for kind, code in found if re.fullmatch(language, kind)]


def commands(page):
    """Return each whole `mshi` command. One with a word in capitals is only a pattern."""
    lines = re.findall(r"^(?:\.venv/bin/)?mshi (.*)", "".join(blocks(page)), re.MULTILINE)
    return [shlex.split(line) for line in lines if not re.search("[A-Z]{3}", line)]


def run_python(page):
    names = {"mshi": mshi}
    for code in blocks(page, "python"):
        exec(code, names)
    return names


@pytest.fixture
def files(tmp_path, monkeypatch, photograph):
    """Makes the files that the examples name, in the working folder."""
    monkeypatch.chdir(tmp_path)
    for sample in samples().values():
        shutil.copy(sample.path, tmp_path)
    shutil.copy(ROOT / "tests/files/projects/format_2.mshi", "work.mshi")
    iio.imwrite("photo.jpg", photograph)
    cells = nuclei(count=6, shape=(128, 128)).image.pixels.transpose(2, 0, 1)
    tifffile.imwrite("cells.tif", cells, imagej=True)
    tifffile.imwrite("cells.ome.tif", np.stack([cells] * 5), metadata={"axes": "ZCYX"})
    tifffile.imwrite("tile.tif", np.tile(cells, (2, 10, 10)), imagej=True)
    Path("plate").mkdir()
    for number, channel in enumerate(cells, 1):
        tifffile.imwrite(f"a_w{number}.tif", np.stack([channel] * 2), photometric="minisblack")
        tifffile.imwrite(f"plate/s1_w{number}.tif", channel)
    Path("nuclei.toml").write_text(blocks(ROOT / "docs/recipes.md", "toml")[0], "utf-8")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") or commands(page)],
    ids=lambda p: p.name,
)
def test_the_examples_run(page, files):
    for words in commands(page):
        assert main(words) == 0
        assert any(Path(words[words.index("--out") + 1]).iterdir())
    run_python(page)


def test_the_example_of_the_api_gives_what_it_names():
    names = run_python(ROOT / "docs/api.md")
    assert names["coarse"].max() == 12
    assert names["coin"].sum() == pytest.approx(3000, rel=0.3)


def test_the_recipes_are_carried_out(files):
    Path("second.toml").write_text(blocks(ROOT / "docs/recipes.md", "toml")[1], "utf-8")
    assert mshi.run_recipe("plate/s1_w1.tif", "nuclei.toml").objects.max() == 6
    assert mshi.run_recipe("cells.tif", "second.toml").result.classes.max() == 3


def test_the_added_method_and_export_work(target, tmp_path):
    names = run_python(ROOT / "docs/architecture.md")
    result = run(mshi.Image.from_array(target), Recipe(method=names["Posterise"]()))
    np.testing.assert_array_equal(result.steps[-1].pixels, target & 0b11111000)
    names["COUNT"].save(Subject.of(result), tmp_path / "count.txt")
    assert int((tmp_path / "count.txt").read_text()) == result.labels.max()


def test_every_setting_is_described():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    names = {name for method in METHODS for name in recipe_for(method).values()}
    assert [name for name in names if f"`{name}`" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = target.read_text("utf-8").lower().replace(",", "").replace(" ", "-")
            assert f"#-{anchor}\n" in headings
