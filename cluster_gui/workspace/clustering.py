"""A named result together with the document that made it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cluster_gui.algorithms import require_suitable
from cluster_gui.analysis.naming import Name, NamedResult, labels_by_row, match_slots
from cluster_gui.core.arrays import NOISE, UNREAD, Ints
from cluster_gui.data.settings import RowSet, Subset
from cluster_gui.methods.driver import run
from cluster_gui.methods.result import Result
from cluster_gui.workspace.document import Document

_MOST_BESIDE = 200  # The labels of more clusters are not kept beside a sub-clustering.


@dataclass(frozen=True, eq=False)
class Clustering(NamedResult):
    document: Document

    @classmethod
    def of(cls, document: Document, result: Result, slots: Ints) -> Self:
        """For workers: it derives the marks and charts, which the window then reads on its own thread."""
        _ = result.marks, result.charts, result.tree, result.memberships
        return cls(result, slots, _texts(document), labels_by_row(result), document)

    def renamed(self, document: Document) -> Self:
        """The same result, for a document that clusters alike."""
        return self if document is self.document else replace(self, names=_texts(document), document=document)

    def serves(self, document: Document) -> bool:
        """Whether the document clusters alike, and any names that it adds were given to these clusters."""

        def fits(slot: int, name: Name) -> bool:
            ends = self.row_labels[document.table.rows_of(np.append(name.ids[:1], name.ids[-1:]))]
            return len(ends) == 2 and all(
                cluster >= 0 and (self.slots[cluster], self.result.sizes[cluster]) == (slot, len(name.ids))
                for cluster in ends
            )

        return self.document.clusters_like(document) and all(
            self.document.names.get(slot) is name or fits(slot, name) for slot, name in document.names.items()
        )

    def naming(self, texts: Mapping[int, str]) -> Document:
        """The document with these clusters named. An empty name restores the number."""
        table, names = self.document.table, dict(self.document.names)
        for cluster, text in texts.items():
            slot = int(self.slots[cluster])
            names.pop(slot, None)
            if text:
                names[slot] = Name(
                    text, table.ids_of(np.flatnonzero(self.row_labels == cluster)), table.next_id
                )
        return replace(self.document, names=names)

    def cluster_of(self, rows: Ints) -> int | None:
        """The cluster, or NOISE, that has just these rows."""
        cluster = int(self.row_labels[rows[0]])
        is_whole = np.array_equal(rows, np.flatnonzero(self.row_labels == cluster))
        return cluster if is_whole and cluster != UNREAD else None

    def only_cluster(self, cluster: int) -> Document:
        """The document that clusters this cluster, or the noise, on its own. `Preparation.up` leads back."""

        def subset(each: int) -> Subset:
            return Subset(
                self.name(each),
                RowSet.of(self.document.table.ids_of(np.flatnonzero(self.row_labels == each))),
            )

        others = [each for each in range(NOISE, self.result.cluster_count) if each != cluster]
        beside = filter(lambda other: other.rows, map(subset, others if len(others) <= _MOST_BESIDE else []))
        return self.document.within(replace(subset(cluster), beside=tuple(beside)))


def cluster_document(document: Document, earlier: Clustering | None = None) -> Clustering:
    """Run the document's algorithm. Colors, and work that need not be repeated, come from `earlier`."""
    reusable = earlier.result if earlier and earlier.document.prepares_like(document) else None
    data = reusable.data if reusable else document.dataset()
    require_suitable(document.algorithm, data.usual_distance)
    return colored(document, run(document.algorithm, data, previous=reusable), earlier)


def colored(document: Document, result: Result, earlier: Clustering | None = None) -> Clustering:
    """A result whose clusters have the names that their rows were given, or their colors in `earlier`."""
    related = earlier if earlier and earlier.document.lineage is document.lineage else None
    return Clustering.of(document, result, match_slots(result, document.names, related))


def _texts(document: Document) -> dict[int, str]:
    return {slot: name.text for slot, name in document.names.items()}
