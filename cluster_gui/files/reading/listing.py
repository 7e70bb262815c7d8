"""Lines and columns as a note names them."""

from collections.abc import Sequence

from cluster_gui.core.text import Text
from cluster_gui.files.reading.cells import Row, to_text

_QUOTED_CHARACTERS = 40


def few(items: Sequence[object], most: int = 10) -> list[object]:
    """The first items, and a count of the others."""
    if len(items) <= most:
        return list(items)
    return [*items[:most], Text("{count} more", count=len(items) - most)]


def quoted(row: Row) -> str:
    """The start of a row, in quotation marks."""
    text = " ".join(" ".join(map(to_text, row)).split())
    return f"“{text[:_QUOTED_CHARACTERS]}…”" if len(text) > _QUOTED_CHARACTERS else f"“{text}”"


def skipped(lines: Sequence[str]) -> list[Text]:
    """The note on quoted lines that are no rows, if there are any."""
    return [Text("Lines of text among the data were skipped: {lines}.", lines=few(lines))] if lines else []
