"""Panels as files for a paper or a talk. matplotlib loads on first use, and needs no display."""

from mshi_desktop.files.figures.animation import ANIMATION_ENDINGS, save_animation
from mshi_desktop.files.figures.still import FIGURE_ENDINGS, figure_pixels, save_figure

__all__ = ["ANIMATION_ENDINGS", "FIGURE_ENDINGS", "figure_pixels", "save_animation", "save_figure"]
