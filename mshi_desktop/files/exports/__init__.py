"""Results out. One table of exports serves the window, the command and the API."""

from mshi_desktop.files.exports.export import Export
from mshi_desktop.files.exports.subject import CONTENTS, Content, Looks, Subject
from mshi_desktop.files.exports.table import EXPORTS, export_named, usual_exports

__all__ = [
    "CONTENTS",
    "EXPORTS",
    "Content",
    "Export",
    "Looks",
    "Subject",
    "export_named",
    "usual_exports",
]
