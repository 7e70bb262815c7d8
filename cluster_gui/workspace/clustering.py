"""A result together with the document that made it, and the colors and names of its clusters."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple, Self

import numpy as np

from cluster_gui.analysis.colors import color_of, labels_by_row, match_slots
from cluster_gui.core.arrays import NOISE, UNREAD, AnyArray, Ints, as_floats
from cluster_gui.core.parameters import Parameter
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.methods.driver import run
from cluster_gui.methods.result import Result
from cluster_gui.workspace.document import Document, Members

_TELLING_COLUMNS = 16
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)


class Setting(NamedTuple):
    parameter: Parameter
    value: object
    estimated: bool


@dataclass(frozen=True, eq=False)
class Clustering:
    document: Document
    result: Result
    slots: Ints  # Each cluster's place in the palette.
    row_labels: Ints  # For each table row: its cluster, NOISE, or UNREAD if it was left out.

    @classmethod
    def of(cls, document: Document, result: Result, slots: Ints) -> Self:
        return cls(document, result, slots, labels_by_row(result, len(document.table), UNREAD))

    def renamed(self, document: Document) -> Self:
        """The same result, for a document that clusters alike."""
        return self if document is self.document else replace(self, document=document)

    def serves(self, document: Document) -> bool:
        """Whether the document clusters alike, and any names that it adds would land on their own rows."""

        def lands(slot: int, members: Members) -> bool:
            if members.table is not document.table:
                return False
            return all(each >= 0 and self.slots[each] == slot for each in self.row_labels[members.rows[:1]])

        return self.document.clusters_like(document) and all(
            self.document.named_rows.get(slot) is members or lands(slot, members)
            for slot, members in document.named_rows.items()
        )

    def naming(self, names: Mapping[int, str]) -> Document:
        """The document with these clusters named. An empty name restores the number."""
        document = self.document
        texts, members = dict(document.names), dict(document.named_rows)
        for cluster, name in names.items():
            slot = int(self.slots[cluster])
            texts.pop(slot, None)
            members.pop(slot, None)
            if name:
                texts[slot] = name
                members[slot] = Members(document.table, np.flatnonzero(self.row_labels == cluster))
        return replace(document, names=texts, named_rows=members)

    def name(self, cluster: int) -> str:
        if cluster < 0:
            return tr("Noise") if cluster == NOISE else tr("Left out")
        return self.document.names.get(int(self.slots[cluster])) or tr("Cluster {number}", number=cluster + 1)

    def color(self, cluster: int) -> int:
        return color_of(int(self.slots[cluster]) if cluster >= 0 else NOISE)

    @property
    def left_out_note(self) -> Text | None:
        if count := len(self.row_labels) - len(self.result.rows):
            return Text("{count} {count:row is|rows are} left out for missing values.", count=count)
        return None

    def settings(self) -> Iterator[Setting]:
        """Those that had an effect on the result."""
        result = self.result
        for name, parameter in result.algorithm.parameters().items():
            if (value := result.parameters[name]) is not None and result.settled.applies(name):
                yield Setting(parameter, value, name in result.outcome.estimates)


def cluster_document(document: Document, earlier: Clustering | None = None) -> Clustering:
    """Run the document's algorithm. Colors, and work that need not be repeated, come from `earlier`."""
    reusable = earlier.result if earlier and earlier.document.prepares_like(document) else None
    data = reusable.data if reusable else document.dataset()
    return colored(document, run(document.algorithm, data, previous=reusable), earlier)


def colored(document: Document, result: Result, earlier: Clustering | None = None) -> Clustering:
    """Wrap a result. Each cluster gets the name that its points were given, or their color in `earlier`."""
    table, former = document.table, np.full(len(document.table), UNREAD)
    if earlier and earlier.document.lineage is document.lineage:
        labels = np.append(earlier.row_labels, UNREAD)[_former_rows(earlier.document.table, table)]
        former = np.append(earlier.slots, [UNREAD, NOISE])[labels]
    elif not document.named_rows:
        return Clustering.of(document, result, np.arange(result.cluster_count))
    for slot, rows in rows_by_name(document).items():
        if len(rows):  # Points that have all moved keep their slot.
            former[former == slot] = UNREAD
            former[rows] = slot
    return Clustering.of(document, result, match_slots(result, former[result.rows], list(document.names)))


def rows_by_name(document: Document) -> dict[int, Ints]:
    """For each named slot, where the rows that were given the name are in the present table."""
    rows_in, found = cache(partial(_former_rows, after=document.table)), {}
    for slot, members in document.named_rows.items():
        checkpoint()
        was_member = np.zeros(len(members.table) + 1, np.bool_)
        was_member[members.rows] = True
        found[slot] = np.flatnonzero(was_member[rows_in(members.table)])
    return found


def _former_rows(before: Table, after: Table) -> Ints:
    """Each row's number before an edit, or -1. Erasing renumbers rows, so they are found by their values."""
    places = np.arange(len(after))
    if before is after:
        return places
    numeric = {column.name for column in before.columns if column.numbers is not None}
    shared = [each.name for each in (*after.having(Role.FEATURE), *after.columns) if each.name in numeric]
    old, new = (
        _fingerprints(table, list(dict.fromkeys(shared))[:_TELLING_COLUMNS]) for table in (before, after)
    )
    if np.array_equal(old, new[: len(old)]):
        return np.where(places < len(old), places, -1)
    order = np.argsort(old, kind="stable")
    found = order[np.minimum(np.searchsorted(old[order], new), len(old) - 1)]
    known = old[found] == new
    only_moved = len(old) == len(new) and np.array_equal(known, old == new)
    return places if only_moved else np.where(known, found, -1)


def _fingerprints(table: Table, names: list[str]) -> AnyArray:
    """A number for each row, which rows share only if these columns agree."""
    prints = np.zeros(len(table), np.uint64)
    for name in names:
        checkpoint()
        prints = (prints ^ as_floats(table.find(name).values).view(np.uint64)) * _SCRAMBLER
        prints ^= prints >> np.uint64(32)
    return prints
