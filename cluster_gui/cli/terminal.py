"""Printing to a terminal."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from cluster_gui.core.progress import Monitor, monitored
from cluster_gui.core.sheet import Sheet
from cluster_gui.core.text import Text, printable, shown_width


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False, default=Text.__str__))


def print_lines(*lines: object) -> None:
    for line in lines:
        print(printable(str(line)))


def print_sheet(sheet: Sheet) -> None:
    rows = [list(map(printable, row)) for row in [sheet.header(), *map(sheet.row, sheet.lines)] if any(row)]
    widths = [max(map(shown_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = (cell + " " * (width - shown_width(cell)) for cell, width in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())


@contextmanager
def progress_bar(title: object) -> Iterator[None]:
    """Shown in a terminal only, and only once the work has taken a moment."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    from tqdm import tqdm

    with (
        tqdm(
            desc=str(title),
            total=1.0,
            delay=0.5,
            leave=False,
            miniters=0,
            bar_format="{l_bar}{bar}| {elapsed}",
        ) as bar,
        monitored(Monitor(lambda fraction: bar.update(fraction - bar.n))),
    ):
        yield
