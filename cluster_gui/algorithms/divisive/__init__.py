"""Divisive hierarchical clustering (DIANA)."""

import heapq
import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.algorithms.divisive.kernels import Group
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Highlight
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset
from cluster_gui.data.normed import measure
from cluster_gui.kernels.all_pairs import pair_cost
from cluster_gui.kernels.distances import Norm, distance_table
from cluster_gui.kernels.merges import empty_merges, linkage_matrix, merge_duplicates, snap
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import name_members
from cluster_gui.methods.common_parameters import METRIC, POWER
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.steps import Scene, Step, Steps, StepTable
from cluster_gui.methods.tree_method import SINGLE_STEPS, Hierarchy, uncut

_START, _SEED, _MOVE, _SPLIT = range(4)


@dataclass(frozen=True, kw_only=True)
class Divisive(Hierarchy):
    about = About(
        Text("Divisive (DIANA)"),
        Family.HIERARCHY,
        Text(
            "Starts from one cluster and splits the widest again and again. "
            "Cut the resulting tree where you like."
        ),
        "Kaufman and Rousseeuw (1990). Finding Groups in Data, chapter 6: Divisive analysis. Wiley.",
        (
            Text("Put all points in one cluster"),
            Text("In the widest cluster, the point farthest from the others starts a splinter group"),
            Text(
                "While some point is closer to the splinter group than to the rest, move the one that gains "
                "most"
            ),
            Text("Split the cluster, and repeat until every point is alone"),
            Text("Cut the tree at k clusters or at a height"),
        ),
    )

    metric: str = METRIC.default("euclidean")
    p: float = POWER.default(2.0)

    def steps(self, data: Dataset) -> Steps:
        space, points = measure(data, self.metric, self.p)
        division = _Division(data, points, space.norm)
        yield Step(0.0, division.start_scene)
        shown = SINGLE_STEPS if len(data) > DETAILED_ROWS else len(data)
        while division.splits < shown and division.widest:
            split = division.split()
            if len(data) <= TABLE_ROWS:
                for moved in range(len(split.movers)):
                    yield Step(division.progress, partial(division.move_scene, split, moved))
            yield Step(division.progress, partial(division.split_scene, split))
        for start, stop in data.spans(len(data) - 1 - shown):
            while division.splits < shown + stop and division.widest:
                division.split()
            if division.splits > shown + start:
                yield Step(division.progress, partial(division.batch_scene, shown + start))
        if division.splits < len(data) - 1:
            yield Step(1.0, division.duplicates_scene)
        return uncut(division.tree(), space.norm)

    def cost(self, rows: int, columns: int) -> Cost:
        pair = pair_cost(columns, Norm(self.p if self.metric == "minkowski" else 2.0)) * 2e-10 + 2e-9
        return Cost(seconds=rows * 5e-5 + rows**2 * pair, memory=rows * (columns * 48 + 600))

    def _estimate_k(self, data: Dataset, tree: Floats) -> int:
        return estimate_k(measure(data, self.metric, self.p)[1])


class _Split(NamedTuple):
    whole: Group
    movers: Ints
    splinter: Group
    rest: Group


class _Division:
    """The clusters so far. The rest keeps a split cluster's label, and the splinter group takes the next."""

    def __init__(self, data: Dataset, points: Floats, norm: Norm) -> None:
        self.data, self.points, self.norm = data, points, norm
        self.labels, self.merges, self.splits = np.zeros(len(data), np.int64), empty_merges(len(data) - 1), 0
        self.widest: list[tuple[float, int, Group]] = []  # A heap of the clusters that can be split.
        self._pairs = 0  # Within those clusters: a measure of the work that is left.
        self._keep(Group.of(points, norm))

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
            distances = distance_table(self.points, self.points, self.norm)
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
        to_rest, to_splinter, gain = table.values[table.lit[0][0]]
        if moved:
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
        return Scene(title, caption, labels, _MOVE if moved else _SEED, marks, table, self._tree_row)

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
        table = (
            self._gains(split, len(movers)) if len(self.data) <= TABLE_ROWS and len(rest.rows) > 1 else None
        )
        marks = [Highlight(self.data.points[movers])] if len(movers) <= DETAILED_ROWS else []
        title = Text("Split cluster {cluster}", cluster=cluster)
        return Scene(title, caption, self.labels, _SPLIT, marks, table, self._tree_row)

    def batch_scene(self, start: int) -> Scene:
        caption = Text(
            "Clusters with diameters from {high} down to {low} are split, which makes {count} clusters.",
            high=self.merges.heights[-start - 1],
            low=self.merges.heights[-self.splits],
            count=self.splits + 1,
        )
        title = Text("Splits {first} to {last}", first=start + 1, last=self.splits)
        return Scene(title, caption, self.labels, _SPLIT, tree_row=self._tree_row)

    def duplicates_scene(self) -> Scene:
        caption = Text("The points that are still together are equal, so they part at height 0.")
        return Scene(Text("Only equal points remain"), caption, self.labels, _SPLIT)

    @property
    def _tree_row(self) -> int:
        return len(self.data) - 1 - self.splits

    def _describe(self, group: Group) -> Text | str:
        if len(group.rows) <= TABLE_ROWS:
            return name_members(self.data, group.rows)
        return Text("{count} points", count=len(group.rows))

    def _gains(self, split: _Split, moved: int) -> StepTable:
        """The mean distances of the points that remain after `moved` moves, with the next mover's lit."""
        staying = np.setdiff1d(split.whole.rows, split.movers[:moved])
        points, splinter = self.points[staying], self.points[split.movers[:moved]]
        to_rest = distance_table(points, points, self.norm).sum(axis=1) / (len(staying) - 1)
        to_splinter = distance_table(points, splinter, self.norm).sum(axis=1) / (moved or math.nan)
        return StepTable(
            Text("Mean distances"),
            list(map(self.data.name, staying)),
            [Text("Rest"), Text("Splinter"), Text("Difference")],
            np.column_stack([to_rest, to_splinter, to_rest - to_splinter]),
            [(int(row), 2 if moved else 0) for row in staying.searchsorted(split.movers[moved : moved + 1])],
        )
