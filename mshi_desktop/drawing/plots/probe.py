"""One pixel's mean shift: its window in the image, and its path among the values."""

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.core.probe import Probe
from mshi_desktop.drawing.overlays.sheet import Sheet, paints
from mshi_desktop.drawing.palette import INK, SKY, YELLOW
from mshi_desktop.drawing.plots.panels import Axis, Chart, Plate, Series
from mshi_desktop.drawing.plots.views import colours_of
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.drawing.viewport import Viewport

PLATE_SIDE, MOST_DOTS = 400, 1500
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])


def square_of(probe: Probe, move: int) -> Array:
    """Return x and y round the square of a state."""
    return probe.path[move, 1::-1] + 0.5 + CORNERS * (probe.spatial_radius + 0.5)


def trail_of(probe: Probe, move: int) -> Array:
    """Return x and y of the states so far."""
    return probe.path[: move + 1, 1::-1] + 0.5


def probe_plate(probe: Probe, move: int, tones: Tones) -> Plate:
    """Return the pixels round the path, enlarged, with a dot on each that the window takes."""
    (rows, columns), (height, width, channels) = probe.box, probe.levels.shape
    scale = PLATE_SIDE / max(height, width)
    viewport = Viewport(columns.start, rows.start, columns.stop, rows.stop, scale, scale)
    sheet = Sheet(viewport, probe.working.image.shape)
    colours = colours_of(probe.levels.reshape(-1, channels), probe.working, tones)
    picture = np.dstack([colours.reshape(height, width, 3), probe.working.image.valid[probe.box]])
    picture[..., 3] *= 255
    down, across = sheet.rows - rows.start, sheet.columns - columns.start
    sheet.canvas = picture.take(down, 0, mode="clip").take(across, 1, mode="clip")

    def draw(starts: Array, ends: Array, colour: str, radius: float) -> None:
        for paint, more in ((INK, 0.04), (colour, 0)):
            radii = np.full(len(starts), radius + more)
            sheet.strokes(np.hstack([starts, ends]), radii, paints(paint, 1, len(starts)))

    taken = np.argwhere(probe.window(move)[1])[:, ::-1] + (columns.start + 0.5, rows.start + 0.5)
    square, trail = square_of(probe, move), trail_of(probe, move)
    draw(taken, taken, SKY, 0.16)
    draw(square[:-1], square[1:], SKY, 0.08)
    draw(trail[:-1], trail[1:], YELLOW, 0.1)
    draw(trail[-1:], trail[-1:], YELLOW, 0.38)
    return Plate("In the image", sheet.canvas)


def probe_chart(probe: Probe, move: int) -> Chart:
    """Return the pixels of the square by value, with the window and the path among them."""
    working, (near, taken) = probe.working, probe.window(move)
    grid, unit = working.grid, working.space.unit or "as stored"
    rows, columns = np.mgrid[probe.box]
    points = np.dstack([rows, columns, probe.levels]).astype(float)
    matrix, offset = np.zeros((points.shape[2], 2)), np.zeros(2)
    if probe.levels.shape[2] == 1:
        along = int(np.ptp(probe.path[:, 1]) >= np.ptp(probe.path[:, 0]))
        matrix[along, 0], matrix[2, 1], offset[1] = 1, grid.steps[0], grid.origins[0]
        names = f"{('row', 'column')[along]} (px)", f"value ({unit})"
        outline = CORNERS * (probe.spatial_radius + 0.5, probe.range_radius * grid.steps[0])
    else:
        values = points[..., 2:].reshape(-1, probe.levels.shape[2])
        centred = values - values.mean(axis=0)
        matrix[2:] = np.linalg.eigh(centred.T @ centred)[1][:, [-1, -2]] * grid.step
        offset = -probe.path[0] @ matrix
        names = f"main direction ({unit})", f"second direction ({unit})"
        turn = np.linspace(0, 2 * np.pi, 65)
        outline = np.column_stack([np.cos(turn), np.sin(turn)]) * probe.range_radius * grid.step
    every, path = points @ matrix + offset, probe.path @ matrix + offset
    reach = np.concatenate([every[working.image.valid[probe.box]], *(path[:, None] + outline)])
    low, high = reach.min(axis=0), reach.max(axis=0)
    spans = np.column_stack([low, high]) + np.outer(high - low, (-0.04, 0.04))
    x, y = (Axis(name, tuple(span)) for name, span in zip(names, spans.tolist(), strict=True))

    def dots(places: Array, colour: str, size: float) -> Series:
        across, up = places[:: len(places) // MOST_DOTS + 1].T
        return Series("dots", across, up, colour, size=size)

    (left, up), trail = (path[move] + outline).T, path[: move + 1]
    series = (
        dots(every[near & ~taken], "faint", 0.7),
        dots(every[taken], "accent", 0.7),
        Series("line", left, up, "accent", size=0.6),
        Series("line", trail[:, 0], trail[:, 1], "contrast"),
        dots(trail[-1:], "contrast", 1.7),
    )
    return Chart("Among the values", x, y, series)
