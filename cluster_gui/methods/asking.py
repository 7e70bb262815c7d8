"""The questions that several methods ask: which center, which medoid, what mean. Large data has none."""

from collections.abc import Callable, Sequence

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints
from cluster_gui.core.marks import Highlight
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.methods.center_scenes import center_name, center_names
from cluster_gui.methods.questions import Option, PickBest, TypePoint
from cluster_gui.methods.steps import Question, StepTable

_ASKED_POINTS = 3  # Of a step that places every point: the closest calls.
_ASKED_MEANS = 3
_MOST_COORDINATES = 6  # With more, nobody works out a distance or a mean by hand.


def is_askable(data: Dataset) -> bool:
    return len(data) <= TABLE_ROWS


def least_of(figures: Floats) -> Flags:
    """Which figures are the least, or tie with it. NaN is never."""
    known = np.nan_to_num(figures, nan=np.inf)
    flags: Flags = known <= known.min() + TOLERANCE * abs(known.min())
    return flags


def row_options(data: Dataset, rows: Ints) -> list[Option]:
    return [Option(data.name(row), data.points[[row]]) for row in rows.tolist()]


def pair_distances(data: Dataset) -> StepTable:
    names = data.names()
    return StepTable(Text("The distances"), names, names, data.geometry.between(np.arange(len(data))))


def arrival_questions(
    data: Dataset, row: int, centers: Floats, label: int, threshold: float
) -> list[Question]:
    """Which center a row joins as it is read, or whether it starts a cluster."""
    if not is_askable(data):
        return []
    name, point = data.name(row), data.points[[row]]
    [distances] = data.geometry.distances(point, centers)
    is_new = label == len(centers)
    nearest = np.nan_to_num(distances, nan=np.inf).min()

    def fact(option: int) -> Text:
        if option < len(centers):
            return _distance_fact(name, distances[option], option)
        return Text(
            "The nearest center is {nearest} away, and {nearest} {sign} T = {threshold}.",
            nearest=nearest,
            sign=">" if is_new else "≤",
            threshold=threshold,
        )

    prompt = Text(
        "{point} is read, and T = {threshold}. Which center does it join, or does it start a new cluster?",
        point=name,
        threshold=threshold,
    )
    options = [*_center_options(centers), Option(Text("New cluster"), point)]
    best = np.append(least_of(distances) & (not is_new), is_new)
    return [_pick(prompt, options, label, best, fact, _beside_centers(data, [row], centers), point)]


def nearest_questions(data: Dataset, centers: Floats, labels: Ints) -> list[Question]:
    """Which center a point joins, for the points that are most nearly tied."""
    if not is_askable(data) or len(centers) < 2:
        return []
    distances = data.geometry.distances(data.points, centers)
    nearest, second = np.sort(distances, axis=1).T[:2]
    apart = np.flatnonzero((nearest > 0) & np.isfinite(second))
    closest_calls = apart[np.argsort(second[apart] / nearest[apart], kind="stable")[:_ASKED_POINTS]]

    def question(row: int) -> Question:
        name = data.name(row)
        return _pick(
            Text("Which center does {point} join?", point=name),
            _center_options(centers),
            int(labels[row]),
            least_of(distances[row]),
            lambda center: _distance_fact(name, distances[row, center], center),
            _beside_centers(data, [row], centers),
            data.points[[row]],
        )

    return list(map(question, sorted(closest_calls.tolist())))


def mean_questions(data: Dataset, centers: Floats, labels: Ints) -> list[Question]:
    """Where the centers move to, for those that go to the mean of several points."""
    if not (is_askable(data) and _has_plain_coordinates(data)):
        return []
    questions: list[Question] = []
    ranges = np.ptp(data.points, axis=0)
    for cluster, center in enumerate(centers):
        rows, name = np.flatnonzero(labels == cluster), center_name(cluster)
        points = data.points[rows]
        if len(rows) < 2 or not np.allclose(points.mean(axis=0), center, atol=TOLERANCE * ranges.max()):
            continue
        working = Text(
            "{center} = {total} / {count} = {mean}.",
            center=name,
            total=points.sum(axis=0),
            count=len(rows),
            mean=center.copy(),
        )
        question = TypePoint(
            prompt=Text("Where does {center} move to? Type its coordinates.", center=name),
            given=StepTable(Text("The points"), list(map(data.name, rows.tolist())), data.axes, points),
            marks=[Highlight(points)],
            answer=center.copy(),
            ranges=ranges,
            working=working,
        )
        questions.append(question)
    return questions[:_ASKED_MEANS]


def farthest_questions(data: Dataset, centers: Ints, chosen: int | None, threshold: float) -> list[Question]:
    """Which row is the next center after those rows, if any. The second is chosen whatever the threshold."""
    if not is_askable(data) or len(centers) == len(data):
        return []
    rows = np.setdiff1d(np.arange(len(data)), centers)
    gaps = data.geometry.between(centers).min(axis=0)[rows]
    options, best = row_options(data, rows), least_of(-gaps) & (chosen is not None)
    prompt = Text("Which point is the next center?")
    if len(centers) > 1 or chosen is None:
        prompt = Text("T = {threshold}. Which point is the next center, if any?", threshold=threshold)
        options.append(Option(Text("No further center"), data.points[:0]))
        best = np.append(best, chosen is None)

    def fact(option: int) -> Text:
        if option < len(rows):
            return Text(
                "{point} is {gap} from its nearest center.", point=options[option].name, gap=gaps[option]
            )
        return Text(
            "The greatest distance to a nearest center is {gap}, and {gap} {sign} T = {threshold}.",
            gap=gaps.max(),
            sign="≤" if chosen is None else ">",
            threshold=threshold,
        )

    answer = len(rows) if chosen is None else int(np.searchsorted(rows, chosen))
    given = _beside_centers(data, rows.tolist(), data.points[centers])
    return [_pick(prompt, options, answer, best, fact, given)]


def medoid_questions(data: Dataset, medoids: Ints, chosen: int) -> list[Question]:
    """Which row is added to those medoids."""
    if not is_askable(data):
        return []
    given, rows = pair_distances(data), np.setdiff1d(np.arange(len(data)), medoids)
    totals = np.array([_total(given.values, [*medoids, row]) for row in rows])
    options = row_options(data, rows)

    def fact(option: int) -> Text:
        return Text(
            "With {point}, the total distance is {total}.", point=options[option].name, total=totals[option]
        )

    prompt = Text(
        "Which point, as medoid {center}, gives the least total distance?", center=center_name(len(medoids))
    )
    return [_pick(prompt, options, int(np.searchsorted(rows, chosen)), least_of(totals), fact, given)]


def swap_questions(data: Dataset, medoids: Ints, cluster: int, row: int) -> list[Question]:
    """Which of those medoids the row replaces."""
    if not is_askable(data) or len(medoids) < 2:
        return []
    given, options, name = pair_distances(data), row_options(data, medoids), data.name(row)
    totals = np.array([_total(given.values, [*medoids[medoids != old], row]) for old in medoids])

    def fact(option: int) -> Text:
        return Text(
            "With {new} in place of {old}, the total distance is {total}.",
            new=name,
            old=options[option].name,
            total=totals[option],
        )

    prompt = Text("{point} is swapped in. Which medoid does it replace?", point=name)
    return [_pick(prompt, options, cluster, least_of(totals), fact, given, data.points[[row]])]


def _total(distances: Floats, medoids: list[int]) -> float:
    return float(distances[medoids].min(axis=0).sum())


def _pick(
    prompt: Text,
    options: Sequence[Option],
    answer: int,
    best: Flags,
    fact: Callable[[int], Text],
    given: StepTable,
    ringed: Floats | None = None,
) -> PickBest:
    return PickBest(
        prompt=prompt,
        given=given,
        marks=[] if ringed is None else [Highlight(ringed)],
        is_tied=int(best.sum()) > 1,
        options=options,
        answer=[int(answer)],
        is_best=lambda option: bool(best[option]),
        fact=fact,
    )


def _center_options(centers: Floats) -> list[Option]:
    return [Option(center_name(center), centers[[center]]) for center in range(len(centers))]


def _distance_fact(name: str, distance: float, center: int) -> Text:
    measured = Text("{distance} from {center}", distance=distance, center=center_name(center))
    return Text("{point} is {distances}.", point=name, distances=measured)


def _has_plain_coordinates(data: Dataset) -> bool:
    return len(data.axes) <= _MOST_COORDINATES and not (data.is_matrix or data.sphere or data.encoding.levels)


def _beside_centers(data: Dataset, rows: list[int], centers: Floats) -> StepTable:
    """The coordinates of the rows and the centers; or else the distances, if those cannot be worked out."""
    names, points = list(map(data.name, rows)), data.points[rows]
    if _has_plain_coordinates(data):
        names += center_names(len(centers))
        return StepTable(Text("The points"), names, data.axes, np.vstack([points, centers]))
    distances = data.geometry.distances(points, centers)
    return StepTable(Text("Distances to the centers"), names, center_names(len(centers)), distances)
