"""Same entropy, different pictures."""

from dataclasses import replace

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.lessons.materials import Grey, grey_of
from mshi_desktop.lessons.page import Findings, Knob, Page, Situation

SIDE = 64


def _pair(first: Grey, second: Grey, titles: tuple[str, str], right: int) -> Findings:
    a, b = first.values, second.values
    difference = first.showing(algorithms.ring_subtract(second.pixels, first.pixels))
    numbers = {
        "first": first.bits,
        "second": second.bits,
        "ned": algorithms.natural_entropy_distance(b, a),
        "weak": algorithms.weakly_equivalent(a, b),
        "strong": algorithms.strongly_equivalent(a, b),
    }
    panels = (
        first.plate(f"A: {titles[0]}"),
        second.plate(f"B: {titles[1]}"),
        difference.plate("(B − A) mod 256"),
        first.histogram("Histogram of A"),
        second.histogram("Histogram of B"),
        difference.histogram("Histogram of B − A"),
    )
    return Findings(numbers, panels, right)


def chequers(now: Situation) -> Findings:
    rows, columns = np.mgrid[:SIDE, :SIDE]
    size = 1 << now.knobs["power"]
    halves, board = (
        Grey.whole(64 + 96 * (n % 2))
        for n in (columns // (SIDE // 2), rows // size + columns // size)
    )
    found = _pair(halves, board, ("halves", "chequerboard"), right=2)
    return replace(found, numbers={**found.numbers, "size": size})


def _shuffled(grey: Grey, share: float) -> Grey:
    random, pixels = np.random.default_rng(0), grey.pixels.copy()
    places = random.permutation(np.flatnonzero(grey.valid))[: round(share * len(grey.values))]
    pixels.flat[places] = pixels.flat[np.roll(places, 1)]
    return grey.showing(pixels)


def shuffle(now: Situation) -> Findings:
    grey = grey_of(now.image)
    return _pair(grey, _shuffled(grey, now.knobs["share"] / 100), ("the image", "shuffled"), 0)


def ring(now: Situation) -> Findings:
    grey, shift = grey_of(now.image), now.knobs["shift"]
    moved = grey.showing(algorithms.ring_add(grey.pixels, shift))
    found = _pair(grey, moved, ("the image", f"A + {shift}"), right=0)
    return replace(found, numbers={**found.numbers, "wrapped": (grey.values > 255 - shift).mean()})


def kinds(now: Situation) -> Findings:
    grey = grey_of(now.image)
    changes = {
        "negative": grey.showing(255 - grey.pixels),
        "shifted": grey.showing(algorithms.ring_add(grey.pixels, 100)),
        "shuffled": _shuffled(grey, 1),
        "half the contrast": grey.showing(grey.pixels // 2 + 64),
    }
    title = list(changes)[now.knobs["change"]]
    right = 2 if algorithms.strongly_equivalent(grey.values, changes["negative"].values) else 1
    return _pair(grey, changes[title], ("the image", title), right)


PAGES = (
    Page(chequers, knobs={"power": Knob(0, 5, 4, revealed=0)}),
    Page(shuffle, knobs={"share": Knob(0, 100, 0, revealed=100)}),
    Page(ring, knobs={"shift": Knob(0, 255, 0, revealed=100)}),
    Page(kinds, knobs={"change": Knob(0, 3, 1, revealed=0)}),
)
