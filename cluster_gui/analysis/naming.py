"""A result with the colors and names of its clusters, and how those follow clusters from run to run."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cluster_gui.analysis.colors import FIRST_COLORS, PALETTE_SIZE, color_of, fill_slots, fill_slots_apart
from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Ints, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import ABSENT
from cluster_gui.core.text import tr
from cluster_gui.kernels.distances import EUCLIDEAN, distance_table
from cluster_gui.methods.result import Result

_MATCHED_ROWS = 50_000  # A sample of this many decides the colors.
_MOST_SET_APART = 120  # Among more clusters, like colors are everywhere.
_OUTLINING_ROWS, _OUTLINING_COLUMNS = 360, 50  # Enough of the data to tell which clusters lie side by side.
_NEIGHBORS = 4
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
    if len(FIRST_COLORS) < len(slots) <= _MOST_SET_APART and (slots < 0).any():
        return fill_slots_apart(slots, _touching(result), list(names))
    return fill_slots(slots, list(names))


def _touching(result: Result) -> Flags:
    """For each two clusters, whether one is among the few nearest to the other."""
    count, sample = result.cluster_count, sample_rows(len(result.labels), _MATCHED_ROWS)
    labels, each = result.labels[sample], _OUTLINING_ROWS // count
    members = [sample[labels == cluster] for cluster in range(count)]
    found = np.flatnonzero([*map(len, members)])
    gaps = np.full((count, count), np.inf)
    if len(found):
        rows = np.concatenate(
            [
                members[cluster][np.linspace(0, len(members[cluster]) - 1, each, dtype=int)]
                for cluster in found
            ]
        )
        columns = sample_rows(result.data.points.shape[1], _OUTLINING_COLUMNS)
        points = np.nan_to_num(result.data.points[np.ix_(rows, columns)])
        between = distance_table(points, points, EUCLIDEAN).reshape(len(found), each, len(found), each)
        gaps[np.ix_(found, found)] = between.min(axis=(1, 3))
    is_near = np.isfinite(gaps) & (gaps <= np.sort(gaps, axis=1)[:, [_NEIGHBORS]])
    return np.asarray(is_near | is_near.T)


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
