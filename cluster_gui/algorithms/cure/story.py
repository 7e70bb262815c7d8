"""How the replay shows CURE."""

from dataclasses import dataclass

import numpy as np

from cluster_gui.algorithms.cure.kernels import Merging
from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Floats, Ints
from cluster_gui.core.marks import MOST_MARKS, Highlight, Links, Mark, Symbols
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.distances import EUCLIDEAN, distance_table
from cluster_gui.kernels.merges import least_cell
from cluster_gui.methods.captions import listing
from cluster_gui.methods.steps import Scene, StepTable, unread

START, MERGE, DROP, LABEL = range(4)


def representative_marks(positions: Floats, clusters: Ints) -> list[Mark]:
    if len(positions) > MOST_MARKS:
        return []
    return [Symbols(positions, clusters, "diamond", Text("Representative"))]


def label_scene(data: Dataset, labels: Ints, merged: Flags, marks: list[Mark]) -> Scene:
    caption = Text(
        "Points that go to their nearest representative: {names}.",
        names=listing(np.flatnonzero(~merged), data.name),
    )
    return Scene(Text("Place the other points"), caption, labels, LABEL, marks)


@dataclass(frozen=True, eq=False)
class CureStory:
    """A cluster is called by its first row, as in C5, and keeps that row's color."""

    data: Dataset
    rows: Ints  # The sample.
    groups: Ints  # The distinct point of each of `rows`.
    firsts: Ints  # The first row of each distinct point.
    merging: Merging
    shrink: float

    def start(self) -> Scene:
        caption = Text(
            "The sample has {count} of the {total} points. Each starts as a cluster that represents itself.",
            count=len(self.rows),
            total=len(self.data),
        )
        return Scene(Text("Each point is a cluster"), caption, unread(self.data), START, table=self._table())

    def merge(self, positions: Floats, owners: Ints) -> Scene:
        """Given the representatives before the merge."""
        kept, absorbed, distance = self.merging.last
        these, those = positions[owners == kept], positions[owners == absorbed]
        this, that = divmod(int(distance_table(these, those, EUCLIDEAN).argmin()), len(those))
        members = self.rows[self.merging.owners[self.groups] == kept]
        positions, owners = self.merging.representatives()
        a, b = self._name(kept), self._name(absorbed)
        caption = Text(
            "{a} and {b} have the closest representatives, {distance} apart. Now {a} holds {members}, with "
            "mean {mean}. Its scattered points move α = {shrink} of the way to the mean, to {positions}.",
            a=a,
            b=b,
            distance=distance,
            members=listing(members, self.data.name),
            mean=self.data.points[members].mean(axis=0),
            shrink=self.shrink,
            positions=list(positions[owners == kept]),
        )
        link = Links(these[[this]], those[[that]], np.array([NOISE]), np.array([distance]))
        return self._scene(
            Text("Merge {a} and {b}", a=a, b=b), caption, MERGE, link, Highlight(self.data.points[members])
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
        return f"C{self.data.rows[self.firsts[cluster]] + 1}"

    def _scene(self, title: Text, caption: Text, line: int, *marks: Mark) -> Scene:
        """A point on its own has no color yet."""
        owners, labels = self.merging.owners[self.groups], unread(self.data)
        grown = np.bincount(owners[owners != NOISE], minlength=len(self.firsts)) > 1
        labels[self.rows] = np.where(owners == NOISE, NOISE, np.where(grown[owners], owners, UNREAD))
        positions, clusters = self.merging.representatives()
        symbols = representative_marks(positions[grown[clusters]], clusters[grown[clusters]])
        return Scene(title, caption, labels, line, [*symbols, *marks], self._table())

    def _table(self) -> StepTable | None:
        if len(self.data) > TABLE_ROWS:
            return None
        positions, owners = self.merging.representatives()
        clusters, starts = np.unique(owners, return_index=True)
        table = distance_table(positions, positions, EUCLIDEAN)
        table = np.minimum.reduceat(np.minimum.reduceat(table, starts), starts, axis=1)
        table[np.triu_indices(len(table))] = np.nan
        names = [self._name(cluster) for cluster in clusters]
        return StepTable(
            Text("Distances between the closest representatives"), names, names, table, least_cell(table)
        )
