"""Parse the command line, and turn errors into one sentence and an exit status."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version

from mshi_desktop.cli import batch, compare, segment
from mshi_desktop.errors import MshiError

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="mshi", description="Segment images without the window.")
    named = f"%(prog)s {version('mshi-desktop')}"
    parser.add_argument("--version", action="version", version=named)
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    segment.add_to(commands)
    batch.add_to(commands)
    compare.add_to(commands)
    given = parser.parse_args(arguments)
    try:
        given.command(given)
    except MshiError as error:
        print(f"mshi: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0
