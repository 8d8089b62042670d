"""The short texts that say what is shown."""

import math
from collections.abc import Iterable

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.core.result import Result
from mshi_desktop.drawing.scene import Scene


def number(value: float) -> str:
    """Return a value with the digits that a reader can use."""
    if value % 1 == 0 and abs(value) < 1e15:
        return f"{int(value):,}" if abs(value) >= 10_000 else str(int(value))
    return f"{value:,.0f}" if 10_000 <= abs(value) < 1e15 else f"{value:.4g}"


def column_format(values: Array) -> str:
    """Return one format for a whole column, so that its digits line up."""
    if values.dtype == object:
        return ""
    top = float(abs(values).max(initial=0))
    if not 1e-3 < top < 1e12:
        return ".4g"
    if values.dtype.kind != "f" or (values == np.rint(values)).all():
        return ",.0f"
    return f",.{max(3 - math.ceil(math.log10(top)) + (top > 1), 1)}f"


def numbers(values: Iterable[float], most: int = 6) -> str:
    texts = [number(value) for value in values]
    return "  ".join(texts[:most] + ["…"] * (len(texts) > most))


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def regions(count: int) -> str:
    return counted(count, "region")


def caption(scene: Scene) -> str:
    """Return what the image panel shows, in a few words."""
    result, step = scene.result, scene.position.step
    if scene.draft:
        return "Preview"
    if result and scene.filling:
        return f"{result.used.method.step_words[0].title()} {scene.filling.index}, unfinished"
    if scene.cut:
        text = regions(scene.cut.count)
        if scene.sorted and result and (palette := result.history.records[step].palette):
            count = np.count_nonzero(palette.sizes)
            text = f"{count} class{'es' * int(count > 1)} in {text}"
        if scene.changes:
            return (
                f"{text}: changed by the last merge"
                if scene.cut.merges
                else f"{text}: no merge yet"
            )
        if scene.browsing and not scene.sorted:
            return f"{text} in mean colours"
        objects = len(scene.work.plane.objects) if scene.work else 0
        return f"{text}  ·  {counted(objects, 'object')}" if objects else text
    if result and result.earlier and step == 0:
        return last_step(result.earlier)
    if result is None or step == 0:
        return "Original: nothing has changed yet" if scene.changes else "Original"
    name = f"{result.used.method.step_words[0]} {step}"
    if scene.changes:
        return f"Changed by {name}: brighter is more"
    return f"{name} of {result.last}".capitalize() if result.ending else name.capitalize()


def last_step(result: Result) -> str:
    """Return "MSHi pass 6", or the like."""
    method = result.used.method
    return f"{method.title} {method.step_words[0]} {result.last}"


def hover_note(scene: Scene) -> str:
    """Return the place in the graph of the region under the pointer."""
    cut, label = scene.cut, scene.hovered
    if cut is None or not label:
        return ""
    container = cut.containers[label]
    inside = f", inside {container}" if container else ""
    return f"Region {label}: degree {cut.degrees[label]}{inside}"
