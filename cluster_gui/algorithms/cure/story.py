"""How the replay shows CURE."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cluster_gui.algorithms.cure.kernels import Merging
from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Floats, Ints
from cluster_gui.core.marks import MOST_MARKS, Highlight, Links, Mark, Symbols
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.distances import EUCLIDEAN, distance_table
from cluster_gui.methods.captions import ASSIGN_PHASE, MERGE_PHASE, cluster_name, join, listing, name_members
from cluster_gui.methods.steps import Scene, StepTable, unread

START, MERGE, DROP, LABEL = range(4)


def representative_marks(positions: Floats, clusters: Ints) -> list[Mark]:
    if len(positions) > MOST_MARKS:
        return []
    return [Symbols(positions, clusters, "diamond", Text("Representative"))]


def label_scene(data: Dataset, labels: Ints, merged: Flags, marks: list[Mark]) -> Scene:
    caption = (
        Text("Every point took part in the merges, so none is left to place.")
        if merged.all()
        else Text(
            "Points that go to their nearest representative: {names}.",
            names=listing(np.flatnonzero(~merged), data.name),
        )
    )
    return Scene(Text("Place the other points"), caption, labels, LABEL, marks, phase=ASSIGN_PHASE)


@dataclass(frozen=True, eq=False)
class CureStory:
    """A point on its own goes by its name. A group takes the lowest free number, as in S2, and keeps it."""

    data: Dataset
    rows: Ints  # The sample.
    groups: Ints  # The distinct point of each of `rows`.
    firsts: Ints  # The first row of each distinct point.
    merging: Merging
    shrink: float
    _numbers: dict[int, int] = field(default_factory=dict)  # Each group's, as of the last scene.

    def start(self) -> Scene:
        sentences = [Text("Each point starts as a cluster that represents itself.")]
        if len(self.rows) < len(self.data):
            sample = Text(
                "The sample has {count} of the {total} points.", count=len(self.rows), total=len(self.data)
            )
            sentences.insert(0, sample)
        return Scene(
            Text("Each point is a cluster"),
            join(sentences),
            unread(self.data),
            START,
            table=self._table(*self.merging.representatives()),
        )

    def merge(self, positions: Floats, owners: Ints) -> Scene:
        """Given the representatives before the merge."""
        kept, absorbed, distance = self.merging.last
        these, those = positions[owners == kept], positions[owners == absorbed]
        this, that = divmod(int(distance_table(these, those, EUCLIDEAN).argmin()), len(those))
        members = self.rows[self.merging.owners[self.groups] == kept]
        a, b = self._name(kept), self._name(absorbed)
        table = self._table(positions, owners, (kept, absorbed))
        if absorbed in self._numbers:
            self._numbers.setdefault(kept, self._numbers[absorbed])
        self._number_groups()
        positions, owners = self.merging.representatives()
        caption = Text(
            "{a} and {b} have the closest representatives, {distance} apart, and merge into {union} = "
            "{members}, with mean {mean}. Its scattered points move α = {shrink} of the way to the mean, to "
            "{positions}.",
            a=a,
            b=b,
            distance=distance,
            union=self._name(kept),
            members=name_members(self.data, members),
            mean=self.data.points[members].mean(axis=0),
            shrink=self.shrink,
            positions=list(positions[owners == kept]),
        )
        link = Links(these[[this]], those[[that]], np.array([NOISE]), np.array([distance]))
        title = Text("Merge {a} and {b}", a=a, b=b)
        return replace(
            self._scene(title, caption, MERGE, link, Highlight(self.data.points[members])), table=table
        )

    def batch(self) -> Scene:
        caption = Text(
            "The last two clusters to merge were {distance} apart.", distance=self.merging.last.distance
        )
        return self._scene(Text("Clusters left: {count}", count=self.merging.count), caption, MERGE)

    def drop(self, members: Ints, size: int) -> Scene:
        caption = Text(
            "Groups that still have at most {size} {size:point|points} are set aside as outliers: {names}.",
            size=size,
            names=listing(members, self.data.name),
        )
        return self._scene(Text("Drop the outliers"), caption, DROP)

    def _name(self, cluster: int) -> str:
        if cluster in self._numbers:
            return cluster_name(self.data, self._numbers[cluster])
        return self.data.name(int(self.firsts[cluster]))

    def _number_groups(self) -> None:
        owners = self.merging.owners[self.groups]
        grown = np.flatnonzero(np.bincount(owners[owners != NOISE]) > 1).tolist()
        for gone in self._numbers.keys() - set(grown):
            del self._numbers[gone]
        free = sorted(set(range(len(grown))) - set(self._numbers.values()))
        self._numbers.update(zip([each for each in grown if each not in self._numbers], free, strict=False))

    def _scene(self, title: Text, caption: Text, line: int, *marks: Mark) -> Scene:
        """A point on its own has no color yet."""
        self._number_groups()
        numbers = np.append(np.full(len(self.firsts), UNREAD), NOISE)
        numbers[list(self._numbers)] = list(self._numbers.values())
        labels = unread(self.data)
        labels[self.rows] = numbers[self.merging.owners[self.groups]]
        positions, owners = self.merging.representatives()
        is_grown = numbers[owners] >= 0
        symbols = representative_marks(positions[is_grown], numbers[owners[is_grown]])
        return Scene(title, caption, labels, line, [*symbols, *marks], phase=MERGE_PHASE)

    def _table(self, positions: Floats, owners: Ints, pair: Sequence[int] = ()) -> StepTable | None:
        """For these representatives, with the entry of a pair of clusters lit."""
        if len(self.data) > TABLE_ROWS:
            return None
        clusters, starts = np.unique(owners, return_index=True)
        table = distance_table(positions, positions, EUCLIDEAN)
        table = np.minimum.reduceat(np.minimum.reduceat(table, starts), starts, axis=1)
        table[np.triu_indices(len(table))] = np.nan
        places = np.flatnonzero(np.isin(clusters, pair)).tolist()
        names = [self._name(cluster) for cluster in clusters]
        return StepTable(
            Text("Distances between the closest representatives"),
            names,
            names,
            table,
            [(places[1], places[0])] if places else [],
        )
