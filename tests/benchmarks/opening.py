"""Time opening beside the libraries' own calls, and measure a run's memory.

python tests/benchmarks/opening.py [formats] [large] [refusals] [memory]

`large` writes 2 GB to the temporary folder. `refusals` and `memory` need Linux.
"""

import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import imagecodecs
import imageio.v3 as iio
import netpbmfile
import numpy as np
import PIL.Image
import tifffile

import mshi_desktop as mshi
from mshi_desktop.assets import samples
from mshi_desktop.core.memory import needed_bytes
from mshi_desktop.files.reading import read_overview


def photograph(rows=2000, columns=3000):
    """A sample, enlarged, with a camera's noise."""
    small = PIL.Image.open(samples()["coffee"].path).convert("RGB")
    noise = np.random.default_rng(0).integers(0, 4, (rows, columns, 3), np.uint8)
    return np.minimum(small.resize((columns, rows)), 250) + noise


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def formats(folder):
    """Ours, the library's call, and the median ratio; then the ratio with `valid` made too"""
    colour, wide = photograph(), photograph(4000, 6000)
    deep, wide_deep = (each[..., 1].astype(np.uint16) * 200 for each in (colour, wide))
    png = lambda path: imagecodecs.png_decode(path.read_bytes())  # noqa: E731
    tiff = tifffile.imwrite, tifffile.imread
    cases = {
        "colour.jpg": (colour, iio.imwrite, iio.imread),
        "colour.png": (colour, partial(iio.imwrite, compress_level=1), png),
        "colour.webp": (colour, partial(iio.imwrite, method=0), iio.imread),
        "colour.bmp": (colour, iio.imwrite, iio.imread),
        "deflated.tif": (deep, partial(tifffile.imwrite, compression="zlib"), tifffile.imread),
        "lzw.tif": (colour, partial(tifffile.imwrite, compression="lzw"), tifffile.imread),
        "deep.tif": (deep, *tiff),
        "wide colour.tif": (wide, *tiff),
        "wide deep.tif": (wide_deep, *tiff),
        "wide float.tif": (wide_deep.astype(np.float32), *tiff),
        "wide colour.ppm": (wide, netpbmfile.imwrite, netpbmfile.imread),
        "wide deep.npy": (wide_deep, np.save, np.load),
    }
    for name, (pixels, write, read) in cases.items():
        write(path := folder / name, pixels)
        ours = partial(mshi.read_image, path)
        calls = ours, partial(read, path), lambda ours=ours: ours().valid
        rounds = min(max(5, int(0.3 / min(seconds(calls[1]) for _ in range(2)))), 60)
        times = 1000 * np.array([[seconds(call) for call in calls] for _ in range(rounds + 1)])[1:]
        (mine, peer, _), (ratio, _, masked) = np.median([times, times / times[:, 1:2]], axis=1)
        print(f"  {name:16}{mine:8.1f} ms {peer:8.1f} ms {ratio:6.2f}× {masked:6.2f}×", flush=True)


def large(folder):
    """A stack of 2 GB, and a scene past the limit"""
    plane = photograph(2048, 2048)[..., 1].astype(np.uint16) * 200
    stack = np.broadcast_to(plane, (16, 16, *plane.shape))
    for name, options in {"ImageJ": {"imagej": True}, "OME": {"ome": True}}.items():
        planes, facts = iter([plane] * 256), {"axes": "TZYX"}
        tifffile.imwrite(
            path := folder / "stack.tif",
            planes,
            shape=stack.shape,
            dtype="u2",
            metadata=facts,
            **options,
        )
        print(f"  {name}, plane 200 of 256: {seconds(partial(mshi.read_image, path, 200)):.3f} s")
    print(f"  projection of 16: {seconds(partial(mshi.read_image, path, projection=True)):.3f} s")
    path.unlink()
    tiles = iter([plane[:1024, :1024].copy()] * (6 * 11 * 11))
    layout = {"tile": (1024, 1024), "planarconfig": "separate", "photometric": "minisblack"}
    tifffile.imwrite(path, tiles, shape=(6, 10980, 10980), dtype="u2", **layout)
    part = partial(mshi.read_image, path, crop=(4000, 4000, 6048, 6048), read_channels=[3, 4])
    print(f"  10,980² × 6, overview: {seconds(partial(read_overview, [path])):.3f} s")
    print(f"  2,048² × 2 of it: {seconds(part):.3f} s")


def refusals(folder):
    """The whole command on bad files, with 2 GB of address space"""
    for ending in ("png", "jpg", "tif"):
        iio.imwrite(whole := folder / f"whole.{ending}", photograph())
        (folder / f"cut.{ending}").write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    (folder / "empty.png").touch()
    (folder / "text.jpg").write_text("<html>Not found</html>")
    for name, side in (("oversized.tif", 30_000), ("roomless.tif", 21_000)):
        tifffile.imwrite(folder / name, shape=(side, side), dtype="f4")  # Sparse.
    PIL.Image.new("1", (30_000, 30_000)).save(folder / "oversized.png")
    paths = [path for path in sorted(folder.iterdir()) if path.stem != "whole"]
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (2 << 30, 2 << 30))
    for path in [*paths, folder, folder / "missing.png"]:
        command, start = ["mshi", "segment", path, "--out", folder / "out"], time.perf_counter()
        said = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap).stderr
        print(f"  {time.perf_counter() - start:.2f} s  {said.strip()}", flush=True)


MEASURE = """
import re, sys, numpy as np, mshi_desktop as mshi
status = lambda key: int(re.search(key + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) << 10
image = mshi.read_image(sys.argv[1])
mshi.segment(image.pixels[:200, :200])
before = status("VmRSS")
mshi.segment(image).labels
print(status("VmHWM") - before)
"""


def memory(folder):
    """A default run's peak, and the estimate by which one is refused"""
    for rows, columns in ((2000, 3000), (4000, 6000)):
        colour = photograph(rows, columns)
        six = np.dstack([colour, colour[::-1]]).astype(np.uint16) * 200
        for name, pixels in {"grey": colour[..., 1], "colour": colour, "six": six}.items():
            np.save(path := folder / "image.npy", pixels)
            peak = int(subprocess.check_output([sys.executable, "-c", MEASURE, path]))
            estimate = needed_bytes((rows, columns), pixels.size // (rows * columns))
            print(
                f"  {rows} × {columns} {name:8}{peak / 1e6:6.0f} MB {estimate / 1e6:6.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (formats, large, refusals, memory)}
    for chosen in sys.argv[1:] or parts:
        print(parts[chosen].__doc__)
        with tempfile.TemporaryDirectory() as folder:
            parts[chosen](Path(folder))
