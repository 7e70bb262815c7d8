"""k-medoids: PAM with FasterPAM's swaps, run on samples (CLARA) when the rows are many."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cluster_gui.algorithms.kmedoids.kernels import Pam
from cluster_gui.algorithms.kmedoids.story import (
    Medoids,
    assignment_scene,
    build_scene,
    given_scene,
    polish_scene,
    sample_scene,
    stop_scene,
    swap_scene,
)
from cluster_gui.core.arrays import Ints, as_ints, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import PointList
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.geometry import Geometry, Need
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.labels import without_empty
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import OUTPUT, FormulaLine
from cluster_gui.methods.center_method import CenterMethod
from cluster_gui.methods.common_parameters import CENTERS, METRIC, POWER, SEED, WINDOW, K
from cluster_gui.methods.estimate_k import estimate_k, settle_k
from cluster_gui.methods.measuring import first_center, nearest_center_reason
from cluster_gui.methods.model import CenterModel, PointPerCluster, reported
from cluster_gui.methods.notes import too_few_distinct
from cluster_gui.methods.steps import Step, Steps

EXACT_ROWS = 5000  # Their table of distances takes 200 MB.
SAMPLES = 5
_SAMPLE_ROWS = 2000
_POLISHING_ROUNDS = 8
_RIVALS = 24  # Rows near a cluster's mean that may replace its medoid.
_WORTHWHILE = 1e-4  # Of the total distance: a round that gains less is the last.
_MEMBERS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False, kw_only=True)
class MedoidModel(CenterModel):
    center_rows: PointPerCluster
    total_distance: float = reported(Text("Total distance"))


@dataclass(frozen=True, kw_only=True)
class KMedoids(CenterMethod[MedoidModel]):
    about = About(
        Text("k-medoids (PAM)"),
        Family.PROTOTYPE,
        Text(
            "Like k-means, but each center is one of the rows. "
            "It takes any distance, and outliers sway it less."
        ),
        "L. Kaufman and P. J. Rousseeuw, Finding Groups in Data (1990), chapters 2 and 3; E. Schubert and "
        "P. J. Rousseeuw, Fast and eager k-medoids clustering, Information Systems 101 (2021).",
        (
            Text("Take the given medoids, or k times add the one that lowers the total distance most"),
            FormulaLine(
                Text("Swap a medoid for another row if that lowers the total"),
                "Σ_i min_j d(x_i, Z_j)",
            ),
            Text("Stop when no swap lowers the total"),
            Text("Give each row to its nearest medoid"),
            Text("On large data: do this on samples, and keep the best"),
            OUTPUT,
        ),
        needs=Need.DISSIMILARITIES,
    )

    k: int | None = K.default(None)
    centers: PointList | None = replace(
        CENTERS,
        help=Text(
            "Starting medoids for classic PAM: rows by name, such as A; B, or the rows nearest to points."
        ),
    ).default(None)
    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps[MedoidModel]:
        k = self.k or len(self.centers or ()) or estimate_k(data.geometry.points, self.seed)
        size, notes = _table_rows(len(data), k), []
        if self.centers:
            k = settle_k(data.points, self.k, self.centers, self.seed)
            solution = yield from _from_given(data, self.centers)
        elif size == len(data):
            solution = yield from _on_every_row(data, k)
        else:
            solution = yield from _on_samples(data, k, size, self.seed)
            notes.append(
                Text(
                    "The medoids are the best found on {samples} samples of {size} rows (CLARA), "
                    "then improved among all rows.",
                    samples=SAMPLES,
                    size=size,
                )
            )
        # Without the triangle inequality, a medoid that is 0 from an earlier one may be left with no row.
        labels, filled = without_empty(solution.labels, len(solution.medoids))
        solution = Medoids(solution.medoids[filled], labels, solution.total)
        yield Step(1.0, partial(assignment_scene, data, solution))
        centers = data.points[solution.medoids]
        if len(centers) < k:
            notes.append(too_few_distinct(len(centers), k))
        return MedoidModel(
            labels=solution.labels,
            centers=centers,
            center_rows=solution.medoids,
            total_distance=solution.total,
            estimates=self.estimated(k=k),
            notes=notes,
        )

    def starts_at_random(self, data: Dataset) -> bool:
        return len(data) > EXACT_ROWS and not self.centers

    def explain(self, data: Dataset, model: MedoidModel, point: int) -> Text:
        label = model.labels[point]
        return Text(
            "{reason} Its medoid is {medoid}.",
            reason=nearest_center_reason(data, model.centers, point, label),
            medoid=data.name(model.center_rows[label]),
        )

    def cost(self, rows: int, columns: int) -> Cost:
        distance, k = self.distance(), min(self.k or 16, rows)
        size = _table_rows(rows, k)
        seconds = size**2 * 1e-8 + distance.table_seconds(size, columns)
        if self.centers:
            seconds += size**2 * len(self.centers) * 1e-8
        elif size < rows:
            seconds = SAMPLES * (seconds + rows * (k + 16) * distance.pair_cost(columns) * 2e-10)
        return Cost(seconds, memory=8 * size**2 + rows * (distance.coordinates(columns) + 8) * 8)


def _table_rows(rows: int, k: int) -> int:
    return rows if rows <= EXACT_ROWS else min(rows, max(_SAMPLE_ROWS, 40 + 2 * k))


def _on_every_row(data: Dataset, k: int) -> Generator[Step, None, Medoids]:
    pam = Pam(data.geometry.table())
    for before, count in data.spans(min(k, len(data))):
        pam.build(count)
        if len(pam.medoids) == before:
            break
        yield Step(count / k / 2, partial(build_scene, data, pam, before))
        if len(pam.medoids) < count:
            break
    for number, swap in enumerate(pam.swaps()):
        yield Step((1 + number / (number + 3 * k)) / 2, partial(swap_scene, data, pam, swap))
    yield Step(1.0, partial(stop_scene, data, pam))
    return Medoids(pam.medoids, pam.labels, pam.total)


def _from_given(data: Dataset, centers: PointList) -> Generator[Step, None, Medoids]:
    if len(data) > EXACT_ROWS:
        raise UserError(
            tr(
                "Classic PAM takes at most {rows} rows. Leave out the centers to work on samples.",
                rows=EXACT_ROWS,
            )
        )
    if len(set(centers)) < len(centers):
        raise UserError(tr("Two of the starting medoids are the same."))
    pam = Pam(data.geometry.table())
    for center in centers[: len(data)]:
        pam.add(first_center(data, center, taken=pam.medoids))
    yield Step(0.0, partial(given_scene, data, pam))
    for number, swap in enumerate(pam.best_swaps(), 1):
        yield Step(number / (number + len(centers)), partial(swap_scene, data, pam, swap))
    yield Step(1.0, partial(stop_scene, data, pam))
    return Medoids(pam.medoids, pam.labels, pam.total)


def _on_samples(data: Dataset, k: int, size: int, seed: int) -> Generator[Step, None, Medoids]:
    best = None
    for number in range(SAMPLES):
        rows = sample_rows(len(data), size, seed * SAMPLES + number)
        if best:
            rows = np.union1d(rows, best.medoids)
        pam = Pam(data.geometry.take(rows).table())
        pam.build(k)
        for _ in pam.swaps():
            pass
        found = _extend_to_all(data.geometry, rows[pam.medoids], k)
        if not best or found.total < best.total * (1 - TOLERANCE):
            best = found
        yield Step((number + 1) / SAMPLES, partial(sample_scene, data, number, SAMPLES, size, found, best))
    assert best
    polished = _polished(data.geometry, best)
    yield Step(1.0, partial(polish_scene, data, best, polished))
    return polished


def _polished(geometry: Geometry, solution: Medoids) -> Medoids:
    """A sample seldom holds a cluster's most central row, so the medoids move on among all rows."""
    for _ in range(_POLISHING_ROUNDS):
        order = np.argsort(solution.labels, kind="stable")
        clusters = np.split(
            order, np.bincount(solution.labels, minlength=len(solution.medoids)).cumsum()[:-1]
        )
        medoids = [_most_central(geometry, *each) for each in zip(solution.medoids, clusters, strict=True)]
        before, solution = solution, _extend_to_all(geometry, as_ints(medoids), len(medoids))
        if solution.total >= before.total * (1 - _WORTHWHILE):
            break
    return solution


def _most_central(geometry: Geometry, medoid: int, members: Ints) -> int:
    if not len(members):
        return medoid
    places = geometry.points[members]
    nearest = np.argsort(np.square(places - places.mean(axis=0)).sum(axis=1), kind="stable")[:_RIVALS]
    rivals, totals = np.append(medoid, members[nearest]), np.zeros(len(nearest) + 1)
    for start in range(0, len(members), _MEMBERS_AT_ONCE):
        checkpoint()
        totals += geometry.between(rivals, members[start : start + _MEMBERS_AT_ONCE]).sum(axis=1)
    return int(rivals[np.argmax(totals <= totals.min() * (1 + TOLERANCE))])


def _extend_to_all(geometry: Geometry, medoids: Ints, k: int) -> Medoids:
    """A sample of mostly equal rows may lack `k` distinct ones; the farthest rows make up the number."""
    while True:
        labels, distances = geometry.nearest(medoids)
        if len(medoids) == k or distances.max() <= geometry.limit(0.0):
            return Medoids(medoids, labels, float(distances.sum()))
        medoids = np.append(medoids, distances.argmax())
