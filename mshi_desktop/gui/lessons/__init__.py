"""Lessons in the window, and presentation mode."""
