"""How the replay shows ISODATA."""

from typing import NamedTuple

import numpy as np

from cluster_gui.algorithms.isodata.kernels import Pair, Spreads, merge
from cluster_gui.core.arrays import Flags, Floats, Ints
from cluster_gui.core.marks import MOST_MARKS, Ellipses, Highlight, Links
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.centers.assignment import center_gaps
from cluster_gui.methods.captions import join, listing
from cluster_gui.methods.center_scenes import (
    LISTED_CENTERS,
    center_marks,
    center_names,
    center_table,
    distance_sheet,
    distances_to,
    list_centers,
    list_members,
)
from cluster_gui.methods.steps import Objective, Scene, StepTable

START, ASSIGN, DROP, MOVE, SPLIT_ANY, SPLIT_LOOSE, MERGE, STOP = range(8)


class Goals(NamedTuple):
    k: int
    max_std: float
    merge_distance: float
    min_size: int
    max_merges: int


class MovedCenters(NamedTuple):
    """A round once its centers have moved."""

    data: Dataset
    number: int
    labels: Ints
    clusters: Spreads
    goals: Goals


def drop_scene(
    data: Dataset, number: int, labels: Ints, centers: Floats, sizes: Ints, kept: Flags, min_size: int
) -> Scene:
    dropped = listing(np.flatnonzero(~kept), lambda each: f"Z{each + 1} (N = {sizes[each]})")
    caption = Text(
        "Dropped for having fewer than θN = {least} points: {dropped}. "
        "The rest are renumbered, and now {members}.",
        least=min_size,
        dropped=dropped,
        members=list_members(data, labels, int(kept.sum())),
    )
    marks = [Highlight(centers[~kept][:MOST_MARKS]), *center_marks(centers[kept])]
    title = Text("Round {round}: drop small clusters", round=number)
    return Scene(title, caption, labels, DROP, marks, distance_sheet(data, labels, centers[kept]))


def _size_and_distance(clusters: Spreads) -> list[tuple[Text | str, Floats | Ints]]:
    return [(Text("Points"), clusters.sizes), ("Dj", clusters.mean_distances)]


def move_scene(this: MovedCenters, earlier: Floats, last: bool) -> Scene:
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
    return Scene(
        title,
        caption,
        this.labels,
        STOP if last else MOVE,
        marks,
        table,
        criterion=Objective(Text("Mean distance D"), clusters.mean_distance),
    )


def split_scene(this: MovedCenters, chosen: Ints, centers: Floats) -> Scene:
    clusters, (k, max_std, *_), count = this.clusters, this.goals, len(this.clusters.centers)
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
            size=2 * (this.goals.min_size + 1),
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
                feature=this.data.axes[clusters.widest_axes[old]],
                upper=centers[old],
                new=new + 1,
                lower=centers[new],
            )
        )
    sentences.append(
        Text("In all, {count} {count:cluster splits|clusters split}.", count=len(chosen))
        if len(chosen)
        else Text("No cluster meets the conditions for a split.")
    )
    marks = center_marks(centers)
    if marks:
        marks.insert(0, Ellipses(clusters.centers, np.arange(count), np.square(clusters.deviations), 1.0))
        marks.insert(1, Links(centers[chosen], centers[count:], chosen))
    spreads = [
        (f"σ({name})", values) for name, values in zip(this.data.axes, clusters.deviations.T, strict=True)
    ]
    table = center_table(this.data, clusters.centers, [*_size_and_distance(clusters), *spreads])
    title = Text("Round {round}: look for splits", round=this.number)
    return Scene(
        title, join(sentences), this.labels, SPLIT_ANY if 2 * count <= k else SPLIT_LOOSE, marks, table
    )


def merge_scene(this: MovedCenters, pairs: list[Pair]) -> Scene:
    before, (k, _, within, *_) = this.clusters.centers, this.goals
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
    elif this.goals.max_merges:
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


def settled_scene(this: MovedCenters) -> Scene:
    caption = Text("Neither an odd nor an even round has changed the centers, so no later round would.")
    return Scene(Text("Converged"), caption, this.labels, STOP, center_marks(this.clusters.centers))
