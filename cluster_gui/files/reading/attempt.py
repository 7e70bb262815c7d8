"""The state of one reading of a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cluster_gui.core.arrays import AnyArray
from cluster_gui.core.table import ReadOptions, Role
from cluster_gui.core.text import Text, tr
from cluster_gui.files.reading.problems import AmbiguousTable

PREVIEW_ROWS = 200


@dataclass
class Attempt:
    """What was asked and what has been found so far, which is worth showing even if the reading fails."""

    asked: ReadOptions
    preview: bool = False  # Only the head of the file is wanted.
    name_heading: str = "name"  # For rows' names that have none. A file's is the same in any language.
    share: float = 1.0  # How much of the file has been read.
    used: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    lines: list[str] = field(default_factory=list)  # The first lines, as they are in the file.
    notes: list[Text] = field(default_factory=list)
    roles: dict[int, Role] = field(default_factory=dict)  # Those that the file declares, by column.
    pixels: AnyArray | None = None  # In place of columns, an array that turned out to be a picture.

    def use(self, **choices: Any) -> None:
        self.used = replace(self.used, **choices)

    def candidates(self, sheets: Sequence[str]) -> Sequence[str]:
        """The sheets or variables to try: all, or the one asked for by name, else by number from 1."""
        self.sheets = tuple(sheets)
        if self.asked.sheet is None:
            return sheets
        key = str(self.asked.sheet)
        if key in sheets:
            return [key]
        if key.isdecimal() and 1 <= int(key) <= len(sheets):
            return [sheets[int(key) - 1]]
        raise AmbiguousTable(
            tr("There is no sheet or variable “{name}”. The file has: {names}.", name=key, names=list(sheets))
        )
