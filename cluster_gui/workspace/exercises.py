"""Making up problems that can be worked by hand: small whole numbers, a few steps and no ties."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Integer, Number, Points, Purpose
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.table import Column, Layout, Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.methods.algorithm import HAND_ROUNDS, Algorithm
from cluster_gui.methods.center_method import IteratedModel
from cluster_gui.methods.driver import run
from cluster_gui.methods.result import Result
from cluster_gui.workspace.clustering import Clustering, colored
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.replay import Replay, record

PROBLEMS = Integer(Text("Problems"), Text("How many different problems to make."), maximum=100)
POINTS = Integer(Text("Points in each"), Text("How many points a problem has."), minimum=5, maximum=15)
SERIES = Integer(Text("Series"), Text("The same number gives the same problems."), maximum=9999)

_SIDES = (9, 15, 25, 40)  # The greatest coordinate. It grows while every draw has a tie.
_DRAWS_A_SIDE, _PASSES = 25, 12
_SUITED = 1, 10  # A radius or a threshold outside these cannot part such numbers into groups.
_MOST_FEATURES = 3  # Data with more gets problems in the plane.
_CHOICE = 3  # Fair problems are found this many times over, and the least dull are kept.
_ROUNDS = range(3, HAND_ROUNDS + 1)  # The last one only finds that nothing changes.
_STEPS_A_POINT, _OTHER_STEPS = 3, 3
_STARTING_VARIANCE = 4  # Wide enough that a first E step on such numbers gives more than zeros and ones.
_MOST_NOISE = 0.3
_NUDGE = 1e-6  # Breaks a tie, and is far too small to overturn a real difference between such numbers.


@dataclass(frozen=True)
class Series:
    """What is asked for."""

    problems: int = 4
    points: int = 8
    number: int = 1

    def __post_init__(self) -> None:
        for declared, value in (PROBLEMS, self.problems), (POINTS, self.points), (SERIES, self.number):
            declared.coerce(str(declared.label), value)


class Problem(NamedTuple):
    clustering: Clustering
    replay: Replay


def require_exercisable(like: Result) -> None:
    if reason := like.algorithm.why_not_by_hand():
        raise UserError(str(reason))


def make_problems(like: Result, series: Series) -> list[Problem]:
    """Different problems for the method and settings of a result, for workers."""
    require_exercisable(like)
    found: list[Problem] = []
    wanted = _CHOICE * series.problems
    for problem in islice(_fair_problems(like, series), wanted):
        found.append(problem)
        checkpoint(len(found) / wanted)
    if len(found) < series.problems:
        raise UserError(
            tr(
                "With these settings, {name} gives too few problems of {count} points that have a short "
                "solution and no ties. Try another number of points or clusters, or fewer rounds.",
                name=like.algorithm.about.name,
                count=series.points,
            )
        )
    ranked = sorted(found, key=_dullness)
    # Students who are given different problems should not be able to share an answer.
    own_answers = {_answer(problem): problem for problem in reversed(ranked)}.values()
    kept = sorted(ranked, key=lambda problem: problem not in own_answers)[: series.problems]
    return [problem for problem in found if problem in kept]


def _answer(problem: Problem) -> frozenset[tuple[int, ...]]:
    labels = problem.replay.result.labels
    return frozenset(tuple(np.flatnonzero(labels == label).tolist()) for label in set(labels.tolist()))


def _dullness(problem: Problem) -> tuple[int, int, int]:
    """By its warnings, as of a lost cluster, then its lone points, then how little there is to do."""
    result = problem.replay.result
    return len(result.model.notes), int(np.count_nonzero(result.sizes == 1)), -len(problem.replay)


def _fair_problems(like: Result, series: Series) -> Iterator[Problem]:
    """They end when a long run of draws has given none."""
    random, seen = np.random.default_rng(series.number), set()
    features = len(like.data.features)
    columns = features if features <= _MOST_FEATURES and not like.data.is_matrix else 2
    while True:
        for side in np.tile(np.repeat(_SIDES, _DRAWS_A_SIDE), _PASSES).tolist():
            points = _drawn(random, series.points, columns, side)
            places = frozenset(map(tuple, points.tolist()))
            if len(places) < len(points) or places in seen:
                continue
            with portion(0, 0):
                problem = _posed(like, points, random)
            if problem:
                seen.add(places)
                yield problem
                break
        else:
            return


def _drawn(random: np.random.Generator, count: int, columns: int, side: int) -> Floats:
    """Loose groups, from 1 up: a point at the origin would have no direction."""
    side = max(side, 2 * count) if columns == 1 else side
    groups = random.uniform(1, side, (random.integers(2, 5), columns))
    scatter = random.normal(0, side * random.uniform(0.1, 0.2), (count, columns))
    points = groups[np.arange(count) % len(groups)] + scatter
    return as_floats(random.permutation(points).round().clip(1, side))


def _posed(like: Result, points: Floats, random: np.random.Generator) -> Problem | None:
    """The problem on these points, if it is a fair one."""
    table = _matrix_table(points) if like.data.is_matrix else _point_table(points)
    document = Document(table, algorithm=_settings(like, points, random))
    try:
        data = document.dataset()
        result = run(document.algorithm, data)
        if result.model.estimates:  # A student is told every setting, in round figures.
            stated = {name: _rounded(value) for name, value in result.model.estimates.items()}
            document = replace(document, algorithm=document.algorithm.with_values(**stated))
            result = run(document.algorithm, data)
        if not _has_a_point(result):
            return None
        replay = record(result)
        if len(replay) > _STEPS_A_POINT * len(points) + _OTHER_STEPS or _is_tied(replay, random):
            return None
    except UserError:  # As where a point has equal coordinates, and so no correlation.
        return None
    return Problem(colored(document, result), replay)


def _settings(like: Result, points: Floats, random: np.random.Generator) -> Algorithm:
    """The same settings, but for those that belong to other data. A start is given, never left to chance."""
    algorithm, usual = like.algorithm, type(like.algorithm)()
    changes: dict[str, Any] = {}
    for name, parameter in algorithm.parameters().items():
        value = getattr(algorithm, name)
        is_distance = isinstance(parameter, Number) and parameter.data_units and value is not None
        if isinstance(parameter, Points) or (is_distance and not _SUITED[0] <= value <= _SUITED[1]):
            changes[name] = None
        elif (
            isinstance(parameter, Integer)
            and not parameter.advanced
            and value == getattr(usual, name)
            and (default := value or algorithm.implied().get(name))
        ):
            changes[name] = min(default, _few(len(points)))  # The default, as of MinPts, is for larger data.
    counter, start = algorithm.name_for(Purpose.CLUSTER_COUNT), algorithm.name_for(Purpose.STARTING_CENTERS)
    count = like.settled.value_for(Purpose.CLUSTER_COUNT)
    if counter and count:
        count = count if counter not in like.model.estimates else min(max(count, 2), _few(len(points)))
        changes[counter] = count
    if start and count and (getattr(algorithm, start) or algorithm.starts_at_random(like.data)):
        changes[start] = points[np.sort(random.permutation(len(points))[:count])].tolist()
    if (partition := algorithm.name_for(Purpose.STARTING_PARTITION)) and getattr(algorithm, partition):
        changes[partition] = random.permutation(np.arange(len(points)) % count).tolist()
    if (variance := algorithm.name_for(Purpose.STARTING_VARIANCE)) and not changes.get(
        variance, getattr(algorithm, variance)
    ):
        changes[variance] = _STARTING_VARIANCE
    return algorithm.with_values(**changes)


def _few(points: int) -> int:
    return math.ceil(points / 3)


def _rounded(estimate: float) -> float:
    """To a half, or a smaller figure to one digit."""
    return round(2 * estimate) / 2 if estimate >= 1 else float(f"{estimate:.1g}")


def _has_a_point(result: Result) -> bool:
    """Whether there are some clusters to find, in a few rounds if the method has rounds."""
    rows, model = len(result.data), result.model
    if isinstance(model, IteratedModel):
        limit = result.parameters.get("max_iter") or _ROUNDS[0]
        if not min(limit, _ROUNDS[0]) <= model.rounds <= _ROUNDS[-1]:
            return False
    most = max(rows // 2, result.algorithm.value_for(Purpose.CLUSTER_COUNT) or 0)
    return 2 <= result.cluster_count <= min(most, rows - 1) and result.noise_count <= _MOST_NOISE * rows


def _is_tied(replay: Replay, random: np.random.Generator) -> bool:
    """Whether a step says so, or the steps change with the seed or when the points are nudged either way."""
    if any(question.is_tied for scene in replay.steps for question in scene.questions):
        return True
    algorithm, data = replay.result.algorithm, replay.result.data
    nudge = random.uniform(-_NUDGE, _NUDGE, data.points.shape)
    if data.is_matrix:
        nudge = np.tril(nudge, -1) + np.tril(nudge, -1).T
    # A distance that equals a threshold is inside it, which is no tie.
    widened = {
        name: value * (1 + 100 * _NUDGE)
        for name, parameter in algorithm.parameters().items()
        if isinstance(parameter, Number) and parameter.data_units and (value := getattr(algorithm, name))
    }
    algorithm = algorithm.with_values(**widened).with_value_for(Purpose.SEED, int(random.integers(1, 10**6)))
    others = (record(run(algorithm, replace(data, points=data.points + each))) for each in (nudge, -nudge))
    return any(_course(other) != _course(replay) for other in others)


def _course(replay: Replay) -> list[list[int]]:
    return [replay[step].labels.tolist() for step in range(len(replay))]


def _point_table(points: Floats) -> Table:
    named = zip("xyz", points.T, strict=False)
    return Table(tuple(Column(name, Role.FEATURE, values.copy()) for name, values in named))


def _matrix_table(points: Floats) -> Table:
    """City-block distances are whole numbers, and obey the triangle inequality."""
    distances = np.abs(points[:, None] - points).sum(axis=2)
    columns = (Column(f"x{number}", Role.FEATURE, row) for number, row in enumerate(distances, 1))
    return Table(tuple(columns), declared_layout=Layout.DISTANCES)
