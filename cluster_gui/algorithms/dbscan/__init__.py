"""DBSCAN: clusters grow through points that have enough neighbors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.dbscan.story import DbscanStory, border_marks, count_sentence
from cluster_gui.core.arrays import NOISE, Floats, Ints
from cluster_gui.core.charts import Curve
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, Dataset
from cluster_gui.data.geometry import Geometry, Need, Search
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.search.expansion import Expansion
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import FormulaLine, join
from cluster_gui.methods.common_parameters import METRIC, POWER, WINDOW
from cluster_gui.methods.equivalent import Equivalent, fitted, library_metric
from cluster_gui.methods.estimate_scale import (
    USUAL_MIN_SAMPLES,
    best_scale,
    carry_over,
    estimate_min_samples,
    k_distances,
    thinned,
    trial_rows,
    trial_size,
)
from cluster_gui.methods.model import FlagPerPoint, Model
from cluster_gui.methods.steps import Step, Steps

MANY_CLUSTERS = 100
FEW_NEIGHBORHOODS = 4
_USUAL_TRIALS = 8  # Searches of a sample that an estimate of the radius is worth.

EPS = Number(
    Text("Radius ε"),
    Text("Points within this distance of each other are neighbors."),
    above_minimum=True,
    data_units=True,
)
MIN_SAMPLES = Integer(
    Text("MinPts"),
    Text(
        "A core point has this many neighbors, counting itself. "
        "Auto is 5 if ε is given, and otherwise suits the number of rows."
    ),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class DbscanModel(Model):
    eps: float
    core: FlagPerPoint


@dataclass(frozen=True, kw_only=True)
class DBSCAN(Algorithm[DbscanModel]):
    about = About(
        Text("DBSCAN"),
        Family.DENSITY,
        Text("Grows clusters of any shape through crowded points, and leaves isolated ones as noise."),
        "Ester, Kriegel, Sander and Xu (1996). A density-based algorithm for discovering clusters in large "
        "spatial databases with noise. KDD-96, 226-231.",
        (
            FormulaLine(
                Text("Find the core points: those with at least MinPts points within ε"),
                "N_ε(x) = {y : d(x, y) ≤ ε},  |N_ε(x)| ≥ MinPts",
            ),
            Text("Start a cluster at the first core point that has none"),
            Text("Take a point from the queue; its free neighbors join, and the core ones queue up"),
            Text("Points that no cluster reached are noise"),
        ),
        needs=Need.DISSIMILARITIES,
    )

    eps: float | None = EPS.default(None)
    min_samples: int | None = MIN_SAMPLES.default(None)
    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)

    def steps(self, data: Dataset) -> Steps[DbscanModel]:
        detailed, search = len(data) <= DETAILED_ROWS, data.geometry.search()
        min_samples = self._needed(len(data))
        eps = self.eps or _estimate_eps(data.geometry, search, min_samples)
        growth = search.expansion(eps, min_samples, one_by_one=detailed)
        story = DbscanStory(data, eps, min_samples, growth)
        yield Step(0.3, story.cores)
        for start, stop in data.spans(growth.core_count):
            single = detailed and stop - start == 1
            before = growth.labels(finished=False) if single else None
            growth.advance(stop)
            scene = story.batch if before is None else partial(story.expansion, before)
            yield Step(0.3 + 0.7 * stop / growth.core_count, scene)
        labels = growth.labels()
        yield Step(1.0, partial(story.noise, labels))
        notes = self._advice(len(data), growth)
        return DbscanModel(
            labels=labels,
            eps=eps,
            core=growth.core,
            estimates=self.estimated(eps=eps, min_samples=min_samples),
            notes=notes,
        )

    def implied(self) -> dict[str, int]:
        """A radius that is given was meant for the usual MinPts."""
        return {"min_samples": USUAL_MIN_SAMPLES} if self.eps and not self.min_samples else {}

    def _needed(self, rows: int) -> int:
        return self.min_samples or self.implied().get("min_samples", estimate_min_samples(rows))

    def marks(self, data: Dataset, model: DbscanModel) -> Sequence[Mark]:
        return border_marks(data, model.labels, model.core)

    def _advice(self, rows: int, growth: Expansion) -> list[Text]:
        if not growth.core_count:
            return [Text("No point has enough neighbors, so all are noise. Raise ε or lower MinPts.")]
        if growth.cluster_count == 1 and rows < FEW_NEIGHBORHOODS * self._needed(rows):
            return [
                Text("With so few rows, MinPts leaves little room for a second cluster. Try a lower one.")
            ]
        if growth.cluster_count > MANY_CLUSTERS and rows > 2000 * self._needed(rows):
            return [
                Text(
                    "Among so many rows, a few points often gather by chance. "
                    "For fewer small clusters, raise MinPts."
                )
            ]
        return []

    def equivalent(self, data: Dataset) -> Equivalent:
        metric = library_metric(self.metric, self.p)
        # A distance equal to eps is within it, whatever the rounding.
        arguments = [
            f"eps={self.eps!r} * (1 + {TOLERANCE})",
            f"min_samples={self.min_samples}",
            *metric.for_sklearn,
        ]
        return fitted("cluster", "DBSCAN", arguments)

    def explain(self, data: Dataset, model: DbscanModel, point: int) -> Text:
        [distances] = data.geometry.between([point])
        near = distances <= data.geometry.limit(model.eps)
        core, label = model.core, model.labels[point]
        count = count_sentence(data.name(point), int(near.sum()), model.eps, self._needed(len(data)))
        if core[point]:
            verdict = Text("It is a core point of cluster {cluster}.", cluster=label + 1)
        elif label == NOISE:
            verdict = Text("None of them is a core point, so it is noise.")
        else:
            nearest = int(np.where(core & (model.labels == label), distances, np.inf).argmin())
            verdict = Text(
                "It is {distance} from core point {core}, so it is a border point of cluster {cluster}.",
                distance=distances[nearest],
                core=data.name(nearest),
                cluster=label + 1,
            )
        return join([count, verdict])

    def predict(self, data: Dataset, model: DbscanModel, points: Floats) -> Ints:
        """A new row joins its nearest core point if that is within eps."""
        if not len(cores := np.flatnonzero(model.core)):
            return np.full(len(points), NOISE)
        nearest, distances = data.geometry.take(cores).nearest_to_new(points)
        return np.where(distances <= data.geometry.limit(model.eps), model.labels[cores[nearest]], NOISE)

    def curves(self, data: Dataset, model: DbscanModel) -> Sequence[Curve]:
        radii = k_distances(data.geometry, self._needed(len(data)))
        return (
            Curve(
                Text("k-distance curve"),
                np.linspace(1, len(data), len(radii)),
                radii,
                Text("Points, sorted"),
                Text("{count}-distance", count=min(max(self._needed(len(data)), 2), len(data))),
                "eps",
                handle_on_y=True,
                sampled_rows=len(radii) if len(radii) < len(data) else None,
            ),
        )

    def cost(self, rows: int, columns: int) -> Cost:
        distance = self.distance()
        seconds = distance.search_seconds(rows, columns, self._needed(rows))
        if self.eps is None:
            seconds += _USUAL_TRIALS * distance.search_seconds(
                trial_size(rows, columns), columns, self._needed(rows)
            )
        return Cost(seconds, rows * (3 * distance.coordinates(columns) + 10) * 8)


def _estimate_eps(geometry: Geometry, search: Search, min_samples: int) -> float:
    sample = geometry.take(trial_rows(geometry.points))
    in_sample, needed = sample.search(), thinned(min_samples, len(sample) / len(geometry))

    def labels_at(eps: float) -> Ints:
        growth = in_sample.expansion(eps, needed)
        growth.advance(growth.core_count)
        return growth.labels()

    eps = best_scale(sample, needed, labels_at)
    if len(sample) == len(geometry):
        return eps
    return carry_over(eps, k_distances(sample, needed, in_sample), k_distances(geometry, min_samples, search))
