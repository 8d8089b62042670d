"""Choose the pieces of an image that a click asks for."""
