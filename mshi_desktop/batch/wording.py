"""How a batch stands, in words for the command and the window."""

from mshi_desktop.batch.running import Report
from mshi_desktop.drawing.words import counted


def in_words(report: Report) -> str:
    parts = {
        "run": report.run,
        "up to date": report.kept,
        "failed": len(report.failed),
        "still to do": report.total - report.done,
    }
    told = ", ".join(f"{count:,} {what}" for what, count in parts.items() if count)
    return f"{counted(report.total, 'image')}: {told}"


def time_left(report: Report) -> str:
    """Return the end of a sentence, or nothing while it is too early to tell."""
    if (seconds := report.seconds_left) is None:
        return ""
    if seconds < 90:
        return f", {max(1, round(seconds))} s left"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f", {hours} h {minutes} min left" if hours else f", {minutes} min left"
