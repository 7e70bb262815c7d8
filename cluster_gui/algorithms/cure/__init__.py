"""CURE: clusters merge by a few scattered points of each, drawn in toward its mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from cluster_gui.algorithms.cure.kernels import Merging
from cluster_gui.algorithms.cure.story import CureStory, label_scene, representative_marks
from cluster_gui.core.arrays import NOISE, Floats, Ints, as_ints, sample_rows
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, Dataset
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import FormulaLine
from cluster_gui.methods.common_parameters import SEED, K
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.model import Extent, FlagPerPoint, Model, Positions, Size
from cluster_gui.methods.notes import too_few_distinct
from cluster_gui.methods.steps import Step, Steps

FEWEST_FOR_DROPPING = 50  # Among fewer points, a small group is no sign of outliers.
EARLY_SIZE = 2  # Groups this small are dropped when a third of the clusters are left.
LATE_CLUSTERS, LATE_SHARE = 3, 0.1  # And at 3k clusters, those within a tenth of the mean size.

REPRESENTATIVES = Integer(Text("Representatives"), Text("How many scattered points stand for a cluster."))
SHRINK = Number(
    Text("Shrink α"),
    Text("How far representatives move toward the mean: 0 follows any outline, 1 is the mean alone."),
    maximum=1.0,
)
SAMPLE = Integer(
    Text("Sample size"),
    Text("At most this many rows are merged; the rest are placed afterward."),
    advanced=True,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class CureModel(Model):
    representatives: Positions
    owners: Annotated[Ints, Extent(Size.ITEMS, indexes=Size.CLUSTERS)]
    merged: FlagPerPoint  # Rather than placed afterward.

    def is_sound(self) -> bool:
        return bool(np.bincount(self.owners, minlength=max(1, self.labels.max() + 1)).all())


@dataclass(frozen=True, kw_only=True)
class Cure(Algorithm[CureModel]):
    about = About(
        Text("CURE"),
        Family.HIERARCHY,
        Text(
            "Merges clusters by a few representative points of each. "
            "Finds long and unequal clusters despite outliers."
        ),
        "Guha, Rastogi and Shim (1998). CURE: an efficient clustering algorithm for large databases. "
        "SIGMOD, 73-84.",
        (
            Text("Draw a sample; each of its points is a cluster"),
            FormulaLine(
                Text("Merge the two closest clusters; choose scattered points and shrink them"),
                "p ← p + α(m − p)",
            ),
            Text("On the way to k clusters, drop the groups that grow slowly"),
            Text("Give every other point to its nearest representative"),
        ),
    )

    k: int | None = K.default(None)
    representatives: int = REPRESENTATIVES.default(10)
    shrink: float = SHRINK.default(0.3)
    sample: int = SAMPLE.default(5000)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps[CureModel]:
        k = self.k or estimate_k(data.points, self.seed)
        rows = self._draw(data.points, k)
        firsts, groups, counts = distinct_rows(data.points[rows])
        merging = Merging(data.points[rows[firsts]], counts, self.representatives, self.shrink)
        story, size = CureStory(data, rows, groups, rows[firsts], merging, self.shrink), len(firsts)
        yield Step(0.0, story.start)
        for goal, outlier_size in _stages(size, len(rows), k):
            begun = merging.count
            for start, stop in data.spans(begun - goal):
                single = stop - start == 1 and len(data) <= DETAILED_ROWS
                before = merging.representatives() if single else None
                merging.merge_down_to(begun - stop)
                yield Step(
                    0.8 * (1 - merging.count / size),
                    story.batch if before is None else partial(story.merge, *before),
                )
            clusters, weights = merging.remaining()
            smallest = np.argsort(weights, kind="stable")[: max(0, merging.count - k)]
            if len(dropped := clusters[smallest[weights[smallest] <= outlier_size]]):
                members = rows[np.isin(merging.owners[groups], dropped)]
                merging.drop(dropped)
                yield Step(0.8 * (1 - merging.count / size), partial(story.drop, members, outlier_size))
        positions, owners = merging.representatives()
        found, merged = owners[nearest_centers(data.points, positions)[0]], np.zeros(len(data), np.bool_)
        merged[rows] = merging.owners[groups] != NOISE
        found[merged] = merging.owners[groups][merged[rows]]
        labels = number_by_first_row(found)
        owners = labels[rows[firsts[owners]]]
        yield Step(1.0, partial(label_scene, data, labels, merged, representative_marks(positions, owners)))
        notes = [too_few_distinct(size, k)] if size < k else []
        return CureModel(
            labels=labels,
            representatives=positions,
            owners=owners,
            merged=merged,
            estimates=self.estimated(k=k),
            notes=notes,
        )

    def marks(self, data: Dataset, model: CureModel) -> Sequence[Mark]:
        return representative_marks(model.representatives, model.owners)

    def _draw(self, points: Floats, k: int) -> Ints:
        """The sample, with the rare values that it missed if there would otherwise be fewer than `k`."""
        rows = sample_rows(len(points), self.sample, self.seed)
        if len(distinct_rows(points[rows]).firsts) >= k:
            return rows
        firsts = distinct_rows(points).firsts
        return np.union1d(rows, firsts[sample_rows(len(firsts), k, self.seed)])

    def explain(self, data: Dataset, model: CureModel, point: int) -> Text:
        label, positions = model.labels[point], model.representatives
        distance = nearest_centers(data.points[[point]], positions[model.owners == label])[1][0]
        values = {"name": data.name(point), "cluster": label + 1, "distance": distance}
        if model.merged[point]:
            return Text(
                "{name} was merged into cluster {cluster}, whose nearest representative is {distance} away.",
                **values,
            )
        return Text(
            "{name} was outside the sample or dropped as an outlier. "
            "The nearest representative, {distance} away, is of cluster {cluster}.",
            **values,
        )

    def predict(self, data: Dataset, model: CureModel, points: Floats) -> Ints:
        return as_ints(model.owners[nearest_centers(points, model.representatives)[0]])

    def cost(self, rows: int, columns: int) -> Cost:
        size = min(rows, self.sample)
        marks = min(size, (self.k or 16) * self.representatives)
        seconds = size**2 * (columns + 2) * 1.2e-9 + rows * marks * (columns + 20) * 2e-11
        return Cost(seconds, rows * 48 + size * (columns * 56 + 200))


def _stages(distinct: int, rows: int, k: int) -> list[tuple[int, int]]:
    """Numbers of clusters to merge down to, each with the size of the groups that are then dropped."""
    early, late = distinct // 3, LATE_CLUSTERS * k
    if distinct < FEWEST_FOR_DROPPING or early <= late:
        return [(k, 0)]
    return [(early, EARLY_SIZE), (late, int(LATE_SHARE * rows / late)), (k, 0)]
