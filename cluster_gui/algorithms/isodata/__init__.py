"""ISODATA: k-means that also drops small clusters, splits wide ones and merges close ones."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.algorithms.isodata.kernels import (
    Clusters,
    Pair,
    closest_pairs,
    describe,
    exceeds,
    merge,
    split,
)
from cluster_gui.core.arrays import Flags, Floats, Ints, as_floats, sample_rows
from cluster_gui.core.marks import MOST_MARKS, Ellipses, Highlight, Links
from cluster_gui.core.parameters import Integer, Number, PointList
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.centers.assignment import center_gaps, nearest_centers
from cluster_gui.kernels.centers.lloyd import Lloyd, best_start, kmeans_labels, kmeans_seconds
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import OUTPUT, join, listing
from cluster_gui.methods.center_method import CenterMethod
from cluster_gui.methods.center_scenes import (
    LISTED_CENTERS,
    assign_scene,
    center_marks,
    center_names,
    center_table,
    distance_sheet,
    distances_to,
    list_centers,
    list_members,
    start_scene,
)
from cluster_gui.methods.common_parameters import CENTERS, INIT, MAX_ITER, SEED
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.notes import shortfall_notes
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps, StepTable

START, ASSIGN, DROP, MOVE, SPLIT, MERGE, STOP = range(7)
_SAMPLE = 20_000
# Estimated limits leave a good k-means solution alone, but not a center that spans two of its clusters, nor
# two centers that share one.
_STD_MARGIN = 1.2
_MERGE_SHARE = 0.6


class Goals(NamedTuple):
    k: int
    max_std: float
    merge_distance: float


class Round(NamedTuple):
    """A round once its centers have moved."""

    data: Dataset
    number: int
    labels: Ints
    clusters: Clusters
    goals: Goals


@dataclass(frozen=True, kw_only=True)
class Isodata(CenterMethod):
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
            Text("Drop clusters of fewer than θN points"),
            Text("Move the centers to the means; find the mean distances Dj and D"),
            Text("If c ≤ K/2, or the round is odd and c < 2K: split clusters wider than θS"),
            Text("If nothing was split: merge up to L pairs of centers within θC"),
            Text("Repeat until the last round"),
            OUTPUT,
        ),
        figures={"rounds": Text("Rounds")},
    )

    k: int | None = Integer(Text("Wanted K"), Text("About how many clusters to aim for.")).default(None)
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

    def steps(self, data: Dataset) -> Steps:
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
                yield Step(progress, partial(self._drop_scene, data, number, labels, opening, sizes, kept))
            this = Round(data, number, labels, describe(points, labels, len(centers)), goals)
            yield Step(progress, partial(_move_scene, this, centers, number == self.max_iter))
            if number == self.max_iter:
                break
            centers = yield from self._regroup(this, progress)
            quiet_rounds = quiet_rounds + 1 if np.array_equal(centers, opening) else 0
            if quiet_rounds == 2:
                yield Step(progress, partial(_settled_scene, this))
                break
        centers = this.clusters.centers
        return Outcome(
            labels,
            centers,
            estimates=self.estimated(**goals._asdict()),
            figures={"rounds": number},
            notes=[] if this.clusters.mean_distance else shortfall_notes(data, centers, goals.k),
            marks=center_marks(centers),
        )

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
        return Goals(k, max_std, merge_distance)

    def _regroup(self, this: Round, progress: float) -> Generator[Step, None, Floats]:
        """Split or merge; returns the centers for the next round."""
        clusters, goals, count = this.clusters, this.goals, len(this.clusters.centers)
        too_few = 2 * count <= goals.k
        if too_few or (this.number % 2 and count < 2 * goals.k):
            loose = exceeds(clusters.mean_distances, clusters.mean_distance)
            large = clusters.sizes > 2 * (self.min_size + 1)
            chosen = np.flatnonzero(exceeds(clusters.widest, goals.max_std) & (too_few | (loose & large)))
            centers = split(clusters, chosen, self.split_factor)
            yield Step(progress, partial(self._split_scene, this, chosen, centers))
            if len(chosen):
                return centers
        pairs = closest_pairs(clusters, goals.merge_distance, self.max_merges)
        yield Step(progress, partial(self._merge_scene, this, pairs))
        return merge(clusters.centers, pairs)[0]

    def _drop_scene(
        self, data: Dataset, number: int, labels: Ints, centers: Floats, sizes: Ints, kept: Flags
    ) -> Scene:
        dropped = listing(np.flatnonzero(~kept), lambda each: f"Z{each + 1} (N = {sizes[each]})")
        caption = Text(
            "Dropped for having fewer than θN = {least} points: {dropped}. "
            "The rest are renumbered, and now {members}.",
            least=self.min_size,
            dropped=dropped,
            members=list_members(data, labels, int(kept.sum())),
        )
        marks = [Highlight(centers[~kept][:MOST_MARKS]), *center_marks(centers[kept])]
        title = Text("Round {round}: drop small clusters", round=number)
        return Scene(title, caption, labels, DROP, marks, distance_sheet(data, labels, centers[kept]))

    def _split_scene(self, this: Round, chosen: Ints, centers: Floats) -> Scene:
        clusters, (k, max_std, _), count = this.clusters, this.goals, len(this.clusters.centers)
        if 2 * count <= k:
            sentences = [
                Text(
                    "c = {count} ≤ K/2 = {half}, so any cluster wider than θS = {limit} splits.",
                    count=count,
                    half=k / 2,
                    limit=max_std,
                )
            ]
        else:
            rule = Text(
                "The round is odd and c = {count} < 2K, so a cluster splits if it is wider than θS = "
                "{limit}, has Dj > D = {mean} and has over {size} points.",
                count=count,
                limit=max_std,
                mean=clusters.mean_distance,
                size=2 * (self.min_size + 1),
            )
            sentences = [rule]
        for new, old in enumerate(chosen[:LISTED_CENTERS], count):
            sentences.append(
                Text(
                    "Z{old} = {center} has σ = {std} in “{feature}”, and splits into Z{old} = {upper} and "
                    "Z{new} = {lower}.",
                    old=old + 1,
                    center=clusters.centers[old],
                    std=clusters.widest[old],
                    feature=this.data.features[clusters.widest_axes[old]],
                    upper=centers[old],
                    new=new + 1,
                    lower=centers[new],
                )
            )
        sentences.append(Text("In all, {count} {count:cluster splits|clusters split}.", count=len(chosen)))
        marks = center_marks(centers)
        if marks:
            marks.insert(0, Ellipses(clusters.centers, np.arange(count), np.square(clusters.deviations), 1.0))
            marks.insert(1, Links(centers[chosen], centers[count:], chosen))
        spreads = [
            (f"σ({name})", values)
            for name, values in zip(this.data.features, clusters.deviations.T, strict=True)
        ]
        table = center_table(this.data, clusters.centers, [*_size_and_distance(clusters), *spreads])
        title = Text("Round {round}: look for splits", round=this.number)
        return Scene(title, join(sentences), this.labels, SPLIT, marks, table)

    def _merge_scene(self, this: Round, pairs: list[Pair]) -> Scene:
        before, (k, _, within) = this.clusters.centers, this.goals
        centers, numbers = merge(before, pairs)
        if len(before) >= 2 * k:
            sentences = [Text("c = {count} ≥ 2K, so it is time to merge.", count=len(before))]
        elif this.number % 2 or 2 * len(before) <= k:
            sentences = [Text("Nothing was split, so it is time to merge.")]
        else:
            sentences = [Text("The round is even, so it is time to merge.")]
        sentences += [
            Text(
                "Z{kept} and Z{gone} are {distance} ≤ θC = {limit} apart, and merge into {center}.",
                kept=pair.kept + 1,
                gone=pair.gone + 1,
                distance=pair.distance,
                limit=within,
                center=pair.center,
            )
            for pair in pairs[:LISTED_CENTERS]
        ]
        if pairs:
            sentences.append(Text("Renumbered, the centers are {centers}.", centers=list_centers(centers)))
        elif len(before) == 1:
            sentences.append(Text("There is only one center."))
        elif self.max_merges:
            sentences.append(
                Text(
                    "But the closest centers are {distance} > θC = {limit} apart.",
                    distance=center_gaps(before).min(),
                    limit=within,
                )
            )
        else:
            sentences.append(Text("But L = 0 allows none."))
        marks, table = center_marks(centers), None
        if marks and pairs:
            kept, gone, lengths, _ = map(np.array, zip(*pairs, strict=True))
            marks.insert(0, Links(before[kept], before[gone], numbers[kept], lengths))
        if len(before) <= TABLE_ROWS:
            names, lit = center_names(len(before)), [(pair.kept, pair.gone) for pair in pairs]
            table = StepTable(
                Text("Distances between the centers"), names, names, distances_to(before, before), lit
            )
        title = Text("Round {round}: look for merges", round=this.number)
        return Scene(title, join(sentences), numbers[this.labels], MERGE, marks, table)

    def cost(self, rows: int, columns: int) -> Cost:
        k = min(max(self.k or 16, len(self.centers or ())), rows)
        round_seconds = rows * (columns + 2) * (k + 60) * 1e-10
        return Cost(
            kmeans_seconds(rows, columns, k) + self.max_iter * round_seconds, 8 * rows * (columns + 10)
        )


def _size_and_distance(clusters: Clusters) -> list[tuple[Text | str, Floats | Ints]]:
    return [(Text("Points"), clusters.sizes), ("Dj", clusters.mean_distances)]


def _move_scene(this: Round, earlier: Floats, last: bool) -> Scene:
    clusters = this.clusters
    caption = Text(
        "The means are {centers}. The mean distances to them are Dj = {each}, and D = {overall} over all "
        "points.",
        centers=list_centers(clusters.centers),
        each=listing(clusters.mean_distances, float),
        overall=clusters.mean_distance,
    )
    if last:
        caption = join([caption, Text("This is the last round.")])
    table = center_table(this.data, clusters.centers, _size_and_distance(clusters))
    title = Text("Round {round}: move the centers", round=this.number)
    marks = center_marks(clusters.centers, [earlier])
    return Scene(title, caption, this.labels, STOP if last else MOVE, marks, table)


def _settled_scene(this: Round) -> Scene:
    caption = Text("Neither an odd nor an even round has changed the centers, so no later round would.")
    return Scene(Text("Converged"), caption, this.labels, STOP, center_marks(this.clusters.centers))
