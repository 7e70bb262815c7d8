"""The checks of the present data, kept up to date in a worker."""

from collections.abc import Callable
from functools import partial

from cluster_gui.analysis.checks import Check, check_data
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.jobs import Post, Worker


class Adviser:
    """It checks files only: a drawing or an example is as it was meant to be."""

    def __init__(self, post: Post, changed: Callable[[], object]) -> None:
        self._worker, self._changed = Worker(post), changed
        self._document = Document()
        self._found: list[Check] = []
        self._dismissed: set[str] = set()

    @property
    def checks(self) -> list[Check]:
        return [check for check in self._found if check.key not in self._dismissed]

    def follow(self, document: Document) -> None:
        before, self._document = self._document, document
        if document.prepares_like(before) and document.chosen_distance == before.chosen_distance:
            return
        if document.lineage is not before.lineage:
            self._dismissed.clear()
            self._take([])
        if document.table.source:
            checking = partial(check_data, document.table, document.preparation, document.chosen_distance)
            self._worker.start(checking, self._take)
        else:
            self._worker.cancel()

    def dismiss(self, check: Check) -> None:
        self._dismissed.add(check.key)
        self._changed()

    def _take(self, found: list[Check]) -> None:
        self._found = found
        self._changed()
