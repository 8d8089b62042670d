"""Part of a TIFF plane, from only those tiles, strips or rows that hold it."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product

import numpy as np
from tifffile import TIFF, TiffFrame, TiffPage

from mshi_desktop.arrays import Array, Mask
from mshi_desktop.files.reading.parts import Window
from mshi_desktop.files.reading.refusals import check_size
from mshi_desktop.files.reading.tiff import geotiff
from mshi_desktop.files.reading.tiff.planes import Plane
from mshi_desktop.hooks import Tick

BATCH_BYTES = 16 << 20  # Decoded between two reports of progress.

Piece = tuple[int, Callable[[], None]]
"""How many bytes it decodes, and the work."""


def read_window(
    plane: Plane, window: Window, chosen: list[int] | None, tick: Tick
) -> tuple[Array, Mask | None]:
    """Return the samples as (rows, columns, channels), and the file's mask if it has one."""
    mask_page = geotiff.mask_page(plane.page)
    if (step := window[0].step) > 1 and (small := plane.reduced(step)) is not plane:
        step = max(1, round(step * small.shape[1] / plane.shape[1]))
        plane, mask_page = small, None
        window = slice(0, small.shape[0], step), slice(0, small.shape[1], step)
    rows, columns = (range(span.start, span.stop, span.step) for span in window)
    numbers, samples = plane.page_numbers.ravel().tolist(), plane.page.samplesperpixel
    chosen = chosen or list(range(len(numbers) * samples))
    check_size(
        len(rows), len(columns), len(chosen), itemsize=plane.series.dtype.itemsize, in_parts=True
    )

    out = np.zeros((len(rows), len(columns), len(chosen)), plane.page.dtype)
    pieces: list[Piece] = []
    for index, number in enumerate(numbers):
        own = {c % samples: out[..., n] for n, c in enumerate(chosen) if c // samples == index}
        pieces += _pieces(*plane.stored_page(number), rows, columns, own) if own else []
    mask = None
    if mask_page:
        mask = np.zeros(out.shape[:2], bool)
        pieces += _pieces(mask_page, 0, rows, columns, {0: mask})
    _do(pieces, tick)
    return out, mask


def _do(pieces: list[Piece], tick: Tick) -> None:
    batch = max(TIFF.MAXWORKERS, BATCH_BYTES // max(size for size, _ in pieces))
    with ThreadPoolExecutor(TIFF.MAXWORKERS) as pool:
        for start in range(0, len(pieces), batch):
            tick(start / len(pieces))
            list(pool.map(lambda piece: piece[1](), pieces[start : start + batch]))


def _pieces(
    page: TiffPage | TiffFrame, shift: int, rows: range, columns: range, targets: dict[int, Array]
) -> Iterator[Piece]:
    """Yield the work that fills each target with one of the page's samples."""
    key, handle = page.keyframe, page.parent.filehandle
    assert key
    assert key.dtype is not None
    _, _, length, width, together = key.shaped
    stored = np.dtype(page.parent.byteorder + key.dtype.char)
    line = width * together * stored.itemsize
    if bare := key.is_final:  # However long its strips are, any rows can be read alone.
        high, wide = 1 if rows.step > 1 else max(1, (1 << 20) // line), width
    else:
        high, wide = (key.tilelength, key.tilewidth) if key.is_tiled else (key.rowsperstrip, width)
        check_size(high, wide, together)
    downs, acrosses = -(-length // high), -(-width // wide)
    decode = partial(key.decode, jpegtables=page.jpegtables, jpegheader=key.jpegheader)
    handle.set_lock(True)
    if handle.closed:  # Another file of an OME set.
        handle.open()

    def segment(layer: int, down: int, across: int) -> Array | None:
        if bare:
            start = page.dataoffsets[0] + shift + (layer * length + down * high) * line
            count = min(high, length - down * high) * width * together
            with handle.lock:
                handle.seek(start)
                return handle.read_array(stored, count).reshape(-1, width, together)
        index = (layer * downs + down) * acrosses + across
        with handle.lock:
            handle.seek(page.dataoffsets[index])
            data = handle.read(page.databytecounts[index])
        decoded = decode(data or None, index)[0]
        return None if decoded is None else decoded[0]

    def fill(layer: int, down: int, across: int) -> None:
        values = segment(layer, down, across)
        (to_rows, from_rows), (to_columns, from_columns) = (
            _overlap(rows, down * high, high),
            _overlap(columns, across * wide, wide),
        )
        for sample, target in targets.items():
            if sample // together == layer:  # A sparse file leaves out its empty tiles.
                target[to_rows, to_columns] = (
                    key.nodata
                    if values is None
                    else values[from_rows, from_columns, sample % together]
                )

    layers = sorted({sample // together for sample in targets})
    touched = (sorted({n // side for n in span}) for span, side in ((rows, high), (columns, wide)))
    for place in product(layers, *touched):
        yield high * wide * together * stored.itemsize, partial(fill, *place)


def _overlap(wanted: range, start: int, length: int) -> tuple[slice, slice]:
    """Return which of the wanted rows a segment holds, and where in it they are."""
    first, last = (
        len(range(wanted.start, min(end, wanted.stop), wanted.step))
        for end in (start, start + length)
    )
    held = wanted[first:last]
    return slice(first, last), slice(held[0] - start, held[-1] - start + 1, held.step)
