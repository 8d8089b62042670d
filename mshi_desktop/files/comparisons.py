"""A comparison's table and figure as files."""

import csv
from pathlib import Path

from mshi_desktop.core.comparing.contender import Comparison, scores_in
from mshi_desktop.core.image import Image
from mshi_desktop.drawing.comparison import figure_panels, settings_of
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.files.figures import save_figure
from mshi_desktop.files.writing import check_ending, replacing


def save_scores(comparison: Comparison, path: Path) -> None:
    check_ending(path, (".csv",))
    scores = scores_in(comparison)
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(["result", *(f"{s.key}_{s.unit}".rstrip("_") for s in scores), "settings"])
        for name, each in comparison.items():
            settings = settings_of(each.result.recipe) if each.result else ""
            table.writerow([name, *(each.scores.get(s.key) for s in scores), settings])


def save_comparison(comparison: Comparison, image: Image, tones: Tones, path: Path) -> None:
    panels = figure_panels(comparison, image, tones)
    save_figure(panels, path, columns=2 if len(panels) == 4 else 3)
