"""The `.mshi` file: a zip of one JSON document and some `.npy` arrays. It holds no pickle."""

ENDING = ".mshi"
