import re
from pathlib import Path

import pytest

from mshi_desktop.methods import METHODS, recipe_for

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_example_runs():
    (code,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text("utf-8"), re.DOTALL
    )
    exec(code, names := {})
    assert names["coarse"].max() == 12
    assert names["coin"].sum() == pytest.approx(3000, rel=0.3)


def test_every_setting_is_described():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    names = {name for method in METHODS for name in recipe_for(method).values()}
    assert [name for name in names if f"`{name}`" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text("utf-8").lower()
