"""The `cluster-gui` command."""

import io
import os
import sys
from collections.abc import Sequence

from cluster_gui.cli.parser import parse
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text
from cluster_gui.core.windows import is_closed_pipe

USER_ERROR = 2
INTERRUPTED = 130
CLOSED_PIPE = 141
_NO_MEMORY = Text("There is not enough memory for this. Close other programs, or use fewer rows.")


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A pipe on Windows would otherwise fail on Chinese.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _run(sys.argv[1:] if arguments is None else list(arguments))
    except (UserError, MemoryError) as error:
        print(f"cluster-gui: {_NO_MEMORY if isinstance(error, MemoryError) else error}", file=sys.stderr)
        return USER_ERROR
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        # As after `| head`. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE


def _run(arguments: list[str]) -> int:
    try:
        options = parse(arguments)
        return int(options.command(options) or 0)
    finally:
        print(end="", flush=True)  # A closed pipe shows here, where it can be caught, even after --help.
