"""How a result changes with the choices that made it: the scaling, the distance and the linkage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cluster_gui.analysis.choice_of_k import present_k
from cluster_gui.analysis.comparison import disagreement
from cluster_gui.analysis.memo import once_per_result
from cluster_gui.analysis.sweep import LEAST_ROWS, affordable_points, size_if_sampled, unwatched
from cluster_gui.core.arrays import Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Choice, Purpose
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.preparation import prepare
from cluster_gui.data.settings import SCALE
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.driver import run
from cluster_gui.methods.result import Result

AGREEMENT_SOURCE = (
    "Steinley (2004). Properties of the Hubert-Arabie adjusted Rand index. "
    "Psychological Methods 9(3), 386-396."
)
HOLDS, PARTLY_HOLDS = 0.8, 0.65  # Steinley's good and moderate recovery, as adjusted Rand indices.
# Those that suit any table of measurements. The others are for one kind of data, and would only mislead.
_RIVAL_DISTANCES = "euclidean", "manhattan", "chebyshev", "cosine"
_RIVAL_SCALINGS = "none", "zscore", "minmax", "robust"
_SENSITIVITY_SECONDS = 5.0
_MOST_ROWS = 20_000


class OtherChoice(NamedTuple):
    """The same analysis with one choice changed."""

    parameter: Choice
    value: str
    algorithm: Algorithm


class Variation(NamedTuple):
    """What came of an alternative."""

    parameter: Choice
    value: str
    cluster_count: int
    agreement: float  # The adjusted Rand index with the result.
    movers: Ints  # The table rows that are outside their cluster's partner.
    moved: float  # Their share of the rows compared.

    @property
    def verdict(self) -> Text:
        if not self.moved:
            return Text("identical")
        if self.agreement >= HOLDS:
            return Text("much the same")
        return Text("partly the same") if self.agreement >= PARTLY_HOLDS else Text("different")


@dataclass(frozen=True, eq=False)
class Sensitivity:
    variations: Sequence[Variation]
    notes: Sequence[Text]
    sampled_rows: int | None

    def by_choice(self) -> dict[Choice, list[Variation]]:
        grouped: dict[Choice, list[Variation]] = {}
        for variation in self.variations:
            grouped.setdefault(variation.parameter, []).append(variation)
        return grouped


@once_per_result
def check_sensitivity(result: Result) -> Sensitivity:
    """Change one choice at a time, keeping k. A UserError says why nothing can be compared."""
    if result.cluster_count < 2:
        raise UserError(tr("There must be at least two clusters to compare."))
    data, alternatives = result.data, list(_alternatives(result))
    runnable = [each.algorithm for each in alternatives if not each.algorithm.refusal(data.usual_distance)]
    least = max(LEAST_ROWS, 3 * result.cluster_count)
    points = affordable_points(data, runnable, max(_MOST_ROWS, least), least, _SENSITIVITY_SECONDS)
    sample, sampled_rows = unwatched(data, points), size_if_sampled(len(points), data)
    # A sample is compared with itself, so that the sampling is not counted as a change.
    baseline = run(_carried_over(result), sample) if sampled_rows else result
    variations = []
    refused: dict[Choice, list[Text]] = {}
    for place, (parameter, value, algorithm) in enumerate(alternatives):
        try:
            with portion(place / len(alternatives), (place + 1) / len(alternatives)):
                checkpoint(0)
                subject = _rescaled(data, value, points) if parameter is SCALE else sample
                if parameter is SCALE and np.array_equal(subject.points, sample.points):
                    continue
                other = run(algorithm, subject)
        except UserError:
            refused.setdefault(parameter, []).append(parameter.options[value])
            continue
        compared = disagreement(baseline, other)
        movers = compared.rows[compared.differs]
        moved = len(movers) / len(compared.rows)
        variations.append(
            Variation(parameter, value, other.cluster_count, compared.adjusted_rand, movers, moved)
        )
    if not variations:
        raise UserError(tr("No other scaling, distance or linkage applies to this method and data."))
    notes = [
        Text(
            "{choice}: {options} cannot be used with this method and data.",
            choice=parameter.label,
            options=options,
        )
        for parameter, options in refused.items()
    ]
    if _with_present_k(result) != _carried_over(result):
        notes.append(Text("Settings in the data's units were estimated anew for each run."))
    if sampled_rows:
        notes.append(Text("The runs were compared on a sample of {rows} rows.", rows=sampled_rows))
    return Sensitivity(variations, notes, sampled_rows)


def _with_present_k(result: Result) -> Algorithm:
    return result.settled.with_value_for(Purpose.CLUSTER_COUNT, present_k(result))


def _carried_over(result: Result) -> Algorithm:
    """The settings that keep their meaning under another scaling or distance."""
    return _with_present_k(result).without_data_units()


def _alternatives(result: Result) -> Iterator[OtherChoice]:
    algorithm = _carried_over(result)
    ignores_scale = result.data.is_matrix or result.data.sphere or result.suited.distance().ignores_scale
    for scale in _RIVAL_SCALINGS:
        if scale != result.data.encoding.scale and not ignores_scale:
            yield OtherChoice(SCALE, scale, algorithm)
    for name, parameter in algorithm.parameters().items():
        if not (isinstance(parameter, Choice) and algorithm.applies(name)):
            continue
        distances = () if result.data.is_matrix else _RIVAL_DISTANCES
        rivals = {Purpose.DISTANCE: distances, Purpose.VARIANT: tuple(parameter.options)}
        for value in rivals.get(parameter.purpose, ()) if parameter.purpose else ():
            if value in parameter.options and value != getattr(algorithm, name):
                yield OtherChoice(parameter, value, algorithm.with_values(**{name: value}))


def _rescaled(data: Dataset, scale: str, points: Ints) -> Dataset:
    rescaled = prepare(data.table, replace(data.preparation, scale=scale))
    return unwatched(rescaled, np.searchsorted(rescaled.rows, data.rows[points]))
