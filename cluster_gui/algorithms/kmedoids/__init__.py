"""k-medoids: PAM with FasterPAM's swaps, run on samples (CLARA) when the rows are many."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.algorithms.kmedoids.kernels import Pam, Swap, swap_changes
from cluster_gui.core.arrays import Floats, Ints, sample_rows
from cluster_gui.core.marks import Highlight, Links, Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.data.normed import Space, measure
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.distances import TOLERANCE, Norm, reach
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import OUTPUT
from cluster_gui.methods.center_scenes import (
    LISTED_CENTERS,
    center_marks,
    center_name,
    nearest_caption,
    spokes,
)
from cluster_gui.methods.common_parameters import METRIC, POWER, SEED, K
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.measuring import distances_table, nearest_center_reason, place_new_rows
from cluster_gui.methods.notes import too_few_distinct
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps, StepTable
from cluster_gui.methods.stored import POINT_PER_CLUSTER, Stored

BUILD, SWAP, STOP, ASSIGN, SAMPLE = range(5)
EXACT_ROWS = 5000  # Their table of distances takes 200 MB.
SAMPLES = 5
_SAMPLE_ROWS = 2000


class _Solution(NamedTuple):
    medoids: Ints
    labels: Ints
    total: float


@dataclass(frozen=True, kw_only=True)
class KMedoids(Algorithm):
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
            Text("k times, add the medoid that lowers the total distance most"),
            Text("For each row: swap it for a medoid if that lowers the total"),
            Text("Stop when no swap lowers the total"),
            Text("Give each row to its nearest medoid"),
            Text("On large data: do this on samples, and keep the best"),
            OUTPUT,
        ),
        figures={"total_distance": Text("Total distance")},
    )
    stored = Stored(parts=("centers",), details={"center_rows": POINT_PER_CLUSTER})

    k: int | None = K.default(None)
    metric: str = METRIC.default("euclidean")
    p: float = POWER.default(2.0)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps:
        space, points = measure(data, self.metric, self.p)
        k = self.k or estimate_k(points, self.seed)
        size, notes = _table_rows(len(data), k), []
        if size == len(data):
            solution = yield from _on_every_row(data, points, space, k)
        else:
            solution = yield from _on_samples(data, points, space.norm, k, size, self.seed)
            notes.append(
                Text(
                    "The medoids are the best found on {samples} samples of {size} rows (CLARA).",
                    samples=SAMPLES,
                    size=size,
                )
            )
        yield Step(1.0, partial(_assignment_scene, data, space, solution))
        centers = data.points[solution.medoids]
        if len(centers) < k:
            notes.append(too_few_distinct(len(centers), k))
        return Outcome(
            solution.labels,
            centers,
            estimates=self.estimated(k=k),
            figures={"total_distance": solution.total},
            details={"center_rows": solution.medoids},
            notes=notes,
            marks=center_marks(centers),
        )

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert outcome.centers is not None
        space, label = measure(data, self.metric, self.p)[0], outcome.labels[point]
        return Text(
            "{reason} Its medoid is {medoid}.",
            reason=nearest_center_reason(data, space, outcome.centers, point, label),
            medoid=data.name(outcome.details["center_rows"][label]),
        )

    def predict(self, data: Dataset, outcome: Outcome, points: Floats) -> Ints:
        assert outcome.centers is not None
        return place_new_rows(measure(data, self.metric, self.p)[0], points, outcome.centers)

    def cost(self, rows: int, columns: int) -> Cost:
        k = min(self.k or 16, rows)
        size, per_axis = _table_rows(rows, k), 4e-8 if self.metric == "minkowski" else 3e-10
        seconds = size**2 * (1.5e-8 + columns * per_axis)
        if size < rows:
            seconds = SAMPLES * (seconds + rows * (k + 16) * columns * per_axis)
        return Cost(seconds, memory=8 * size**2 + rows * (columns + 8) * 8)


def _table_rows(rows: int, k: int) -> int:
    return rows if rows <= EXACT_ROWS else min(rows, max(_SAMPLE_ROWS, 40 + 2 * k))


def _on_every_row(data: Dataset, points: Floats, space: Space, k: int) -> Generator[Step, None, _Solution]:
    pam = Pam(points, space.norm)
    for before, count in data.spans(min(k, len(data))):
        pam.build(count)
        if len(pam.medoids) == before:
            break
        yield Step(count / k / 2, partial(_build_scene, data, space, pam, before))
        if len(pam.medoids) < count:
            break
    for number, swap in enumerate(pam.swaps()):
        yield Step((1 + number / (number + 3 * k)) / 2, partial(_swap_scene, data, pam, swap))
    yield Step(1.0, partial(_stop_scene, data, pam))
    return _Solution(pam.medoids, pam.labels, pam.total)


def _on_samples(
    data: Dataset, points: Floats, norm: Norm, k: int, size: int, seed: int
) -> Generator[Step, None, _Solution]:
    best = None
    for number in range(SAMPLES):
        rows = sample_rows(len(points), size, seed * SAMPLES + number)
        if best:
            rows = np.union1d(rows, best.medoids)
        pam = Pam(points[rows], norm)
        pam.build(k)
        for _ in pam.swaps():
            pass
        found = _extend_to_all(points, norm, rows[pam.medoids], k)
        if not best or found.total < best.total * (1 - TOLERANCE):
            best = found
        yield Step((number + 1) / SAMPLES, partial(_sample_scene, data, number, size, found, best))
    assert best
    return best


def _extend_to_all(points: Floats, norm: Norm, medoids: Ints, k: int) -> _Solution:
    """A sample of mostly equal rows may lack `k` distinct ones; the farthest rows make up the number."""
    while True:
        labels, distances = nearest_centers(points, points[medoids], norm)
        if len(medoids) == k or distances.max() <= reach(0.0, norm):
            return _Solution(medoids, labels, float(distances.sum()))
        medoids = np.append(medoids, distances.argmax())


def _marks(data: Dataset, medoids: Ints, labels: Ints) -> list[Mark]:
    centers = data.points[medoids]
    return spokes(data, labels, centers) + center_marks(centers)


def _named(data: Dataset, medoids: Ints) -> list[str]:
    listed = medoids[:LISTED_CENTERS]
    names = [f"{center_name(cluster)} = {data.name(row)}" for cluster, row in enumerate(listed)]
    return names + ["…"] * (len(medoids) > len(listed))


def _swap_table(data: Dataset, pam: Pam, medoids: Ints, lit: list[tuple[int, int]]) -> StepTable | None:
    if len(data) > TABLE_ROWS:
        return None
    changes = swap_changes(pam.table, medoids)
    changes[np.abs(changes) <= TOLERANCE * pam.total] = 0.0
    changes[medoids] = np.nan
    names = data.names()
    title = Text("Change in the total if the row replaces the medoid")
    return StepTable(title, names, [names[row] for row in medoids], changes, lit)


def _build_scene(data: Dataset, space: Space, pam: Pam, before: int) -> Scene:
    row = pam.medoids[before]
    facts = {"point": data.name(row), "center": center_name(before), "total": pam.total}
    if len(pam.medoids) > before + 1:
        caption = Text(
            "With {count} medoids, the total distance is {total}.", count=len(pam.medoids), **facts
        )
    elif before:
        caption = Text(
            "Adding {point} as medoid {center} lowers the total distance most, to {total}.", **facts
        )
    else:
        caption = Text(
            "{point} has the least total distance to all rows, {total}, so it is medoid Z1.", **facts
        )
    return Scene(
        Text("Choose {center} = {position}", center=center_name(before), position=data.points[row]),
        caption,
        pam.labels,
        BUILD,
        [*_marks(data, pam.medoids, pam.labels), Highlight(data.points[[row]])],
        distances_table(data, space, data.points[pam.medoids], pam.labels),
    )


def _swap_scene(data: Dataset, pam: Pam, swap: Swap) -> Scene:
    old, new, before = data.points[[swap.old]], data.points[[swap.new]], pam.medoids.copy()
    before[swap.cluster] = swap.old
    names = {"old": data.name(swap.old), "new": data.name(swap.new)}
    caption = Text(
        "With {new} in place of {old} as medoid {center}, the total distance falls by {gain}, "
        "from {before} to {total}.",
        center=center_name(swap.cluster),
        gain=-swap.change,
        before=pam.total - swap.change,
        total=pam.total,
        **names,
    )
    trail = Links(old, new, np.array([swap.cluster]), dashed=False)
    marks = [*_marks(data, pam.medoids, pam.labels), trail, Highlight(new)]
    table = _swap_table(data, pam, before, [(swap.new, swap.cluster)])
    return Scene(Text("Swap {old} for {new}", **names), caption, pam.labels, SWAP, marks, table)


def _stop_scene(data: Dataset, pam: Pam) -> Scene:
    caption = Text(
        "No swap lowers the total distance of {total}. The medoids are {medoids}.",
        total=pam.total,
        medoids=_named(data, pam.medoids),
    )
    marks, table = _marks(data, pam.medoids, pam.labels), _swap_table(data, pam, pam.medoids, [])
    return Scene(Text("No better swap"), caption, pam.labels, STOP, marks, table)


def _sample_scene(data: Dataset, number: int, size: int, found: _Solution, best: _Solution) -> Scene:
    caption = Text(
        "The medoids of this sample of {size} rows give all rows a total distance of {total}. "
        "The least so far is {least}.",
        size=size,
        total=found.total,
        least=best.total,
    )
    title = Text("Sample {number} of {samples}", number=number + 1, samples=SAMPLES)
    return Scene(title, caption, found.labels, SAMPLE, _marks(data, found.medoids, found.labels))


def _assignment_scene(data: Dataset, space: Space, solution: _Solution) -> Scene:
    medoids, labels, _ = solution
    return Scene(
        Text("Give each row to its nearest medoid"),
        nearest_caption(data, labels, len(medoids)),
        labels,
        ASSIGN,
        _marks(data, medoids, labels),
        distances_table(data, space, data.points[medoids], labels),
    )
