"""Affinity propagation: points pass messages until some emerge as exemplars."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.affinity_propagation.kernels import STEADY_ROUNDS, Messages
from cluster_gui.algorithms.affinity_propagation.story import (
    exchange_scene,
    exemplars_scene,
    responsibility_scene,
    similarity_scene,
)
from cluster_gui.core.arrays import Flags, Floats, Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Number
from cluster_gui.core.progress import cancelable
from cluster_gui.core.python_source import call, keywords
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.data.geometry import Geometry, Need
from cluster_gui.kernels.centers.starts import kmeans_labels
from cluster_gui.kernels.distinct import Distinct
from cluster_gui.kernels.labels import without_empty
from cluster_gui.methods.algorithm import HAND_ROUNDS, About, Cost, Family
from cluster_gui.methods.captions import FormulaLine
from cluster_gui.methods.center_method import CenterMethod, IteratedModel
from cluster_gui.methods.common_parameters import MAX_ITER, METRIC, POWER, WINDOW
from cluster_gui.methods.equivalent import TIES, Equivalent, library_metric
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.measuring import nearest_center_reason
from cluster_gui.methods.model import PointPerCluster
from cluster_gui.methods.steps import Step, Steps

MOST_ROWS = 5000  # Its three tables then take 600 MB.
_LIGHT, _HEAVY = (
    0.5,
    0.9,
)  # Dampings. The light one is tried first, except on many rows, where it seldom settles.
_LIGHT_ROWS, _LIGHT_ROUNDS = 1000, 200
_TILT = 1e-7  # Earlier rows are preferred by this share at most. Exact ties would swing to and fro for ever.

_PREFERENCE = Number(
    Text("Preference"),
    Text(
        "How readily a point is an exemplar, as minus a squared distance. A lower one gives fewer clusters."
    ),
    minimum=-math.inf,
    data_units=True,
)
_DAMPING = Number(
    Text("Damping"),
    Text(
        "The share of each message that is kept from the round before. Raise it if the run does not settle."
    ),
    minimum=0.5,
    maximum=0.99,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class ExemplarModel(IteratedModel):
    center_rows: PointPerCluster


@dataclass(frozen=True, kw_only=True)
class AffinityPropagation(CenterMethod[ExemplarModel]):
    about = About(
        Text("Affinity propagation"),
        Family.PROTOTYPE,
        Text(
            "Points vote until some of them emerge as exemplars. "
            "It needs no k, and suits a few thousand rows."
        ),
        "B. J. Frey and D. Dueck (2007). Clustering by passing messages between data points. "
        "Science 315, 972-976.",
        (
            FormulaLine(
                Text("Compute the similarities, with the preference on the diagonal"), "s_{ik} = −d_{ik}^2"
            ),
            FormulaLine(
                Text("Update the responsibilities r"), "r_{ik} = s_{ik} − max_{l≠k} (a_{il} + s_{il})"
            ),
            FormulaLine(
                Text("Update the availabilities a"),
                "a_{ik} = min(0, r_{kk} + Σ_{j≠i,k} max(0, r_{jk})),  a_{kk} = Σ_{j≠k} max(0, r_{jk})",
            ),
            Text("Repeat until the exemplars stay the same for 15 rounds"),
            Text("Give each point to its nearest exemplar"),
        ),
        needs=Need.DISSIMILARITIES,
    )

    preference: float | None = _PREFERENCE.default(None)
    damping: float | None = _DAMPING.default(None)
    max_iter: int = MAX_ITER.default(1000)
    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)

    def steps(self, data: Dataset) -> Steps[ExemplarModel]:
        distinct = data.geometry.distinct()
        similarity, preference = self._similarities(data.geometry, distinct)
        yield Step(0.0, partial(similarity_scene, data, distinct.firsts, similarity, preference))
        done = 0
        for damping, most in self._attempts(len(similarity)):
            messages = Messages(similarity, damping)
            while not messages.is_settled and messages.rounds < most:
                before = messages.is_exemplar
                messages.exchange()
                done += 1
                progress = done / (done + 40)
                if len(data) <= TABLE_ROWS:
                    yield Step(progress, partial(responsibility_scene, data, distinct, messages, before))
                yield Step(progress, partial(exchange_scene, data, distinct, messages))
            if messages.is_settled:
                break
        exemplars = distinct.firsts[_most_central(similarity, messages.is_exemplar)]
        labels, filled = without_empty(data.geometry.nearest(exemplars)[0], len(exemplars))
        exemplars = exemplars[filled]
        yield Step(1.0, partial(exemplars_scene, data, exemplars, labels))
        unsettled = Text(
            "The exemplars had not settled after {rounds} rounds. Raise the damping or the rounds.",
            rounds=messages.rounds,
        )
        return ExemplarModel(
            labels=labels,
            centers=data.points[exemplars],
            center_rows=exemplars,
            rounds=messages.rounds,
            estimates=self.estimated(preference=preference, damping=damping),
            notes=[] if messages.is_settled else [unsettled],
        )

    def _attempts(self, rows: int) -> list[tuple[float, int]]:
        """Each damping to try, with its most rounds."""
        if self.damping or rows > _LIGHT_ROWS:
            return [(self.damping or _HEAVY, self.max_iter)]
        if self.max_iter <= STEADY_ROUNDS:  # So few cannot show that the light one fails to settle.
            return [(_LIGHT, self.max_iter)]
        return [(_LIGHT, min(self.max_iter, _LIGHT_ROUNDS)), (_HEAVY, self.max_iter)]

    def why_not_by_hand(self) -> Text | None:
        if self.max_iter <= HAND_ROUNDS:
            return None
        return Text(
            "Affinity propagation takes over 15 rounds. For exercises, set “{setting}” to {most} or fewer.",
            setting=MAX_ITER.label,
            most=HAND_ROUNDS,
        )

    def _similarities(self, geometry: Geometry, distinct: Distinct) -> tuple[Floats, float]:
        """And the preference. Equal rows vote as one, with the weight of all."""
        firsts, _, counts = distinct
        if len(firsts) > MOST_ROWS:
            raise UserError(
                tr(
                    "Affinity propagation keeps every pair, and takes at most {most} distinct rows. "
                    "This has {rows}; k-medoids has no such limit.",
                    most=MOST_ROWS,
                    rows=len(firsts),
                )
            )
        similarity = geometry.take(firsts).table()
        for row, count in zip(cancelable(similarity), counts, strict=True):
            row *= row
            row *= -count
        preference = self.preference
        if preference is None:
            preference = _estimate_preference(geometry, firsts, similarity)
        np.fill_diagonal(similarity, preference)
        tilts = np.linspace(0, _TILT, len(firsts))
        for row in cancelable(similarity):
            row -= np.abs(row) * tilts
        return similarity, preference

    def explain(self, data: Dataset, model: ExemplarModel, point: int) -> Text:
        label = model.labels[point]
        return Text(
            "{reason} Its exemplar is {exemplar}.",
            reason=nearest_center_reason(data, model.centers, point, label),
            exemplar=data.name(model.center_rows[label]),
        )

    def equivalent(self, data: Dataset) -> Equivalent:
        settings = {"preference": self.preference, "damping": self.damping, "max_iter": self.max_iter}
        arguments = keywords({"affinity": "precomputed", **settings, "random_state": 0})
        metric = library_metric(self.metric, self.p)
        lines = [
            "distances = X" if data.is_matrix else call("distances = cdist", ["X", "X", *metric.for_scipy]),
            call("model = AffinityPropagation", arguments),
            "labels = model.fit_predict(-(distances**2))",
        ]
        imports = [] if data.is_matrix else ["from scipy.spatial.distance import cdist"]
        return Equivalent([*imports, "from sklearn.cluster import AffinityPropagation"], lines, [TIES])

    def cost(self, rows: int, columns: int) -> Cost:
        size = min(rows, MOST_ROWS)
        seconds = size**2 * min(self.max_iter, 200) * 3e-9 + self.distance().table_seconds(size, columns)
        return Cost(seconds + rows * 1e-6, memory=24 * size**2 + rows * 64)


def _most_central(similarity: Floats, is_exemplar: Flags) -> Ints:
    """For the points nearest to each exemplar, the one to which they are most similar in all."""
    exemplars = np.flatnonzero(is_exemplar) if is_exemplar.any() else np.zeros(1, np.int64)
    labels = similarity[:, exemplars].argmax(axis=1)
    labels[exemplars] = np.arange(len(exemplars))
    clusters = (np.flatnonzero(labels == label) for label in range(len(exemplars)))
    return np.sort(
        [members[similarity[np.ix_(members, members)].sum(axis=0).argmax()] for members in clusters]
    )


def _estimate_preference(geometry: Geometry, firsts: Ints, similarity: Floats) -> float:
    """The price of an exemplar at which the usual estimate of k pays, and one cluster more does not."""
    if len(firsts) == 1:
        return 0.0
    k = max(2, estimate_k(geometry.points))

    def net_similarity(count: int) -> float:
        labels = kmeans_labels(geometry.points, count)[0][firsts]
        clusters = (np.flatnonzero(labels == label) for label in np.unique(labels))
        return sum(float(similarity[np.ix_(members, members)].sum(axis=0).max()) for members in clusters)

    last_gain, next_gain = np.diff([net_similarity(count) for count in (k - 1, k, k + 1)]).tolist()
    if last_gain <= 0:  # The distance disagrees with k-means.
        return float(similarity.mean())
    return -math.sqrt(last_gain * next_gain) if next_gain > 0 else -last_gain / 2
