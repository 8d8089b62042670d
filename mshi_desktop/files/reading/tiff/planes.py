"""Which pages of a TIFF file make up a plane."""

import math
import struct
from dataclasses import dataclass, replace

import numpy as np
from tifffile import TIFF, TiffFile, TiffFrame, TiffPage, TiffPageSeries

from mshi_desktop.arrays import Array
from mshi_desktop.core.stack import Axes, slices_of
from mshi_desktop.files.reading.decoded import FEW_CHANNELS, copy_channels
from mshi_desktop.files.reading.raw import read_raw
from mshi_desktop.files.reading.refusals import (
    SAVE_PLAINLY,
    Refusal,
    check_plane,
    cut_short,
)

IN_PLANE = "YXCS"
"""Rows, columns, channels, and the samples of a pixel. Every other axis counts planes."""

AXIS_NAMES = {"Z": "slice", "T": "time", "I": "plane", "Q": "plane"}

VITAL_TAGS = (270, 320, 33550, 33922, 34264, 34735, 34736, 34737, 42112, 42113)
"""The description, the palette, and GeoTIFF's and GDAL's. Any other may be broken."""


@dataclass(frozen=True)
class Plane:
    """A plane that has been found but not yet read."""

    file: TiffFile
    series: TiffPageSeries
    series_number: int
    number: int
    """Within the series."""
    planes: int
    """In the whole file."""
    axes: Axes = ()
    slices: range | None = None

    @property
    def page(self) -> TiffPage:
        """The page whose tags describe the plane."""
        return self.series.keyframe

    @property
    def shape(self) -> tuple[int, ...]:
        """The lengths of the `IN_PLANE` axes."""
        sizes = dict(zip(_axes(self.series), self.series.shape, strict=True))
        return tuple(sizes.get(axis, 1) for axis in IN_PLANE)

    @property
    def page_numbers(self) -> Array:
        """The pages of the series that hold the plane, such as one for each channel."""
        outer = self.series.shape[: self._outer_axes]
        return np.asarray(np.arange(math.prod(outer)).reshape(outer)[self._index[: len(outer)]])

    @property
    def is_in_whole_pages(self) -> bool:
        """Whether each page is the plane's rows and columns, and holds nothing of another."""
        page, (rows, columns, *channels) = self.page, self.shape
        pages = math.prod(channels) / page.samplesperpixel
        stored = page.imagedepth, page.imagelength, page.imagewidth, self.page_numbers.size
        return stored == (1, rows, columns, pages)

    def stored_page(self, number: int) -> tuple[TiffPage | TiffFrame, int]:
        """Return a page of the series, and how far past that page's own data its pixels lie."""
        if self.series.is_truncated:  # As ImageJ saves past 4 GB: one page, then bare planes.
            return self.page, number * self.page.nbytes
        return _present(self.series[number]), 0

    def reduced(self, step: int) -> Plane:
        """Return the smallest of the file's own overviews that is reduced by at most `step`."""
        series = self.file.series[0] if self.planes == 1 else self.series
        fits = [
            level
            for level in series.levels[1:]
            if level.axes == self.series.axes
            and _stack_shape(level) == _stack_shape(self.series)
            and level.keyframe.imagewidth * step >= self.page.imagewidth
        ]
        return replace(self, series=fits[-1]) if fits else self

    def read(self) -> Array:
        """Return the samples: (rows, columns, channels)."""
        numbers, outer = self.page_numbers, self._outer_axes
        pages = self._read_pages(numbers.ravel().tolist())
        pages = pages.reshape(numbers.shape + self.series.shape[outer:])
        samples = pages[(..., *self._index[outer:])]
        axes = [axis for axis in _axes(self.series) if axis in IN_PLANE]
        samples = samples.transpose([axes.index(axis) for axis in IN_PLANE if axis in axes])
        samples = samples.reshape(*self.shape[:2], -1)
        if samples.flags.c_contiguous:
            return samples
        interleaved = np.empty(samples.shape, samples.dtype)
        copy_channels(samples, interleaved)
        return interleaved

    @property
    def _index(self) -> tuple[int | slice, ...]:
        """Where the plane lies in the array of the whole series."""
        places = iter(np.unravel_index(self.number, _stack_shape(self.series)))
        return tuple(
            slice(None) if a in IN_PLANE else int(next(places)) for a in _axes(self.series)
        )

    @property
    def _outer_axes(self) -> int:
        """How many of the leading axes run over pages, and not within one."""
        shape = self.series.shape
        return next(n for n in range(len(shape)) if math.prod(shape[n:]) == self.page.size)

    def _read_pages(self, numbers: list[int]) -> Array:
        pages = [self.stored_page(number) for number in numbers]
        if self.page.is_final:
            assert self.page.dtype is not None
            stored, shape = self.file.byteorder + self.page.dtype.char, (self.page.size,)
            read = [
                read_raw(page.parent.filehandle.path, page.dataoffsets[0] + shift, stored, shape)
                for page, shift in pages
            ]
            return read[0] if len(read) == 1 else np.stack(read)
        return self.file.asarray(key=numbers, series=self.series)


def find_plane(file: TiffFile, plane: int) -> Plane:
    """Planes count through every series in turn."""
    plain = file.series[0].kind in ("generic", "uniform")
    return _among_pages(file, plane) if plain else _among_series(file, plane)


def check_file(file: TiffFile) -> None:
    _check_whole(file)
    if file.pages.first.is_dng or (file.pages.first.is_reduced and file.pages.first.subifds):
        raise Refusal("is a camera's raw file", f"develop it and {SAVE_PLAINLY}")


def _among_pages(file: TiffFile, plane: int) -> Plane:
    """Take pages singly: tifffile's series would reorder them, and share one's palette."""
    numbers = list(range(len(file.pages)))
    if file.series[0].kind == "generic":
        numbers = [n for n in numbers if n == 0 or not _is_accessory(file.pages.get(n).aspage())]
    check_plane(plane, len(numbers))
    page = file.pages.get(numbers[plane]).aspage()
    series = TiffPageSeries([page], page.shape, page.dtype, page.axes, parent=file)
    return Plane(file, series, 0, 0, len(numbers))


def _among_series(file: TiffFile, plane: int) -> Plane:
    counts = [
        0 if number and _is_accessory(series.keyframe) else math.prod(_stack_shape(series))
        for number, series in enumerate(file.series)
    ]
    check_plane(plane, sum(counts))
    number = int(np.searchsorted(np.cumsum(counts), plane, side="right"))
    series, first = file.series[number], sum(counts[:number])
    axes = _stack_axes(series)
    own = slices_of(axes, plane - first)
    slices = range(first + own.start, first + own.stop, own.step) if axes else None
    counted = [_stack_axes(each) for each, count in zip(file.series, counts, strict=True) if count]
    if len(counted) > 1:  # Only series that are alike make one more axis.
        axes = (("series", len(counted)), *axes) if len(set(counted)) == 1 else ()
    return Plane(file, series, number, plane - first, sum(counts), axes, slices)


def _stack_axes(series: TiffPageSeries) -> Axes:
    return tuple(
        (AXIS_NAMES.get(axis) or TIFF.AXES_NAMES.get(axis, "plane"), size)
        for axis, size in zip(_axes(series), series.shape, strict=True)
        if axis not in IN_PLANE and size > 1
    )


def _axes(series: TiffPageSeries) -> str:
    """Name the axes. Untold, tifffile saves (rows, columns, 5) as a page for each row."""
    *others, last = series.shape
    is_slivers = series.axes == "QYX" and last <= FEW_CHANNELS and 2 * last < min(others)
    return "YXC" if is_slivers else series.axes


def _stack_shape(series: TiffPageSeries) -> list[int]:
    axes = zip(_axes(series), series.shape, strict=True)
    return [size for axis, size in axes if axis not in IN_PLANE] or [1]


def _is_accessory(page: TiffPage) -> bool:
    """Whether a page is a thumbnail, an overview or a mask."""
    return page.is_reduced or page.is_mask


def _check_whole(file: TiffFile) -> None:
    """Refuse a file that has lost its end: tifffile only logs it, and offers what is left."""
    handle, layout = file.filehandle, file.tiff
    last_link = file.pages.next_page_offset
    if not file.pages or not last_link or (file.is_imagej and file.series[0].kind == "generic"):
        raise cut_short()
    handle.seek(last_link)
    (following,) = struct.unpack(layout.offsetformat, handle.read(layout.offsetsize))
    if following >= handle.size or _has_lost_a_tag(file):
        raise cut_short()


def _has_lost_a_tag(file: TiffFile) -> bool:
    """Whether a tag that gives the pixels their meaning lies past the end, as OME's XML may."""
    handle, layout, page = file.filehandle, file.tiff, file.pages.first
    handle.seek(page.offset)
    (count,) = struct.unpack(layout.tagnoformat, handle.read(layout.tagnosize))
    entries = struct.iter_unpack(
        f"{file.byteorder}H{layout.tagsize - 2}x", handle.read(count * layout.tagsize)
    )
    return any(code in VITAL_TAGS and code not in page.tags for (code,) in entries)


def _present(page: TiffPage | TiffFrame | None) -> TiffPage | TiffFrame:
    """Refuse what tifffile or a codec would fill with black or grey."""
    if page is None:
        raise Refusal(
            "lacks some of the planes that it lists",
            "put any other files of its set beside it, or choose another plane",
        )
    ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))
    if not page.is_contiguous and max(ends) > page.parent.filehandle.size:
        raise cut_short()
    return page
