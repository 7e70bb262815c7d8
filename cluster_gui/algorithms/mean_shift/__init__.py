"""Mean shift with a flat kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.mean_shift.kernels import Climb
from cluster_gui.algorithms.mean_shift.story import (
    FOLLOWED_SEEDS,
    modes_scene,
    nearest_mode_scene,
    seeds_scene,
    shift_scene,
)
from cluster_gui.core.arrays import Floats, Ints, sample_rows
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.data.normed import Normed
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.centers.starts import kmeans_labels
from cluster_gui.kernels.distances import EUCLIDEAN, TOLERANCE, distance_table
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.kernels.labels import cluster_means, number_by_first_row
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import FormulaLine
from cluster_gui.methods.center_method import CenterMethod, IteratedModel
from cluster_gui.methods.equivalent import TIES, Equivalent, fitted
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.estimate_scale import estimate_min_size, k_distances
from cluster_gui.methods.measuring import threshold_marks
from cluster_gui.methods.steps import Step, Steps

_SEEDED_ROWS = 2000  # Up to here every row is a seed, and there are never more seeds.
_MOST_ROUNDS = 300
_SAMPLE = 3000
_HELD_SHARE = 0.9  # An estimated window holds this much of a typical group,
_WIDENING = 1.2  # with a margin that smooths chance bumps away.

_BANDWIDTH = Number(
    Text("Bandwidth"),
    Text("The radius of the window. A wider one gives fewer clusters."),
    above_minimum=True,
    data_units=True,
)
_MIN_SIZE = Integer(
    Text("Smallest cluster"),
    Text("A mode that is nearest to fewer points is dropped. If the bandwidth is given, Auto is 1."),
    advanced=True,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class ModeModel(IteratedModel):
    bandwidth: float


@dataclass(frozen=True, kw_only=True)
class MeanShift(CenterMethod[ModeModel]):
    about = About(
        Text("Mean shift"),
        Family.DENSITY,
        Text("Slides windows uphill to the peaks of density. Each peak is a cluster, so it needs no k."),
        "D. Comaniciu and P. Meer (2002). Mean shift: a robust approach toward feature space analysis. "
        "IEEE Trans. Pattern Analysis and Machine Intelligence 24(5), 603-619.",
        (
            Text("Put a seed on each point; on large data, in each occupied cell"),
            FormulaLine(
                Text("Move each seed to the mean of its window, until it rests"),
                "m ← (1/N) Σ_{|x − m| ≤ h} x",
            ),
            Text("Keep the most crowded of the seeds that share a window"),
            Text("Give each point to its nearest mode"),
        ),
    )

    bandwidth: float | None = _BANDWIDTH.default(None)
    min_size: int | None = _MIN_SIZE.default(None)

    def steps(self, data: Dataset) -> Steps[ModeModel]:
        bandwidth = self.bandwidth or _estimate_bandwidth(data.points)
        seeds, notes = _seeds(data.points, bandwidth)
        climb, followed = Climb(data.points, seeds, bandwidth), sample_rows(len(seeds), FOLLOWED_SEEDS)
        path = [seeds[followed]]
        yield Step(0.0, partial(seeds_scene, data, len(seeds), path, bandwidth))
        while len(climb.moving) and len(path) <= _MOST_ROUNDS:
            climb.shift()
            path.append(climb.seeds[followed])
            progress = 1 - len(climb.moving) / len(seeds)
            yield Step(progress, partial(shift_scene, data, climb, followed, path, bandwidth))
        modes = climb.seeds[climb.modes()]
        nearest, _ = nearest_centers(data.points, modes)
        sizes = np.bincount(nearest, minlength=len(modes))
        min_size = self.min_size or self.implied().get("min_size") or _estimate_min_size(sizes)
        centers = modes[sizes >= min(min_size, sizes.max())]
        if dropped := len(modes) - len(centers):
            nearest, _ = nearest_centers(data.points, centers)
        labels = number_by_first_row(nearest)
        centers = centers[nearest[np.unique(labels, return_index=True)[1]]]
        yield Step(1.0, partial(modes_scene, data, centers, path, bandwidth, dropped))
        yield Step(1.0, partial(nearest_mode_scene, data, centers, labels))
        return ModeModel(
            labels=labels,
            centers=centers,
            rounds=len(path) - 1,
            bandwidth=bandwidth,
            estimates=self.estimated(bandwidth=bandwidth, min_size=min_size),
            notes=notes,
        )

    def implied(self) -> dict[str, int]:
        """With a bandwidth that is given, every mode counts."""
        return {"min_size": 1} if self.bandwidth and not self.min_size else {}

    def marks(self, data: Dataset, model: ModeModel) -> Sequence[Mark]:
        return threshold_marks(data, model.centers, model.bandwidth)

    def equivalent(self, data: Dataset) -> Equivalent:
        arguments = [f"bandwidth={self.bandwidth!r} * (1 + {TOLERANCE})"]
        caveat = TIES
        if len(data) > _SEEDED_ROWS:
            arguments.append("bin_seeding=True")
            caveat = Text(
                "scikit-learn places its seeds a little differently, so it may find other small modes."
            )
        plain = fitted("cluster", "MeanShift", arguments, caveat)
        if (self.min_size or 1) == 1:
            return plain
        dropping = [
            "sizes = np.bincount(labels, minlength=len(model.cluster_centers_))",
            f"model.cluster_centers_ = model.cluster_centers_[sizes >= min({self.min_size}, sizes.max())]",
            "labels = model.predict(X)",
        ]
        return plain._replace(lines=[*plain.lines, *dropping])

    def cost(self, rows: int, columns: int) -> Cost:
        measured = min(rows, rows ** (1 - 1 / (columns + 1)) * 4)  # Those near a window's edge.
        seconds = rows * columns * 3e-7 + 20 * min(rows, _SEEDED_ROWS) * measured * columns * 3e-10
        return Cost(seconds, memory=rows * (columns * 48 + 64))


def _seeds(points: Floats, bandwidth: float) -> tuple[Floats, list[Text]]:
    """Every point; or the mean of each of the fullest cells of a grid as fine as the bandwidth."""
    if len(points) <= _SEEDED_ROWS:
        return points, []
    firsts, cells, counts = distinct_rows(np.round((points - points[0]) / bandwidth))
    means, _ = cluster_means(points, cells, len(firsts))
    # In many columns a cell is wider than a window, which might hold nothing at the mean.
    is_far = np.linalg.norm(means - points[firsts], axis=1, keepdims=True) > bandwidth
    fullest = np.argsort(-counts, kind="stable")[:_SEEDED_ROWS]
    note = Text(
        "Seeds start in the fullest {count} of {cells} occupied cells, so small modes may be missed.",
        count=len(fullest),
        cells=len(firsts),
    )
    return np.where(is_far, points[firsts], means)[fullest], [note] if len(fullest) < len(firsts) else []


def _estimate_min_size(sizes: Ints) -> int:
    """Each stray is a mode of its own. They count in an exercise, and where small modes hold most points."""
    rows = int(sizes.sum())
    least = estimate_min_size(rows)
    strays = sizes[sizes < least].sum()
    return least if rows > TABLE_ROWS and 0 < strays < rows / 2 else 1


def _estimate_bandwidth(points: Floats) -> float:
    """In many columns a group's rows lie farther apart than its radius, and no such window would move."""
    sample = points[sample_rows(len(points), _SAMPLE)]
    radius, nearest = _group_radius(sample), k_distances(Normed(sample), 2)
    return radius if radius >= np.median(nearest) else float(_WIDENING * np.median(nearest))


def _group_radius(sample: Floats) -> float:
    """That of the groups that k-means finds, but less than they lie apart."""
    labels, centers = kmeans_labels(sample - sample[0], estimate_k(sample))
    radius = _WIDENING * np.quantile(
        np.linalg.norm(sample - sample[0] - centers[labels], axis=1), _HELD_SHARE
    )
    if len(centers) == 1:
        return float(radius) or 1.0
    apart = np.sort(distance_table(centers, centers, EUCLIDEAN), axis=1)[:, 1]
    widest = np.median(apart) * max(0.5, 1 - 1 / sample.shape[1])  # Many columns widen a group, not a gap.
    return float(min(radius, max(widest, radius / 2)) or apart.min() / 2)
