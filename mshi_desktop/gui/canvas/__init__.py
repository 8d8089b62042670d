"""The image panel."""
