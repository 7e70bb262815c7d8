"""Divisive hierarchical clustering (DIANA)."""

from dataclasses import dataclass
from functools import partial

from cluster_gui.algorithms.divisive.story import Division
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset
from cluster_gui.data.geometry import Need
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import FormulaLine
from cluster_gui.methods.common_parameters import METRIC, POWER, WINDOW
from cluster_gui.methods.model import TreeModel
from cluster_gui.methods.steps import Step, Steps
from cluster_gui.methods.tree_method import SINGLE_STEPS, Hierarchy, uncut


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
            Text("In the widest cluster A, the point farthest from the others starts a splinter group B"),
            FormulaLine(
                Text("While some point is closer to B than to A, move the one that gains most"),
                "d_{avg}(x, A) − d_{avg}(x, B) > 0",
            ),
            Text("Split the cluster, and repeat until every point is alone"),
            Text("Cut the tree at k clusters or at a height"),
        ),
        needs=Need.DISSIMILARITIES,
    )

    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)

    def steps(self, data: Dataset) -> Steps[TreeModel]:
        division = Division(data)
        yield Step(0.0, division.start_scene)
        shown = SINGLE_STEPS if len(data) > DETAILED_ROWS else len(data)
        while division.splits < shown and division.widest:
            split = division.split()
            if len(data) <= TABLE_ROWS and not split.is_of_a_pair:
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
        return uncut(division.tree())

    def cost(self, rows: int, columns: int) -> Cost:
        pair = self.distance().pair_cost(columns) * 2e-10 + 2e-9
        return Cost(
            seconds=rows * 5e-5 + rows**2 * pair,
            memory=rows * (self.distance().coordinates(columns) * 48 + 600)
            + self.distance().table_bytes(rows),
        )
