"""OPTICS: an order of the points in which the clusters of every density are valleys."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from cluster_gui.algorithms.optics.kernels import Walk
from cluster_gui.algorithms.optics.story import arrival, cores_scene, valleys_scene, walk_scene
from cluster_gui.algorithms.optics.valleys import below_line, between_steep_walls
from cluster_gui.core.arrays import NOISE, Floats, Ints, is_permutation
from cluster_gui.core.charts import Chart, Reachability
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, Dataset
from cluster_gui.data.geometry import Need
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import FormulaLine, join
from cluster_gui.methods.common_parameters import METRIC, POWER, WINDOW
from cluster_gui.methods.equivalent import TIES, Equivalent, fitted, library_metric
from cluster_gui.methods.estimate_scale import best_scale, estimate_min_samples, thinned, trial_rows
from cluster_gui.methods.model import Extent, Model, Size
from cluster_gui.methods.steps import Scene, Step, Steps

_MIN_SAMPLES = Integer(
    Text("MinPts"),
    Text("The core distance is the radius that holds this many points, itself included."),
    minimum=2,
)
_EPS = Number(
    Text("Radius ε"),
    Text("Cut the reachability plot at this height, which gives the clusters of DBSCAN."),
    above_minimum=True,
    data_units=True,
    late=True,
    clears=("xi",),
)
_XI = Number(
    Text("Steepness ξ"),
    Text("Instead of a radius, take the valleys whose walls change by this share in a step, such as 0.05."),
    above_minimum=True,
    maximum=0.999,
    late=True,
    clears=("eps",),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class OpticsModel(Model):
    order: Annotated[Ints, Extent(Size.POINTS, indexes=Size.POINTS)]
    predecessors: Annotated[Ints, Extent(Size.POINTS, indexes=Size.POINTS, least=NOISE)]
    reachability: Annotated[Floats, Extent(Size.POINTS, finite=False)]
    core_distance: Annotated[Floats, Extent(Size.POINTS, finite=False)]

    def is_sound(self) -> bool:
        return is_permutation(self.order) and bool(
            (self.reachability >= 0).all() and (self.core_distance >= 0).all()
        )


@dataclass(frozen=True, kw_only=True)
class Optics(Algorithm[OpticsModel]):
    about = About(
        Text("OPTICS"),
        Family.DENSITY,
        Text(
            "Orders the points so that dense groups show as valleys. Drag a line to try every radius at once."
        ),
        "Ankerst, Breunig, Kriegel and Sander (1999). OPTICS: ordering points to identify the clustering "
        "structure. SIGMOD 1999, 49-60.",
        (
            Text("Find each point's core distance"),
            FormulaLine(
                Text("Visit the point of least reachability, and lower that of the others from it"),
                "reach(o, p) = max(core(p), d(p, o))",
            ),
            Text("Take the valleys of the reachability plot as clusters"),
        ),
        needs=Need.DISSIMILARITIES,
    )

    min_samples: int | None = _MIN_SAMPLES.default(None)
    eps: float | None = _EPS.default(None)
    xi: float | None = _XI.default(None)
    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)

    def steps(self, data: Dataset) -> Steps[OpticsModel]:
        min_samples = self._needed(len(data))
        walk = Walk(data.geometry, min_samples, postpones=len(data) > DETAILED_ROWS)
        yield Step(0.1, partial(cores_scene, data, walk, min_samples))
        for start, stop in data.spans(len(data)):
            walk.advance(stop)
            yield Step(0.1 + 0.9 * (stop / len(data)), partial(walk_scene, data, walk, start))
        return OpticsModel(
            labels=np.zeros(len(data), np.int64),
            order=walk.order,
            predecessors=walk.predecessors,
            reachability=walk.reach,
            core_distance=walk.cores,
        )

    def _needed(self, rows: int) -> int:
        return self.min_samples or estimate_min_samples(rows)

    def finish(self, data: Dataset, model: OpticsModel) -> OpticsModel:
        order, places, min_samples = model.order, np.argsort(model.order), self._needed(len(data))
        estimates = self.estimated(min_samples=min_samples)
        reach, cores = model.reachability[order], model.core_distance[order]

        def labels_at(points: Ints, eps: float) -> Ints:
            return below_line(reach, cores, data.geometry.limit(eps))[places[points]]

        if self.xi is None:
            sample = trial_rows(data.geometry.points)
            needed = thinned(min_samples, len(sample) / len(data))
            eps = self.eps or best_scale(data.geometry.take(sample), needed, partial(labels_at, sample))
            labels = labels_at(np.arange(len(data)), eps)
            estimates |= self.estimated(eps=eps)
        else:
            predecessors = np.append(places, NOISE)[model.predecessors[order]]
            labels = between_steep_walls(reach, predecessors, self.xi, min_samples)[places]
        notes = [Text("No valley is found, so all points are noise. Lower MinPts, or cut another way.")]
        return replace(
            model,
            labels=number_by_first_row(labels),
            estimates=estimates,
            notes=notes if labels.max() == NOISE else [],
        )

    def closing_scenes(self, data: Dataset, model: OpticsModel) -> Sequence[Callable[[], Scene]]:
        return [partial(valleys_scene, model.labels, self.eps, self.xi)]

    def charts(self, data: Dataset, model: OpticsModel) -> Sequence[Chart]:
        return [Reachability(model.order, model.reachability[model.order], self.eps)]

    def explain(self, data: Dataset, model: OpticsModel, point: int) -> Text:
        verdict = (
            Text("It lies in no valley, so it is noise.")
            if model.labels[point] == NOISE
            else Text("It lies in the valley of cluster {cluster}.", cluster=model.labels[point] + 1)
        )
        return join([arrival(data, model.predecessors, model.reachability, point), verdict])

    def predict(self, data: Dataset, model: OpticsModel, points: Floats) -> Ints:
        """A new row joins its nearest point, if within ε of it or, without one, within its core distance."""
        nearest, distances = data.geometry.nearest_to_new(points)
        limit = data.geometry.limit(self.eps) if self.eps else model.core_distance[nearest] * (1 + TOLERANCE)
        return np.where(distances <= limit, model.labels[nearest], NOISE)

    def equivalent(self, data: Dataset) -> Equivalent:
        cut = (
            [f"xi={self.xi!r}"]
            if self.xi
            else ['cluster_method="dbscan"', f"eps={self.eps!r} * (1 + {TOLERANCE})"]
        )
        arguments = [
            f"min_samples={self.min_samples}",
            *cut,
            *library_metric(self.metric, self.p).for_sklearn,
        ]
        return fitted("cluster", "OPTICS", arguments, TIES)

    def cost(self, rows: int, columns: int) -> Cost:
        distance = self.distance()
        width = distance.coordinates(columns)
        visited = rows if distance.offers < Need.NORM else min(rows, rows**0.5 * 2 ** min(columns, 30))
        seconds = distance.search_seconds(rows, columns, self._needed(rows))
        seconds += rows * visited * (distance.pair_cost(columns) * 1e-10 + 3e-9)
        return Cost(seconds, memory=rows * (width * 40 + 150) + distance.table_bytes(rows))
