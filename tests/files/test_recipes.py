import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mshi_desktop.errors import MshiError
from mshi_desktop.files.recipes.keys import plan_from_data, plan_to_data
from mshi_desktop.files.recipes.plan import Plan
from mshi_desktop.files.recipes.text import load_plan, plan_text, save_plan
from mshi_desktop.methods import METHODS, recipe_for

TYPED = """\
method = "kmeans"
classes = 3
pair = ["_w1", "_w2"]
plane = 2
pixel_size = 0.5
pixel_unit = "µm"
least_area = 20
exports = ["rois", "overlay.svg"]

[earlier]
method = "mshi"
spatial_radius = 3

[categories]
"Zellkern \\"groß\\"" = { number = 4, colour = "#102030" }
Debris = 1

[rules]
Positive = "channel 2 mean > 800"
"""


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **changes):
        (tmp_path / "r.toml").write_bytes(
            text if isinstance(text, bytes) else text.encode(encoding)
        )
        return load_plan(tmp_path / "r.toml", changes)

    return load


def test_a_typed_recipe_gives_its_values_and_defaults_for_the_rest(load):
    plan = load(TYPED)
    wanted = recipe_for("kmeans", None, "mshi", classes=3, spatial_radius=3, least_area=20)
    assert plan.recipe.model_copy(update={"rules": ()}) == wanted
    assert (plan.reading.plane, plan.every_plane, plan.handling.find_objects) == (2, False, True)
    assert (plan.scale.x, plan.scale.y, plan.scale.unit) == (0.5, 0.5, "um")
    names = {each.number: each.name for each in plan.categories}
    assert names == {1: "Debris", 2: "Positive", 4: 'Zellkern "groß"'}


def test_what_is_saved_is_toml_and_loads_alike(load, tmp_path):
    for plan in (load(TYPED), *(Plan(recipe_for(method)) for method in METHODS)):
        save_plan(plan, tmp_path / "saved.toml")
        assert load_plan(tmp_path / "saved.toml") == plan
    # Even an editor that knows no Unicode leaves it readable.
    assert plan_text(Plan()).isascii()
    assert tomllib.loads(plan_text(Plan())).keys() == plan_to_data(Plan()).keys() - {
        "rules",
        "categories",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \t\r\n\r\n"])
def test_any_editor_may_save_it(load, encoding, ending):
    assert load(TYPED.replace("\n", ending).rstrip(), encoding) == load(TYPED)


@pytest.mark.parametrize(
    ("usual", "typed"),
    [
        ('method = "kmeans"', 'Method="K-Means "'),
        ("least_area = 20", "least-area = 20.0"),
        ("least_area = 20", '"Least area" = "20"\ncolor_space = "Auto"'),
        ('["_w1", "_w2"]', '"_w1, _w2"'),
        ('exports = ["rois", "overlay.svg"]', "export = 'ROIs,overlay.svg'"),
        ("pixel_size = 0.5", "pixel_size = [5e-1]"),
        ("pixel_size = 0.5", 'pixel_size = "0.5"'),
        ("[rules]", "[ Rules ]  # mine"),
        ("colour =", "Color ="),
    ],
)
def test_other_spellings_mean_the_same(load, usual, typed):
    assert load(TYPED.replace(usual, typed)) == load(TYPED)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("spacial_radius = 3", "'spacial_radius'; did you mean 'spatial_radius'"),
        ('method = "otzu"', "'otzu'; did you mean 'otsu'"),
        ('stop_rule = "nde"', "stop_rule called 'nde'; did you mean 'ned'"),
        ('exports = ["lables"]', "did you mean 'labels'"),
        ("detail = 5", "detail must be at most 1, not 5"),
        ("detail = nan", "detail must be a finite number"),
        ("spatial_radius = true", "spatial_radius cannot be true or false"),
        ('spatial_radius = "auto"', "no automatic value; its default is 6"),
        ("classes = 3", "classes is a setting of otsu and kmeans.*not of mshi"),
        ('plane = "first"', 'plane must be "all" or a number'),
        ('pair = "_w1"', "two or more different marks"),
        ("detail = 0,5", "Line 1, 'detail = 0,5'.*with a point"),
        ("\nmethod = otsu", "Line 2.*in quotes"),
        ("method = “otsu”", "straight quotes"),
        ("keep_spots = True", "true or false"),
        ("detail =\xa00.5", "no-break spaces"),
        ('pixel_size = "1,5"', "unclear"),
        ("detail: 0.5", "key = value"),
        ("least_area = 20 px", "without its unit"),
        ("detail = 0.1\ndetail = 0.2", "given twice"),
        ("detail = 0.1\nDetail = 0.2", "given twice"),
        ("[regions]\ndetail = 0.2", "move its keys to the top"),
        ("[method]\nname = 'otsu'", "method must be a name in quotes"),
        (TYPED + "detail = 0.2", r"detail stands under \[rules\]"),
        ("[categories]\nCat = 1\nspatial-radius = 2", r"stands under \[categories\]"),
        ("[earlier]\ndetail = 0.2", r"detail stands under \[earlier\]"),
        ("[rules]\nBig = 'area 100'", "rule for 'Big', 'area 100' is no condition"),
        ("[rules]\nBig = 'area > 1,5'", "'1,5' is no number"),
        ("categories = ['Big']\n[rules]\nbig = 'area > 1'", "did you mean 'Big'"),
        ("[categories]\nCat = 1\nDog = 1", "both have the number 1"),
        ("[categories]\nCat = { colour = 'red' }", "needs a colour"),
        ("# Nothing\n", "has no settings"),
        ("pixel_unit = 'µm'".encode("cp1252"), "save it as UTF-8"),
    ],
)
def test_a_mistake_names_itself_and_its_cure(load, text, words):
    with pytest.raises(MshiError, match=f"^r.toml: .*{words}"):
        load(text)


HUGE = {
    "large": "#" * 300_000,
    "deep": "crop = " + "[" * 50_000,
    "deep and closed": "crop = " + "[" * 400 + "]" * 400,
    "dotted": "a" + ".a" * 100_000 + " = 1",
    "quoted and dotted": "[a" + '."\\""' * 40_000 + "]",
    "digits": "detail = " + "9" * 100_000,
    "hexadecimal": "detail = 0x" + "f" * 100_000,
    "past any float": 'method = "threshold"\nintervals = [0, ' + "9" * 400 + "]",
    "past any integer": "min_size = " + "9" * 30,
    "long key": "a" * 200_000 + " = 1",
    "long rule": "[rules]\na = '" + "< " * 100_000 + "'",
    "many rules": "[rules]\n" + "".join(f"a{n} = 'x>1'\n" for n in range(15_000)),
}


@pytest.mark.parametrize("name", HUGE)
def test_a_monstrous_file_gets_a_short_sentence(load, name):
    with pytest.raises(MshiError) as raised:
        load(HUGE[name])
    assert len(str(raised.value)) < 450


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path / "gone.toml", tmp_path):
        with pytest.raises(MshiError, match="no such file"):
            load_plan(path)


def test_changes_go_on_top_of_the_file(load):
    saved = plan_text(Plan(recipe_for(detail=0.2, spatial_radius=9, connectivity=8)))
    assert load(saved, detail=0.9).recipe == recipe_for(
        detail=0.9, spatial_radius=9, connectivity=8
    )
    assert load(saved, method="otsu").recipe == recipe_for("otsu", connectivity=8)
    assert load(saved, preset="histology").recipe == recipe_for(preset="histology", connectivity=8)
    assert not load(saved, plane=0).every_plane


KEYS = sorted({key for method in METHODS for key in plan_to_data(Plan(recipe_for(method)))})
WORDS = st.sampled_from([*KEYS, *METHODS, "auto", "all", "number", "colour", "area > 1", "²", ""])
VALUES = st.recursive(
    st.one_of(WORDS, st.text(max_size=4), st.integers(), st.floats(), st.booleans(), st.dates()),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)


@given(
    st.sampled_from(list(METHODS)),
    st.dictionaries(st.sampled_from([*KEYS, "earlier", "preset"]), VALUES, max_size=2),
)
def test_any_values_are_refused_or_saved_as_they_were_understood(method, data):
    try:
        plan = plan_from_data({"method": method} | data)
    except MshiError:
        return
    assert plan_from_data(tomllib.loads(plan_text(plan))) == plan


def test_the_manuals_recipes_load_and_its_slips_are_named_as_it_says(load):
    page = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text("utf-8")
    first, second = map(load, re.findall(r"```toml\n(.*?)```", page, re.DOTALL))
    assert (first.handling.find_objects, second.recipe.earlier.spatial_radius) == (True, 4)
    slips = re.findall(r"^\| `([^`]+ = [^`]+)` \| ([^|]+) \|$", page, re.MULTILINE)
    assert len(slips) > 4
    for typed, words in slips:
        with pytest.raises(MshiError, match=re.escape(words)):
            load(typed)
