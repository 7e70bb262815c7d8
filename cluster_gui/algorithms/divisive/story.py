"""DIANA's clusters so far, and how the replay shows each split."""

import heapq
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cluster_gui.algorithms.divisive.kernels import Group
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Highlight
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset
from cluster_gui.kernels.merges import empty_merges, linkage_matrix, merge_duplicates, snap
from cluster_gui.methods.captions import name_members
from cluster_gui.methods.steps import Scene, StepTable

_START, _SEED, _MOVE, _SPLIT = range(4)
_SPLITTING = Text("Splits", context="a phase")


class _Split(NamedTuple):
    whole: Group
    movers: Ints
    splinter: Group
    rest: Group

    @property
    def is_of_a_pair(self) -> bool:
        """Two points leave nothing to work out."""
        return len(self.whole.rows) == 2


class Division:
    """The clusters so far. The rest keeps a split cluster's label, and the splinter group takes the next."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.labels, self.merges, self.splits = np.zeros(len(data), np.int64), empty_merges(len(data) - 1), 0
        self.widest: list[tuple[float, int, Group]] = []  # A heap of the clusters that can be split.
        self._pairs = 0  # Within those clusters: a measure of the work that is left.
        self._keep(Group.of(data.geometry.space()))

    @property
    def progress(self) -> float:
        return 1.0 - self._pairs / len(self.data) ** 2

    def split(self) -> _Split:
        _, _, whole = heapq.heappop(self.widest)
        self._pairs -= len(whole.rows) ** 2
        movers, splinter, rest = whole.split()
        self._keep(splinter)
        self._keep(rest)
        self.splits += 1
        self.labels[movers] = self.splits
        these, those, heights = self.merges  # The first split is the last merge.
        these[-self.splits] = movers[0]
        those[-self.splits] = rest.rows[0]
        heights[-self.splits] = whole.diameter
        return _Split(whole, movers, splinter, rest)

    def tree(self) -> Floats:
        _, firsts = np.unique(self.labels, return_index=True)
        merge_duplicates(firsts[self.labels], self.merges)
        np.maximum.accumulate(self.merges.heights, out=self.merges.heights)  # Only rounding lowers them.
        return linkage_matrix(self.merges)

    def _keep(self, group: Group) -> None:
        if group.diameter:
            heapq.heappush(self.widest, (-snap(group.diameter), group.rows[0], group))
            self._pairs += len(group.rows) ** 2

    def start_scene(self) -> Scene:
        table = None
        if len(self.data) <= TABLE_ROWS:
            names = self.data.names()
            distances = self.data.geometry.table()
            table = StepTable(Text("Distance matrix"), names, names, distances)
        caption = Text(
            "Cluster 1 holds every point. Its diameter, the greatest distance in it, is {diameter}.",
            diameter=self.widest[0][2].diameter if self.widest else 0.0,
        )
        return Scene(Text("All points are one cluster"), caption, self.labels, _START, table=table)

    def move_scene(self, split: _Split, moved: int) -> Scene:
        """The move that follows the first `moved` of this split."""
        mover, label = split.movers[moved], self.labels[split.rest.rows[0]]
        name, labels = self.data.name(mover), self.labels.copy()
        labels[split.movers[moved + 1 :]] = label
        table = self._gains(split, moved)
        to_rest, *others = table.values[table.lit[0][0]]
        if moved:
            to_splinter, gain = others
            title = Text("{point} joins the splinter group", point=name)
            caption = Text(
                "On average, {point} is {to_rest} from the rest and {to_splinter} from the splinter group. "
                "The difference, {gain}, is the greatest and above 0, so {point} moves.",
                point=name,
                to_rest=to_rest,
                to_splinter=to_splinter,
                gain=gain,
            )
        else:
            title = Text("{point} starts a splinter group", point=name)
            caption = Text(
                "Cluster {cluster} is the widest, with diameter {diameter}. In it, {point} has the greatest "
                "mean distance to the others, {to_rest}.",
                cluster=label + 1,
                diameter=split.whole.diameter,
                point=name,
                to_rest=to_rest,
            )
        marks = [Highlight(self.data.points[[mover]])]
        scene = Scene(title, caption, labels, _MOVE if moved else _SEED, marks, table)
        return replace(self._splitting(scene), tree_row=None)  # The split is not made yet.

    def split_scene(self, split: _Split) -> Scene:
        whole, movers, splinter, rest = split
        cluster = self.labels[rest.rows[0]] + 1
        caption = Text(
            "No more points move, so cluster {cluster} splits at height {height}. It keeps {rest}, of "
            "diameter {rest_diameter}; cluster {new} is {splinter}, of diameter {splinter_diameter}.",
            cluster=cluster,
            height=whole.diameter,
            rest=self._describe(rest),
            rest_diameter=rest.diameter,
            new=self.splits + 1,
            splinter=self._describe(splinter),
            splinter_diameter=splinter.diameter,
        )
        if split.is_of_a_pair:
            caption = Text(
                "Cluster {cluster} is the widest. "
                "Its two points, {one} and {other}, part at height {height}.",
                cluster=cluster,
                one=self.data.name(whole.rows[0]),
                other=self.data.name(whole.rows[1]),
                height=whole.diameter,
            )
        table = (
            self._gains(split, len(movers)) if len(self.data) <= TABLE_ROWS and len(rest.rows) > 1 else None
        )
        marks = [Highlight(self.data.points[movers])] if len(movers) <= DETAILED_ROWS else []
        title = Text("Split cluster {cluster}", cluster=cluster)
        return self._splitting(Scene(title, caption, self.labels, _SPLIT, marks, table))

    def batch_scene(self, start: int) -> Scene:
        caption = Text(
            "Clusters with diameters from {high} down to {low} are split, which makes {count} clusters.",
            high=self.merges.heights[-start - 1],
            low=self.merges.heights[-self.splits],
            count=self.splits + 1,
        )
        title = Text("Splits {first} to {last}", first=start + 1, last=self.splits)
        return self._splitting(Scene(title, caption, self.labels, _SPLIT))

    def duplicates_scene(self) -> Scene:
        caption = Text("The points that are still together are equal, so they part at height 0.")
        return Scene(Text("Only equal points remain"), caption, self.labels, _SPLIT)

    def _splitting(self, scene: Scene) -> Scene:
        """With its place in the tree. Captions speak of clusters by number, so the legend gives those."""
        count = self.splits + 1 if self.splits < TABLE_ROWS else 0
        legend = {label: Text("Cluster {number}", number=label + 1) for label in range(count)}
        return replace(scene, tree_row=len(self.data) - 1 - self.splits, phase=_SPLITTING, legend=legend)

    def _describe(self, group: Group) -> Text | str:
        if len(group.rows) <= TABLE_ROWS:
            return name_members(self.data, group.rows)
        return Text("{count} points", count=len(group.rows))

    def _gains(self, split: _Split, moved: int) -> StepTable:
        """The mean distances of the points that remain after `moved` moves, with the next mover's lit."""
        staying = np.setdiff1d(split.whole.rows, split.movers[:moved])
        geometry, splinter = self.data.geometry, split.movers[:moved]
        to_rest = geometry.between(staying, staying).sum(axis=1) / (len(staying) - 1)
        names, columns = [Text("Rest")], [to_rest]
        if moved:
            to_splinter = geometry.between(staying, splinter).mean(axis=1)
            names += [Text("Splinter"), Text("Difference")]
            columns += [to_splinter, to_rest - to_splinter]
        return StepTable(
            Text("Mean distances"),
            list(map(self.data.name, staying)),
            names,
            np.column_stack(columns),
            [(int(row), 2 if moved else 0) for row in staying.searchsorted(split.movers[moved : moved + 1])],
        )
