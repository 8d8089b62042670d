"""Time each data format on 10,000 objects: python tests/benchmarks/exports.py [NAME ...]"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import mshi_desktop as mshi
from mshi_desktop.api.exporting import subject_of
from mshi_desktop.core.image import Georeference, PixelSize
from mshi_desktop.core.objects.project import object_map
from mshi_desktop.files.exports import export_named

FORMATS = "labels mask csv graph rois qupath map centroids coco coco-polygons yolo".split()  # noqa: SIM905


def field(across=100, cell=20):
    """Return a two-channel 16-bit image of ellipses, every tenth with a hole, and their labels."""
    random = np.random.default_rng(0)
    y, x = np.indices((cell, cell)) - (cell - 1) / 2
    wide, tall = random.uniform(5, 9.4, (2, across, across, 1, 1))
    numbers = np.arange(1, across**2 + 1).reshape(across, across, 1, 1)
    distances = np.hypot(x / wide, y / tall)
    cells = numbers * ((distances < 1) & ((distances > 0.3) | (numbers % 10 > 0)))
    labels = cells.swapaxes(1, 2).reshape(across * cell, -1).astype(np.int32)
    pixels = random.normal(1000, 30, (*labels.shape, 2)) + 3000 * (labels > 0)[..., np.newaxis]
    place = Georeference((0.3, 0, 500_000.1, 0, -0.3, 4_100_000.7), 32633, ())
    facts = {"georeference": place, "pixel_size": PixelSize(0.3, 0.3, "m")}
    return mshi.Image.from_array(pixels.astype(np.uint16), **facts), labels


def main():
    image, labels = field()
    subject = subject_of(mshi.segment(image, "otsu"), labels)
    print(f"{len(subject.things):,} objects on {image.shape[1]} × {image.shape[0]} pixels")
    with tempfile.TemporaryDirectory() as folder:
        for export in map(export_named, sys.argv[1:] or FORMATS):
            path, seconds = Path(folder, export.file_name(subject)), []
            for _ in range(3):  # Each from nothing: the time includes measuring and tracing.
                object_map.cache_clear()
                start = time.perf_counter()
                export.save(replace(subject), path)
                seconds.append(time.perf_counter() - start)
            times = " ".join(f"{each:5.2f}" for each in seconds)
            print(f"{path.name:28}{times} s {path.stat().st_size / 1e6:6.1f} MB", flush=True)


if __name__ == "__main__":
    main()
