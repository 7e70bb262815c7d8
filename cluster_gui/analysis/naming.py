"""A result with the colors and names of its clusters, and how those follow clusters from run to run."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cluster_gui.analysis.colors import PALETTE_SIZE, color_of, fill_slots
from cluster_gui.core.arrays import NOISE, UNREAD, Ints, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import ABSENT
from cluster_gui.core.text import tr
from cluster_gui.methods.result import Result

_MATCHED_ROWS = 50_000  # A sample of this many decides the colors.
_MOSTLY_THE_SAME = 0.5  # The Jaccard index above which a cluster is the one that was named.


@dataclass(frozen=True, eq=False)
class Name:
    """What the user called a cluster, and the rows that it then had."""

    text: str
    ids: Ints
    next_id: int  # Rows added since then count neither for nor against a cluster.


@dataclass(frozen=True, eq=False)
class NamedResult:
    result: Result
    slots: Ints  # Each cluster's place in the palette.
    names: Mapping[int, str]  # By slot.
    row_labels: Ints  # For each table row: its cluster, NOISE, or UNREAD if it was left out.

    def name(self, cluster: int) -> str:
        if cluster < 0:
            return tr("Noise") if cluster == NOISE else tr("Left out")
        return self.names.get(int(self.slots[cluster])) or tr("Cluster {number}", number=cluster + 1)

    @property
    def is_renamed(self) -> bool:
        """Whether some cluster has a name that does not give its number."""
        return bool(self.names) and bool(np.isin(list(self.names), self.slots).any())

    def color(self, cluster: int) -> int:
        return color_of(int(self.slots[cluster]) if cluster >= 0 else NOISE)


def labels_by_row(result: Result) -> Ints:
    labels = np.full(len(result.data.table), UNREAD)
    labels[result.rows] = result.labels
    return labels


def match_slots(result: Result, names: Mapping[int, Name], earlier: NamedResult | None) -> Ints:
    """A distinct slot for each cluster: that of its name, else the color that most of its points had.

    The slot of a name whose cluster is not there stays free, until that cluster returns.
    """
    slots = np.full(result.cluster_count, -1)
    for slot, name in names.items():  # The latest naming comes last, and wins.
        checkpoint()
        if (cluster := _bearer(result, name)) is not None:
            slots[cluster] = slot
    taken = set(names)
    for cluster, slot in _overlaps(result, earlier) if earlier else ():
        if slot not in taken and slots[cluster] < 0:
            slots[cluster] = slot
            taken.add(slot)
    return fill_slots(slots, list(names))


def _bearer(result: Result, name: Name) -> int | None:
    """The cluster that is mostly the same rows as the name's, of the rows that both have seen."""
    table, count = result.data.table, result.cluster_count
    named = np.zeros(len(table), np.bool_)
    named[table.rows_of(name.ids)] = True
    given = result.labels[named[result.rows]]
    shared = np.bincount(given - NOISE, minlength=count + 1)[1:]
    if not shared.any():
        return None
    cluster = int(shared.argmax())
    size = np.count_nonzero(table.ids_of(result.rows[result.labels == cluster]) < name.next_id)
    return cluster if shared[cluster] > _MOSTLY_THE_SAME * (size + len(given) - shared[cluster]) else None


def _overlaps(result: Result, earlier: NamedResult) -> list[tuple[int, int]]:
    """Each cluster with each earlier slot, those that share most rows first."""
    sample = sample_rows(len(result.labels), _MATCHED_ROWS)
    rows = earlier.result.data.table.locate(result.data.table.ids_of(result.rows[sample]))
    now, before = result.labels[sample][rows != ABSENT], earlier.row_labels[rows[rows != ABSENT]]
    both = (now >= 0) & (before >= 0)
    now, slots = now[both], earlier.slots[before[both]]
    pairs, counts = np.unique((now * PALETTE_SIZE + slots)[slots < PALETTE_SIZE], return_counts=True)
    return [divmod(pair, PALETTE_SIZE) for pair in pairs[np.argsort(-counts, kind="stable")].tolist()]
