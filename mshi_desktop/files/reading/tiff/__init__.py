"""TIFF, with what ImageJ, OME and GeoTIFF add to it."""
