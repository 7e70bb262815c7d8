"""BIRCH: one pass into a tree of clustering features, then Ward's linkage on its leaves."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.birch.kernels import FeatureTree
from cluster_gui.algorithms.birch.story import ENTRY, insertion_scene
from cluster_gui.core.arrays import Floats, sample_rows
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.normed import Normed
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import FormulaLine
from cluster_gui.methods.equivalent import TIES, Equivalent, fitted
from cluster_gui.methods.estimate_scale import k_distances
from cluster_gui.methods.steps import Step, Steps
from cluster_gui.methods.unit_method import UnitMethod, UnitModel, uncut_units

_SAMPLE = 2000
_USUAL_ENTRIES = 60
_RADIUS_PER_DISTANCE = 0.6  # In many columns, a whole group's radius is 0.7 of the distances within it.

_THRESHOLD = Number(
    Text("Threshold T"),
    Text("The greatest radius of a leaf entry: the root of its points' mean squared distance to their mean."),
    above_minimum=True,
    data_units=True,
)
_BRANCHING = Integer(Text("Branching B"), Text("The most entries in a node."), minimum=2, maximum=1000)


@dataclass(frozen=True, kw_only=True)
class Birch(UnitMethod[UnitModel]):
    about = About(
        Text("BIRCH"),
        Family.HIERARCHY,
        Text(
            "Sums the rows up in a tree of small groups, in one pass, and then clusters those. For many rows."
        ),
        "T. Zhang, R. Ramakrishnan and M. Livny (1996). BIRCH: an efficient data clustering method for very "
        "large databases. SIGMOD 1996, 103-114.",
        (
            FormulaLine(
                Text("Go down to the nearest leaf entry, and join it if its radius stays within T"),
                "R^2 = SS / N − |LS / N|^2",
            ),
            FormulaLine(Text("Otherwise start a new entry"), "(N, LS, SS) = (1, x, |x|^2)"),
            Text("Split a node that has more than B entries"),
            Text("Group the leaf entries into k clusters by Ward's linkage"),
        ),
    )
    unit_name = ENTRY
    more_units = Text("If the rows allow more, lower the threshold.")

    threshold: float | None = _THRESHOLD.default(None)
    branching: int = _BRANCHING.default(50)

    def _counted_units(self, count: int) -> Text:
        return Text("{count} leaf {count:entry|entries}", count=count)

    def steps(self, data: Dataset) -> Steps[UnitModel]:
        threshold = self.threshold or _estimate_threshold(data.points)
        tree = FeatureTree(data.points, threshold, self.branching)
        for start, stop in data.spans(len(data)):
            tree.insert(start, stop)
            yield Step(0.7 * stop / len(data), partial(insertion_scene, data, tree, threshold, start, stop))
        return UnitModel(
            **uncut_units(data, tree.leaves(), with_empty=True), estimates=self.estimated(threshold=threshold)
        )

    def equivalent(self, data: Dataset) -> Equivalent:
        threshold = f"threshold={self.threshold!r} * (1 + {TOLERANCE})"
        return fitted(
            "cluster",
            "Birch",
            [threshold, f"branching_factor={self.branching}", f"n_clusters={self.k}"],
            TIES,
        )

    def cost(self, rows: int, columns: int) -> Cost:
        """A low threshold makes an entry of every row."""
        return Cost(rows * (columns + 2) * (self.branching * 4e-9 + 4e-7), memory=rows * (columns + 6) * 64)


def _estimate_threshold(points: Floats) -> float:
    """A radius that holds a small share of the points, so that entries far outnumber clusters."""
    sample = points[sample_rows(len(points), _SAMPLE)]
    values = distinct_rows(sample)
    if len(values.firsts) == 1:
        return 1.0
    geometry = Normed(sample[values.firsts])
    if values.are_clusters:  # Even the greatest pile must not swallow a point of another.
        return float(k_distances(geometry, 2)[0] / (2 * math.sqrt(len(points))))
    return _RADIUS_PER_DISTANCE * float(np.median(k_distances(geometry, len(geometry) // _USUAL_ENTRIES)))
