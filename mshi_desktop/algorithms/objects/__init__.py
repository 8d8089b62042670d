"""Separate objects on a background: their outlines, and the cuts between those that touch."""
