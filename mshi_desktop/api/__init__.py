"""The Python API: it turns paths, arrays and names into the package's own types."""
