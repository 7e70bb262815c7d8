"""Undo and redo as a list of documents, which share the columns that an edit left alone."""

from cluster_gui.core.table import Column, Table
from cluster_gui.workspace.document import Document

BYTE_BUDGET = 2**30
MOST_STEPS = 500


class History:
    def __init__(self, document: Document, byte_budget: int = BYTE_BUDGET) -> None:
        self._documents = [document]
        self._held: list[int] = []  # By each document but the last, in bytes, beyond the one after it.
        self._place = 0
        self.gesture: object = None  # The one that made the current document.
        self._byte_budget = byte_budget

    @property
    def current(self) -> Document:
        return self._documents[self._place]

    @property
    def can_undo(self) -> bool:
        return self._place > 0

    @property
    def can_redo(self) -> bool:
        return self._place < len(self._documents) - 1

    def push(self, document: Document, gesture: object = None) -> None:
        """Successive changes with the same `gesture`, such as one drag, are a single step."""
        continued = gesture is not None and gesture is self.gesture
        kept = self._place if continued else self._place + 1
        self._documents[kept:] = [document]
        if kept:
            self._held[kept - 1 :] = [_bytes_beyond(self._documents[kept - 1].table, document.table)]
        self.gesture = gesture
        # The last step can always be undone, however large the table.
        while len(self._documents) > MOST_STEPS or (
            len(self._documents) > 2 and sum(self._held) > self._byte_budget
        ):
            del self._documents[0], self._held[0]
        self._place = len(self._documents) - 1

    def amend(self, document: Document) -> None:
        """Put a document in the current one's place, as part of the same step."""
        self._documents[self._place] = document

    def undo(self) -> None:
        self._place = max(self._place - 1, 0)
        self.gesture = None

    def redo(self) -> None:
        self._place = min(self._place + 1, len(self._documents) - 1)
        self.gesture = None


def _bytes_beyond(table: Table, other: Table) -> int:
    def arrays(columns: set[Column]) -> dict[int, int]:
        held = (array for column in columns for array in (column.numbers, column.texts))
        return {id(array): array.nbytes for array in held if array is not None}

    own, others = set(table.columns), set(other.columns)
    shared = arrays(others - own) if own else {}
    return sum(size for key, size in arrays(own - others).items() if key not in shared)
