"""Undo and redo as a list of documents, which share the columns that an edit left alone."""

from cluster_gui.workspace.document import Document

BYTE_BUDGET = 2**30
MOST_STEPS = 500


class History:
    def __init__(self, document: Document, byte_budget: int = BYTE_BUDGET) -> None:
        self._documents = [document]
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
        self._documents[self._place if continued else self._place + 1 :] = [document]
        self.gesture = gesture
        # The last step can always be undone, however large the table.
        while len(self._documents) > MOST_STEPS or (
            len(self._documents) > 2 and self._bytes() > self._byte_budget
        ):
            del self._documents[0]
        self._place = len(self._documents) - 1

    def undo(self) -> None:
        self._place = max(self._place - 1, 0)
        self.gesture = None

    def redo(self) -> None:
        self._place = min(self._place + 1, len(self._documents) - 1)
        self.gesture = None

    def _bytes(self) -> int:
        """What the history holds beyond the newest table."""

        def arrays(documents: list[Document]) -> dict[int, int]:
            columns = (
                column for table in {document.table for document in documents} for column in table.columns
            )
            held = (array for column in columns for array in (column.numbers, column.texts))
            return {id(array): array.nbytes for array in held if array is not None}

        return sum(arrays(self._documents).values()) - sum(arrays(self._documents[-1:]).values())
