"""ISODATA: k-means that also drops small clusters, splits wide ones and merges close ones."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cluster_gui.algorithms.isodata.kernels import (
    closest_pairs,
    describe,
    exceeds,
    merge,
    split,
)
from cluster_gui.algorithms.isodata.story import (
    ASSIGN,
    START,
    Goals,
    MovedCenters,
    drop_scene,
    merge_scene,
    move_scene,
    settled_scene,
    split_scene,
)
from cluster_gui.core.arrays import Floats, as_floats, sample_rows
from cluster_gui.core.parameters import Integer, Number, PointList, Purpose
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.centers.assignment import center_gaps, nearest_centers
from cluster_gui.kernels.centers.lloyd import Lloyd
from cluster_gui.kernels.centers.starts import best_start, kmeans_labels, kmeans_seconds
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import OUTPUT, FormulaLine
from cluster_gui.methods.center_method import CenterMethod, IteratedModel
from cluster_gui.methods.center_scenes import (
    assign_scene,
    start_scene,
)
from cluster_gui.methods.common_parameters import CENTERS, INIT, MAX_ITER, SEED
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.notes import shortfall_notes
from cluster_gui.methods.steps import Step, Steps

_SAMPLE = 20_000
# Estimated limits leave a good k-means solution alone, but not a center that spans two of its clusters, nor
# two centers that share one.
_STD_MARGIN = 1.2
_MERGE_SHARE = 0.6


@dataclass(frozen=True, kw_only=True)
class Isodata(CenterMethod[IteratedModel]):
    about = About(
        name=Text("ISODATA"),
        family=Family.PROTOTYPE,
        summary=Text(
            "k-means that splits wide clusters, merges close ones and drops small ones, so their number "
            "adapts."
        ),
        source="G. H. Ball and D. J. Hall, ISODATA, a novel method of data analysis and pattern "
        "classification (1965).",
        pseudocode=(
            Text("Take any number c of starting centers"),
            Text("Give each point to its nearest center"),
            FormulaLine(Text("Drop the small clusters"), "N_j < θ_N"),
            FormulaLine(
                Text("Move the centers to the means; find the mean distances"),
                "D_j = Σ |x − Z_j| / N_j,  D = Σ N_j D_j / N",
            ),
            FormulaLine(Text("If c ≤ K/2: split the wide clusters"), "σ_{max} > θ_S"),
            FormulaLine(
                Text("Else, if the round is odd and c < 2K: split those that are wide, loose and large"),
                "σ_{max} > θ_S,  D_j > D,  N_j > 2(θ_N + 1)",
            ),
            FormulaLine(
                Text("If nothing was split: merge up to L close pairs of centers"), "|Z_i − Z_j| ≤ θ_C"
            ),
            Text("Repeat until the last round"),
            OUTPUT,
        ),
    )

    k: int | None = Integer(
        Text("Wanted K"), Text("About how many clusters to aim for."), purpose=Purpose.CLUSTER_COUNT
    ).default(None)
    init: str = INIT.default("kmeans++")
    centers: PointList | None = replace(CENTERS, counted_by=None).default(None)
    min_size: int = Integer(Text("Least size θN"), Text("A cluster with fewer points is dropped.")).default(1)
    max_std: float | None = Number(
        Text("Split above θS"),
        Text("A cluster may split if its standard deviation on some axis exceeds this."),
        data_units=True,
    ).default(None)
    merge_distance: float | None = Number(
        Text("Merge within θC"), Text("Two centers this close may merge."), data_units=True
    ).default(None)
    max_merges: int = Integer(
        Text("Most merges L"), Text("At most this many pairs merge in one round."), minimum=0, advanced=True
    ).default(2)
    split_factor: float = Number(
        Text("Split factor"),
        Text("The halves of a split start this many standard deviations from the old center."),
        above_minimum=True,
        maximum=10.0,
        advanced=True,
    ).default(0.5)
    max_iter: int = MAX_ITER.default(20)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps[IteratedModel]:
        points, goals = data.points, self._goals(data.points)
        centers = (
            as_floats(self.centers)
            if self.centers
            else best_start(Lloyd(points), goals.k, self.init, self.seed)
        )
        yield Step(0.0, partial(start_scene, data, centers, START))
        quiet_rounds = 0
        for number in range(1, self.max_iter + 1):
            progress, opening = number / self.max_iter, centers
            labels = nearest_centers(points, centers)[0]
            yield Step(progress, partial(assign_scene, data, number, labels, centers, ASSIGN))
            sizes = np.bincount(labels, minlength=len(centers))
            kept = sizes >= min(self.min_size, sizes.max())
            if sizes.max() < self.min_size:
                kept[sizes.argmax() + 1 :] = False
            if not kept.all():
                labels = nearest_centers(points, centers := centers[kept])[0]
                yield Step(
                    progress, partial(drop_scene, data, number, labels, opening, sizes, kept, self.min_size)
                )
            this = MovedCenters(data, number, labels, describe(points, labels, len(centers)), goals)
            yield Step(progress, partial(move_scene, this, centers, number == self.max_iter))
            if number == self.max_iter:
                break
            centers = yield from self._regroup(this, progress)
            quiet_rounds = quiet_rounds + 1 if np.array_equal(centers, opening) else 0
            if quiet_rounds == 2:
                yield Step(progress, partial(settled_scene, this))
                break
        centers = this.clusters.centers
        notes = [] if this.clusters.mean_distance else shortfall_notes(data, centers, goals.k)
        estimates = self.estimated(k=goals.k, max_std=goals.max_std, merge_distance=goals.merge_distance)
        return IteratedModel(labels=labels, centers=centers, rounds=number, estimates=estimates, notes=notes)

    def _goals(self, points: Floats) -> Goals:
        k = self.k or (len(self.centers) if self.centers else estimate_k(points, self.seed))
        max_std, merge_distance = self.max_std, self.merge_distance
        if max_std is None or merge_distance is None:
            sample = points[sample_rows(len(points), max(_SAMPLE, 10 * k), self.seed)]
            labels, centers = kmeans_labels(sample, k, self.seed)
            model = describe(sample, labels, len(centers))
            if max_std is None:
                max_std = _STD_MARGIN * float(model.widest.max())
            if merge_distance is None:
                # To reach a single cluster, centers on opposite sides of the data must merge.
                apart = (
                    _MERGE_SHARE * center_gaps(centers).min() if len(centers) > 1 else 4 * model.mean_distance
                )
                merge_distance = float(apart)
        return Goals(k, max_std, merge_distance, self.min_size, self.max_merges)

    def _regroup(self, this: MovedCenters, progress: float) -> Generator[Step, None, Floats]:
        """Split or merge; returns the centers for the next round."""
        clusters, goals, count = this.clusters, this.goals, len(this.clusters.centers)
        too_few = 2 * count <= goals.k
        if too_few or (this.number % 2 and count < 2 * goals.k):
            loose = exceeds(clusters.mean_distances, clusters.mean_distance)
            large = clusters.sizes > 2 * (self.min_size + 1)
            chosen = np.flatnonzero(exceeds(clusters.widest, goals.max_std) & (too_few | (loose & large)))
            centers = split(clusters, chosen, self.split_factor)
            yield Step(progress, partial(split_scene, this, chosen, centers))
            if len(chosen):
                return centers
        pairs = closest_pairs(clusters, goals.merge_distance, self.max_merges)
        yield Step(progress, partial(merge_scene, this, pairs))
        return merge(clusters.centers, pairs)[0]

    def cost(self, rows: int, columns: int) -> Cost:
        k = min(max(self.k or 16, len(self.centers or ())), rows)
        round_seconds = rows * (columns + 2) * (k + 60) * 3e-11
        return Cost(
            kmeans_seconds(rows, columns, k) + self.max_iter * round_seconds, 8 * rows * (columns + 10)
        )
