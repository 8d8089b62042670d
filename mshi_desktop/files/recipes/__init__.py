"""Recipes as data, for projects and presets, and as the TOML files that people edit."""

from mshi_desktop.files.recipes.data import recipe_from_data, recipe_to_data

__all__ = ["recipe_from_data", "recipe_to_data"]
