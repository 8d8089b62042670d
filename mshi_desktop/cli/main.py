"""Parse the command line, and turn errors into one sentence and an exit status."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from mshi_desktop.errors import MshiError
from mshi_desktop.threads import use_one_blas_thread

COMMANDS = {
    "segment": "Segment one image, or run a saved project again, and write its exports.",
    "batch": "Run a recipe on a folder and its subfolders. A second run resumes.",
    "dataset": "Write the objects of a batch or of a labelled folder as one data set.",
    "compare": "Run several methods on one image, and write their scores and pictures.",
}
"""Each is a module of this package, with `add_flags` and a function of the command's name."""
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    use_one_blas_thread()
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows writes a log in a code page without "≤".
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(prog="mshi", description="Segment images without the window.")
    named = f"%(prog)s {version('mshi-desktop')}"
    parser.add_argument("--version", action="version", version=named)
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        own = commands.add_parser(name, help=summary, description=summary)
        if name in arguments[:1]:  # The others' imports would only make it wait.
            module = import_module(f"mshi_desktop.cli.{name}")
            module.add_flags(own)
            own.set_defaults(command=getattr(module, name))
    given = parser.parse_args(arguments)
    try:
        given.command(given)
    except MshiError as error:
        print(f"mshi: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0
