"""Damage projects and recipes at random, under a cap on memory and time.

    python -m tests.files.fuzzing projects 0 100000 [--use]

Each file must get a short sentence, or else open and be saved as it was understood. A seed stands
for one file, so giving it as both ends shows a fault again.
"""

import argparse
import copy
import io
import json
import resource
import signal
import sys
import tempfile
import tomllib
import traceback
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
import tomli_w

import mshi_desktop as mshi
from mshi_desktop.api.exporting import project_subjects, write_all
from mshi_desktop.files.exports import EXPORTS
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.files.projects.saving import save_project
from mshi_desktop.files.recipes.data import recipe_to_data
from mshi_desktop.files.recipes.plan import Plan
from mshi_desktop.files.recipes.text import load_plan, plan_text, save_plan
from mshi_desktop.methods import METHODS, recipe_for
from tests.files.projects.test_project_files import FORMAT_1, FORMAT_2, assert_same, npy
from tests.files.test_recipes import TYPED

MOST_BYTES = 4 << 30
MOST_SECONDS = 3
"""Of the processor, so that a busy computer does not count."""
SECONDS_TO_USE = 40  # It may have to compile.
LONGEST_SENTENCE = 600

NUMBERS = [0, 1, -1, 2, 3, 7, 255, 65536, 10**6, 2**31 - 1, 2**31, 2**63, 10**30, 10**400, -(2**63)]
FRACTIONS = [0.0, 0.5, -0.5, 1e-320, 1e-30, 1e30, 1e308, -1e308, float("nan"), float("inf")]
TEXTS = [
    *("", " ", ".", "..", "../../x", "/x", "C:x", "a\0b", "a\nb", "x" * 5000, "²", "😀", "\u202e"),
    *("auto", "all", "%s{0}", "$\\x{$", "<b>&", "#102030", "area > 1", "area > 1e999", "slice"),
    *("self", "preset", "earlier", "method", "rules", "colour", "grey", "degree", *METHODS),
]
OTHERS = [None, True, False, [], {}]
KINDS = ["u1", "i1", ">u2", "i4", "u8", "i8", "f2", "f4", "f8", "g", "?", "c8", "S2", "m8", "u1,u1"]
SCRAPS = [*(bytes([each]) for each in b"\0\xff\n\r\"'\\[]{}(),.=#-eL9"), b"[" * 999, b"9" * 5000]
TOMLS = [TYPED, *(plan_text(Plan(recipe_for(method))) for method in METHODS)]


def places(data):
    """Yield each table or list, with each of its keys."""
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def change_values(data, random):
    for _ in range(random.choice([1, 1, 2, 4])):
        known = list(places(data))
        (holder, key), (other, name) = random.choice(known), random.choice(known)
        alike = {int: NUMBERS, float: FRACTIONS, str: TEXTS}.get(type(holder[key]), OTHERS)
        pool = random.choice([alike, alike, alike, NUMBERS, FRACTIONS, TEXTS, [other[name]]])
        value = copy.deepcopy(random.choice(pool))
        match random.randrange(10):
            case 0:
                del holder[key]
            case 1:
                holder[key] = [value] * random.choice([1, 2, 4, 6, 70])
            case 2 if isinstance(holder, dict):
                holder[random.choice([*TEXTS, str(name)])] = random.choice([value, holder[key]])
            case 2:
                holder += copy.deepcopy([holder[key]] * random.choice([1, 70]))
            case _:
                holder[key] = value


def change_bytes(data, random):
    for _ in range(random.choice([1, 1, 2, 8])):
        start, source = random.randint(0, len(data)), random.randint(0, len(data))
        scraps = [b"", random.randbytes(1), random.choice(SCRAPS), data[source : source + 30]]
        scrap = random.choice(scraps)
        data = data[:start] + scrap + data[start + random.choice([len(scrap), 0, 1]) :]
    return data


def change_array(data, random):
    array = np.load(io.BytesIO(data))
    match random.randrange(5):
        case 0:
            return change_bytes(data[:128], random) + data[128:]
        case 1:
            return npy(array.astype(random.choice(KINDS), order=random.choice("CF")))
        case 2:
            shape = [random.choice([0, 1, 2, 3, 8, 10]) for _ in range(random.randrange(5))]
            return npy(np.resize(array, shape))
        case 3:
            return npy(np.where(array % 7, array, random.choice(FRACTIONS)))
    return data[:128] + random.randbytes(len(data) - 128)


def bad_project(random):
    with zipfile.ZipFile(random.choice([FORMAT_1, FORMAT_2])) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    part = random.choice(["values"] * 5 + ["recipe", "array", "array", "text", "zip"])
    document = json.loads(members["project.json"])
    if part == "recipe":
        document["recipe"] = recipe_to_data(recipe_for(random.choice(list(METHODS))))
    if part in ("values", "recipe"):
        change_values(document if part == "values" else document["recipe"], random)
        members["project.json"] = json.dumps(document).encode()
    elif part == "array":
        name = random.choice([name for name in members if name.endswith(".npy")])
        members[name] = change_array(members[name], random)
    elif part == "text":
        members["project.json"] = change_bytes(members["project.json"], random)
    packing = random.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, packing)
    data = buffer.getvalue()
    # The list of members is at the end, and no checksum covers it.
    return data[:-600] + change_bytes(data[-600:], random) if part == "zip" else data


def bad_recipe(random):
    text = random.choice(TOMLS)
    if random.random() < 0.7:
        change_values(data := tomllib.loads(text), random)
        with suppress(TypeError):  # TOML has no None.
            return tomli_w.dumps(data).encode()
    return change_bytes(text.encode(random.choice(["utf-8"] * 5 + ["utf-16"])), random)


def check_project(loaded, folder):
    project, view = loaded
    save_project(project, folder / "again.mshi", view, quick=True)
    again, view_again = load_project(folder / "again.mshi")
    assert_same(again, project)
    assert view_again == view


def check_recipe(plan, folder):
    save_plan(plan, folder / "again.toml")
    assert load_plan(folder / "again.toml") == plan


def use_project(loaded, folder, random):
    for subject in project_subjects(*loaded):
        for export in random.sample(list(EXPORTS.values()), 4):
            with suppress(mshi.MshiError):
                for path in write_all(subject, folder / "out", [export], None, None):
                    assert path.parent == folder / "out"


def use_recipe(_plan, folder, _random):
    pixels = np.arange(360).astype(np.uint8).reshape(10, 12, 3)
    for path in mshi.run_recipe(pixels, folder / "bad.toml").save(folder / "out"):
        assert path.parent == folder / "out"


SUBJECTS = {
    "projects": ("bad.mshi", bad_project, load_project, check_project, use_project),
    "recipes": ("bad.toml", bad_recipe, load_plan, check_recipe, use_recipe),
}


class TooSlow(BaseException):
    pass


def too_slow(*_arguments):
    raise TooSlow


def attempt(kind, seed, folder, used):
    name, damage, load, check, use = SUBJECTS[kind]
    (folder / name).write_bytes(damage(random := Random(seed)))
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        loaded = load(folder / name)
    except mshi.MshiError as error:
        if not str(error).startswith(name) or len(str(error)) > LONGEST_SENTENCE:
            raise
        return "refused"
    check(loaded, folder)
    if used:
        signal.setitimer(signal.ITIMER_PROF, SECONDS_TO_USE)
        with suppress(mshi.MshiError):
            use(loaded, folder, random)
    return "opened"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=SUBJECTS)
    parser.add_argument("first", type=int)
    parser.add_argument("last", type=int)
    parser.add_argument("--use", action="store_true", help="also run and export what opens")
    given = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, too_slow)
    outcomes = Counter()
    for seed in range(given.first, given.last + 1):
        with tempfile.TemporaryDirectory() as folder:
            try:
                outcome = attempt(given.kind, seed, Path(folder), given.use)
            except (Exception, TooSlow) as error:
                last = traceback.extract_tb(error.__traceback__)[-1]
                outcome = f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}"
                if outcome not in outcomes:
                    print(f"Seed {seed}:", traceback.format_exc()[-3000:], file=sys.stderr)
            signal.setitimer(signal.ITIMER_PROF, 0)
        outcomes[outcome] += 1
    print(json.dumps(outcomes))
    return bool(outcomes.keys() - {"opened", "refused"})


if __name__ == "__main__":
    sys.exit(main())
