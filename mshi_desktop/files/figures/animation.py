"""A run of figures as GIF, WebP or MP4."""

import subprocess
from collections.abc import Iterable, Iterator, Sequence
from operator import length_hint
from pathlib import Path

import numpy as np
lazy import PIL.Image

from mshi_desktop.arrays import Array
from mshi_desktop.drawing.plots.panels import Panel
from mshi_desktop.errors import MshiError
from mshi_desktop.files.figures.style import styled
from mshi_desktop.files.writing import check_ending, replacing
from mshi_desktop.hooks import Tick, no_tick
lazy from mshi_desktop.files.figures.painting import figure_of, paint

ANIMATION_ENDINGS = (".gif", ".webp", ".mp4")
SLIDE_DPI = 160
VIDEO_RATE = 25
END_PAUSE = 1.5  # Seconds more on the last frame, so that a loop has a visible end.


def save_animation(
    frames: Iterable[Sequence[Panel]], path: Path, seconds: float, tick: Tick = no_tick
) -> None:
    """Write frames that last `seconds` each. All keep the first one's layout, so nothing jumps.

    Give each `Axis` a span, or it will fit each frame afresh.
    """
    ending = check_ending(path, ANIMATION_ENDINGS)
    write = _write_video if ending == ".mp4" else _write_pictures
    with replacing(path) as draft:
        write(_rendered(frames, tick), draft, seconds)


def _rendered(frames: Iterable[Sequence[Panel]], tick: Tick) -> Iterator[Array]:
    figure, count = None, length_hint(frames)
    for done, panels in enumerate(frames):
        tick(done / count if count else done / (done + 20))
        with styled():
            if figure is None:
                figure = figure_of(panels, None, "", SLIDE_DPI)
            else:
                for axes, panel in zip(figure.axes, panels, strict=True):
                    axes.clear()
                    paint(axes, panel)
            figure.canvas.draw()
            figure.set_layout_engine("none")
        yield np.array(figure.canvas.buffer_rgba())[..., :3]  # type: ignore[attr-defined]
    if figure is None:
        raise MshiError("There is nothing to animate.")


def _write_pictures(frames: Iterator[Array], path: Path, seconds: float) -> None:
    pictures = [PIL.Image.fromarray(frame) for frame in frames]
    durations = [round(1000 * seconds)] * len(pictures)
    durations[-1] += round(1000 * END_PAUSE)
    pictures[0].save(
        path, save_all=True, append_images=pictures[1:], duration=durations, loop=0, quality=92
    )


def _write_video(frames: Iterator[Array], path: Path, seconds: float) -> None:
    try:
        import imageio_ffmpeg
    except ImportError:
        raise MshiError(
            "MP4 needs an extra; install it with pip install imageio-ffmpeg, or save a GIF or WebP."
        ) from None
    first = next(frames)
    raw = f"-f rawvideo -pix_fmt rgb24 -s {first.shape[1]}x{first.shape[0]} -r {1 / seconds} -i -"
    video = f"-vf fps={VIDEO_RATE},tpad=stop_mode=clone:stop_duration={END_PAUSE} -pix_fmt yuv420p"
    options = f"-v error -xerror {raw} {video} -c:v libx264 -preset veryfast -crf 18".split()
    # Not through imageio-ffmpeg's own writer, which takes no notice if the disk fills up.
    done = subprocess.run(
        [imageio_ffmpeg.get_ffmpeg_exe(), *options, path.absolute()],
        input=b"".join(frame.tobytes() for frame in (first, *frames)),
        capture_output=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    if done.returncode or done.stderr:
        cause = done.stderr.decode(errors="replace").strip().rpartition(": ")[2]
        raise OSError(cause or "the video encoder failed")
