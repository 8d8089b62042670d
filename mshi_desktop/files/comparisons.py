"""A comparison's table and figure as files."""

from pathlib import Path

from mshi_desktop.core.comparing.contender import Comparison, scores_in
from mshi_desktop.core.image import Image
from mshi_desktop.drawing.plots.comparison import figure_panels, settings_of
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.files.exports.sheets import Table, csv_bytes, heading
from mshi_desktop.files.figures import save_figure
from mshi_desktop.files.writing import check_ending, write_bytes


def save_scores(comparison: Comparison, path: Path) -> None:
    check_ending(path, (".csv",))
    rows, table = comparison.values(), Table(result=list(comparison))
    for score in scores_in(comparison):
        table[heading(score.key, score.unit)] = [each.scores.get(score.key) for each in rows]
    table["settings"] = [each.result and settings_of(each.result.recipe) for each in rows]
    write_bytes(path, csv_bytes(table))


def save_comparison(comparison: Comparison, image: Image, tones: Tones, path: Path) -> None:
    panels = figure_panels(comparison, image, tones)
    save_figure(panels, path, columns=2 if len(panels) == 4 else 3)
