"""Fuzzy c-means: every point belongs to every cluster by degrees."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.core.parameters import Number, PointList
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.centers.assignment import (
    BLOCK,
    center_gaps,
    gather_block,
    nearest_centers,
    rows_in_a_part,
)
from cluster_gui.kernels.centers.lloyd import Lloyd, best_start, kmeans_seconds
from cluster_gui.kernels.centers.seeding import without_twins
from cluster_gui.kernels.distances import reduced_to_block
from cluster_gui.kernels.jit import kernel, summing_kernel
from cluster_gui.kernels.labels import without_empty
from cluster_gui.kernels.parallel import in_parts
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import OUTPUT
from cluster_gui.methods.center_method import CenterMethod
from cluster_gui.methods.center_scenes import (
    center_marks,
    center_table,
    explain_memberships,
    list_centers,
    list_memberships,
    membership_sheet,
    start_scene,
)
from cluster_gui.methods.common_parameters import CENTERS, INIT, MAX_ITER, SEED, K
from cluster_gui.methods.estimate_k import settle_k
from cluster_gui.methods.notes import closing_notes
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps
from cluster_gui.methods.stored import Stored

START, SHARE, MOVE, STOP = range(4)
_POWER_SLOWNESS = 8  # Of a round with any fuzziness but 2, which needs no powers.
_COLLAPSED = 0.01  # Centers this close, relative to the clusters' radius, have run together.


@dataclass(frozen=True, kw_only=True)
class FuzzyCMeans(CenterMethod):
    about = About(
        name=Text("Fuzzy c-means"),
        family=Family.PROTOTYPE,
        summary=Text(
            "Like k-means, but each point belongs to every cluster by degrees. "
            "Shows which points lie between clusters."
        ),
        source="J. C. Bezdek, Pattern Recognition with Fuzzy Objective Function Algorithms (1981).",
        pseudocode=(
            Text("Take k starting centers"),
            Text("Give each point memberships u in proportion to 1 / distance^(2/(m−1))"),
            Text("Move each center to the mean of all points, weighted by u^m"),
            Text("Repeat until the centers stop moving"),
            OUTPUT,
        ),
        figures={"rounds": Text("Rounds")},
    )
    stored = Stored(parts=("centers", "memberships"))

    k: int | None = K.default(None)
    fuzziness: float = Number(
        Text("Fuzziness m"),
        Text("Near 1, clusters are as crisp as in k-means; higher values blur them."),
        minimum=1.0,
        maximum=100.0,
        above_minimum=True,
    ).default(2.0)
    init: str = INIT.default("kmeans++")
    centers: PointList | None = CENTERS.default(None)
    max_iter: int = MAX_ITER.default(300)
    tol: float = Number(
        Text("Tolerance"),
        Text("Stop once no center moves by more than this share of the clusters' radius."),
        advanced=True,
    ).default(1e-4)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps:
        points = data.points
        k = settle_k(points, self.k, self.centers, self.seed)
        start = (
            as_floats(self.centers) if self.centers else best_start(Lloyd(points), k, self.init, self.seed)
        )
        centers = without_twins(points, start)
        yield Step(0.0, partial(start_scene, data, centers, START))
        path: list[Floats] = []
        converged = False
        while not converged and len(path) < self.max_iter:
            means, objective, radius = self._weighted_means(points, centers)
            progress = len(path) / (len(path) + 40)
            yield Step(progress, partial(self._share_scene, data, centers, path, objective))
            path.append(centers)
            centers = means
            converged = bool(np.linalg.norm(centers - path[-1], axis=1).max() <= self.tol * radius)
            yield Step(progress, partial(_move_scene, data, centers, path, converged))
        collapsed = center_gaps(centers).min() < _COLLAPSED * radius
        labels, winning = without_empty(nearest_centers(points, centers)[0], len(centers))
        centers = centers[winning]
        notes = closing_notes(converged, self.max_iter, data, centers, k)
        if collapsed:
            notes.append(
                Text(
                    "Some centers have run together, so their clusters mean little. Lower the fuzziness or k."
                )
            )
        return Outcome(
            labels,
            centers,
            memberships=self._memberships(points, centers),
            estimates=self.estimated(k=k),
            figures={"rounds": len(path)},
            notes=notes,
            marks=center_marks(centers),
        )

    def _rows_in_a_part(self, centers: Floats) -> int:
        return max(BLOCK, rows_in_a_part(centers) // (1 if self.fuzziness == 2 else _POWER_SLOWNESS))

    def _weighted_means(self, points: Floats, centers: Floats) -> tuple[Floats, float, float]:
        """The next centers, the objective J at the present ones, and the clusters' weighted radius."""
        size = max(self._rows_in_a_part(centers), 4 * len(centers))
        parts = in_parts(partial(_sum_pulls, points, centers, self.fuzziness), len(points), size)
        masses, pulls, objective = (np.sum(sums, axis=0) for sums in zip(*parts, strict=True))
        means = centers + pulls / np.where(masses > 0, masses, 1.0)[:, None]
        return means, float(objective), math.sqrt(objective / (masses.sum() or 1.0))

    def _memberships(self, points: Floats, centers: Floats) -> Floats:
        memberships = np.empty((len(points), len(centers)))
        fill = partial(_fill_memberships, points, centers, self.fuzziness, memberships)
        in_parts(fill, len(points), self._rows_in_a_part(centers))
        return memberships

    def _share_scene(self, data: Dataset, centers: Floats, path: list[Floats], objective: float) -> Scene:
        small = len(data) <= TABLE_ROWS
        memberships = self._memberships(data.points if small else data.points[:1], centers)
        caption = Text(
            "The nearer a center, the greater the membership: {point} has {shares}. "
            "The objective J is {objective}.",
            point=data.name(0),
            shares=list_memberships(memberships[0]),
            objective=objective,
        )
        title = Text("Round {round}: update the memberships", round=len(path) + 1)
        labels = nearest_centers(data.points, centers)[0]
        table = membership_sheet(Text("Memberships"), data, memberships) if small else None
        return Scene(title, caption, labels, SHARE, center_marks(centers, path), table)

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert outcome.memberships is not None
        return explain_memberships(data, outcome.memberships, point, outcome.labels[point])

    def cost(self, rows: int, columns: int) -> Cost:
        k = len(self.centers) if self.centers else min(self.k or 16, rows)
        round_seconds = rows * k * (columns + (4 if self.fuzziness == 2 else 60)) * 2e-10
        seconds = kmeans_seconds(rows, columns, k) + min(self.max_iter, 100) * round_seconds
        return Cost(seconds, memory=8 * rows * (k + columns + 10))


def _move_scene(data: Dataset, centers: Floats, path: list[Floats], converged: bool) -> Scene:
    shifts = np.linalg.norm(centers - path[-1], axis=1)
    caption = Text(
        "The weighted means are {centers}. The longest move is {shift}.",
        centers=list_centers(centers),
        shift=shifts.max(),
    )
    if converged:
        caption = Text("{rest} That is within the tolerance, so the run stops.", rest=caption)
    title = Text("Round {round}: move the centers", round=len(path))
    labels = nearest_centers(data.points, path[-1])[0]
    table = center_table(data, centers, [(Text("Moved by"), shifts)])
    return Scene(title, caption, labels, STOP if converged else MOVE, center_marks(centers, path), table)


@kernel
def _share_block(
    axes: Floats, count: int, centers: Floats, fuzziness: float, shares: Floats, weights: Floats
) -> float:
    """Fill `shares` with the memberships u and `weights` with u^m, a row for each center; returns J.

    Distances count relative to the nearest, so nothing overflows, and a point on a center is all its own.
    """
    squared, least, total = np.empty(BLOCK), np.full(BLOCK, math.inf), np.zeros(BLOCK)
    for center in range(len(centers)):
        reduced_to_block(centers, center, axes, 0, BLOCK, 2.0, squared)
        for slot in range(BLOCK):
            shares[center, slot], least[slot] = squared[slot], min(least[slot], squared[slot])
    exponent, damping = 1.0 / (fuzziness - 1.0), np.empty(BLOCK)
    for center in range(len(centers)):
        for slot in range(BLOCK):
            ratio = least[slot] / shares[center, slot] if shares[center, slot] > 0.0 else 1.0
            shares[center, slot] = weights[center, slot] = ratio
        if exponent != 1.0:
            for slot in range(BLOCK):
                shares[center, slot] = math.pow(shares[center, slot], exponent)
        for slot in range(BLOCK):
            total[slot] += shares[center, slot]
    # With r the ratio and T the total, u = r^exponent / T, and so u^m = u r / T^(m - 1): no second power.
    for slot in range(BLOCK):
        total[slot] = damping[slot] = 1.0 / total[slot]
    if exponent != 1.0:
        for slot in range(BLOCK):
            damping[slot] = math.pow(damping[slot], fuzziness - 1.0)
    for center in range(len(centers)):
        for slot in range(BLOCK):
            shares[center, slot] *= total[slot]
            weights[center, slot] *= shares[center, slot] * damping[slot]
    objective = 0.0
    for slot in range(count):
        objective += least[slot] * damping[slot]
    return objective


@summing_kernel
def _sum_pulls(
    points: Floats, centers: Floats, fuzziness: float, start: int, stop: int
) -> tuple[Floats, Floats, float]:
    """For each center the sum of the weights, and of the points' weighted offsets from it; and J."""
    masses, pulls, objective = np.zeros(len(centers)), np.zeros(centers.shape), 0.0
    rows, axes = np.arange(start, stop), np.zeros((points.shape[1], BLOCK))
    shares, weights = np.empty((len(centers), BLOCK)), np.empty((len(centers), BLOCK))
    for first in range(0, len(rows), BLOCK):
        count = min(BLOCK, len(rows) - first)
        gather_block(points, rows, first, count, axes)
        objective += _share_block(axes, count, centers, fuzziness, shares, weights)
        for center in range(len(centers)):
            mass = 0.0
            for slot in range(count):
                mass += weights[center, slot]
            masses[center] += mass
            for axis in range(len(axes)):
                pull, coordinate = 0.0, centers[center, axis]
                for slot in range(count):
                    pull += weights[center, slot] * (axes[axis, slot] - coordinate)
                pulls[center, axis] += pull
    return masses, pulls, objective


@kernel
def _fill_memberships(
    points: Floats, centers: Floats, fuzziness: float, memberships: Floats, start: int, stop: int
) -> None:
    rows, axes = np.arange(start, stop), np.zeros((points.shape[1], BLOCK))
    shares, weights = np.empty((len(centers), BLOCK)), np.empty((len(centers), BLOCK))
    for first in range(0, len(rows), BLOCK):
        count = min(BLOCK, len(rows) - first)
        gather_block(points, rows, first, count, axes)
        _share_block(axes, count, centers, fuzziness, shares, weights)
        for slot in range(count):
            for center in range(len(centers)):
                memberships[rows[first + slot], center] = shares[center, slot]
