"""DBSCAN: clusters grow through points that have enough neighbors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Floats, Ints, sample_rows
from cluster_gui.core.charts import Curve
from cluster_gui.core.marks import MOST_SYMBOLS, Circles, Highlight, Links, Mark, Symbols
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset
from cluster_gui.data.normed import Space, measure
from cluster_gui.kernels.distances import distance_table, reach
from cluster_gui.kernels.search.expansion import Expansion
from cluster_gui.kernels.search.kdtree import build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors
from cluster_gui.kernels.search.vicinity import search_seconds
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import join, listing
from cluster_gui.methods.common_parameters import METRIC, POWER
from cluster_gui.methods.estimate_scale import estimate_eps, k_distances
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps, StepTable, unread
from cluster_gui.methods.stored import FLAG_PER_POINT, Stored

MANY_CLUSTERS = 100
FEW_NEIGHBORHOODS = 4
LEAF_SIZE = 64
FIND_CORES, START, EXPAND, LEAVE_NOISE = range(4)

EPS = Number(
    Text("Radius ε"),
    Text("Points within this distance of each other are neighbors."),
    above_minimum=True,
    data_units=True,
)
MIN_SAMPLES = Integer(Text("MinPts"), Text("A core point has this many neighbors, counting itself."))


@dataclass(frozen=True, kw_only=True)
class DBSCAN(Algorithm):
    about = About(
        Text("DBSCAN"),
        Family.DENSITY,
        Text("Grows clusters of any shape through crowded points, and leaves isolated ones as noise."),
        "Ester, Kriegel, Sander and Xu (1996). A density-based algorithm for discovering clusters in large "
        "spatial databases with noise. KDD-96, 226-231.",
        (
            Text("Find the core points: those with at least MinPts points within ε"),
            Text("Start a cluster at the first core point that has none"),
            Text("Take a point from the queue; its free neighbors join, and the core ones queue up"),
            Text("Points that no cluster reached are noise"),
        ),
    )
    stored = Stored(settled=("eps",), details={"core": FLAG_PER_POINT})

    eps: float | None = EPS.default(None)
    min_samples: int = MIN_SAMPLES.default(5)
    metric: str = METRIC.default("euclidean")
    p: float = POWER.default(2.0)

    def steps(self, data: Dataset) -> Steps:
        space, points = measure(data, self.metric, self.p)
        detailed = len(data) <= DETAILED_ROWS
        # A single leaf keeps the rows in order, so the queue is the one that a student would write.
        tree = build_tree(points, DETAILED_ROWS if detailed else LEAF_SIZE)
        eps = self.eps or estimate_eps(points, tree, space.norm, self.min_samples)
        growth = Expansion(tree, space.norm.p, reach(eps, space.norm), self.min_samples, one_by_one=detailed)
        replay = _Replay(data, space, points, eps, self.min_samples, growth)
        yield Step(0.3, replay.cores)
        for start, stop in data.spans(growth.core_count):
            single = detailed and stop - start == 1
            before = growth.labels(finished=False) if single else None
            growth.advance(stop)
            scene = replay.batch if before is None else partial(replay.expansion, before)
            yield Step(0.3 + 0.7 * stop / growth.core_count, scene)
        labels = growth.labels()
        marks = _border_marks(data, labels, growth.core)
        yield Step(1.0, partial(replay.noise, labels, marks))
        return Outcome(
            labels,
            estimates=self.estimated(eps=eps),
            details={"core": growth.core},
            notes=self._advice(len(data), growth),
            marks=marks,
        )

    def _advice(self, rows: int, growth: Expansion) -> list[Text]:
        if not growth.core_count:
            return [Text("No point has enough neighbors, so all are noise. Raise ε or lower MinPts.")]
        if growth.cluster_count == 1 and rows < FEW_NEIGHBORHOODS * self.min_samples:
            return [
                Text("With so few rows, MinPts leaves little room for a second cluster. Try a lower one.")
            ]
        if growth.cluster_count > MANY_CLUSTERS and rows > 2000 * self.min_samples:
            return [
                Text(
                    "Among so many rows, a few points often gather by chance. "
                    "For fewer small clusters, raise MinPts."
                )
            ]
        return []

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert self.eps is not None
        space, points = measure(data, self.metric, self.p)
        distances = distance_table(points[point : point + 1], points, space.norm)[0]
        near = distances <= space.limit(self.eps)
        core, label = outcome.details["core"], outcome.labels[point]
        count = _count_sentence(data.name(point), int(near.sum()), self.eps, self.min_samples)
        if core[point]:
            verdict = Text("It is a core point of cluster {cluster}.", cluster=label + 1)
        elif label == NOISE:
            verdict = Text("None of them is a core point, so it is noise.")
        else:
            nearest = int(np.where(core & (outcome.labels == label), distances, np.inf).argmin())
            verdict = Text(
                "It is {distance} from core point {core}, so it is a border point of cluster {cluster}.",
                distance=distances[nearest],
                core=data.name(nearest),
                cluster=label + 1,
            )
        return join([count, verdict])

    def predict(self, data: Dataset, outcome: Outcome, points: Floats) -> Ints:
        """A new row joins its nearest core point if that is within eps."""
        assert self.eps is not None
        core = outcome.details["core"]
        if not core.any():
            return np.full(len(points), NOISE)
        space, known = measure(data, self.metric, self.p)
        distances, nearest = nearest_neighbors(build_tree(known[core]), space.map(points), 1, space.norm)
        return np.where(distances[:, 0] <= space.limit(self.eps), outcome.labels[core][nearest[:, 0]], NOISE)

    def curves(self, data: Dataset, outcome: Outcome) -> Sequence[Curve]:
        space, points = measure(data, self.metric, self.p)
        radii = k_distances(build_tree(points), space.norm, self.min_samples)
        return (
            Curve(
                Text("k-distance curve"),
                np.linspace(1, len(data), len(radii)),
                radii,
                Text("Points, sorted"),
                Text("{count}-distance", count=min(max(self.min_samples, 2), len(data))),
                "eps",
                handle_on_y=True,
                sampled_rows=len(radii) if len(radii) < len(data) else None,
            ),
        )

    def cost(self, rows: int, columns: int) -> Cost:
        return Cost(search_seconds(rows, columns, self.min_samples), rows * (3 * columns + 10) * 8)


def _count_sentence(name: str, count: int, eps: float, min_samples: int) -> Text:
    return Text(
        "{name} has {count} {count:point|points} within ε = {eps}, itself included; "
        "{count} {sign} MinPts = {least}.",
        name=name,
        count=count,
        eps=eps,
        sign="≥" if count >= min_samples else "<",
        least=min_samples,
    )


def _border_marks(data: Dataset, labels: Ints, core: Flags) -> list[Mark]:
    border = np.flatnonzero(~core & (labels >= 0))
    if not 0 < len(border) <= MOST_SYMBOLS:
        return []
    return [Symbols(data.points[border], labels[border], "hollow", Text("Border point"))]


@dataclass(frozen=True, eq=False)
class _Replay:
    data: Dataset
    space: Space
    points: Floats
    eps: float
    min_samples: int
    growth: Expansion

    def cores(self) -> Scene:
        rows = np.flatnonzero(self.growth.core)
        caption = Text(
            "{count} of the {total} points have at least MinPts = {least} points within ε = {eps}, "
            "themselves included. Core points: {names}.",
            count=len(rows),
            total=len(self.data),
            least=self.min_samples,
            eps=self.eps,
            names=self._names(rows),
        )
        symbols = Symbols(self.data.points[rows], np.full(len(rows), NOISE), "diamond", Text("Core point"))
        return Scene(
            Text("Find the core points"),
            caption,
            unread(self.data),
            FIND_CORES,
            [symbols] if len(rows) <= MOST_SYMBOLS else [],
            self._table(np.arange(len(self.data))),
        )

    def expansion(self, before: Ints) -> Scene:
        point, labels = self.growth.last_served(), self.growth.labels(finished=False)
        name, cluster, is_seed = self.data.name(point), labels[point], before[point] == UNREAD
        distances = distance_table(self.points[point : point + 1], self.points, self.space.norm)[0]
        near = np.flatnonzero(distances <= self.space.limit(self.eps))
        joined = near[(before[near] == UNREAD) & (near != point)]
        queue = self.growth.frontier()
        sentences = (
            Text(
                "Core point {name} has no cluster yet, so it starts cluster {cluster}.",
                name=name,
                cluster=cluster + 1,
            )
            if is_seed
            else Text("Core point {name} leaves the queue.", name=name),
            Text("Its neighborhood: {names}.", names=self._names(near)),
            Text("New in cluster {cluster}: {names}.", cluster=cluster + 1, names=self._names(joined)),
            Text("Core points in the queue: {names}.", names=self._names(queue))
            if len(queue)
            else Text(
                "The queue is empty, so cluster {cluster} is complete: {names}.",
                cluster=cluster + 1,
                names=self._names(np.flatnonzero(labels == cluster)),
            ),
        )
        here, ends = self.data.points[[point]], self.data.points[joined]
        lengths = distances[joined] if len(joined) <= 8 else None
        marks = [
            *self._frontier_marks(labels),
            Links(np.repeat(here, len(ends), axis=0), ends, labels[joined], lengths),
            Highlight(here),
        ]
        if self.space.has_round_balls:
            marks.insert(0, Circles(here, labels[[point]], self.eps, self.space.norm.p))
        return Scene(
            Text("Expand {name}", name=name),
            join(sentences),
            labels,
            START if is_seed else EXPAND,
            marks,
            self._table(np.array([point])),
        )

    def batch(self) -> Scene:
        labels = self.growth.labels(finished=False)
        caption = Text(
            "{done} of {total} core points are expanded. Points in clusters: {claimed}; in the queue: "
            "{waiting}.",
            done=self.growth.expanded,
            total=self.growth.core_count,
            claimed=np.count_nonzero(labels >= 0),
            waiting=len(self.growth.frontier()),
        )
        title = Text("Grow cluster {cluster}", cluster=self.growth.cluster_count)
        return Scene(title, caption, labels, EXPAND, self._frontier_marks(labels))

    def noise(self, labels: Ints, marks: list[Mark]) -> Scene:
        caption = Text(
            "Every core point is in a cluster. Border points: {border}. Noise: {noise}.",
            border=self._names(np.flatnonzero(~self.growth.core & (labels >= 0))),
            noise=self._names(np.flatnonzero(labels == NOISE)),
        )
        return Scene(Text("The rest is noise"), caption, labels, LEAVE_NOISE, marks)

    def _frontier_marks(self, labels: Ints) -> list[Mark]:
        queue = self.growth.frontier()
        queue = queue[sample_rows(len(queue), 2000)]
        frontier = Symbols(self.data.points[queue], labels[queue], "diamond", Text("In the queue"))
        return [
            *(_border_marks(self.data, labels, self.growth.core) if len(self.data) <= MOST_SYMBOLS else ()),
            frontier,
        ]

    def _names(self, rows: Ints) -> list[object]:
        return listing(rows, self.data.name)

    def _table(self, rows: Ints) -> StepTable | None:
        """A column for each of these points: how many neighbors it has, then its distance to every point."""
        if len(self.data) > TABLE_ROWS:
            return None
        distances = distance_table(self.points, self.points[rows], self.space.norm)
        near = distances <= self.space.limit(self.eps)
        return StepTable(
            Text("Distances; those within ε are lit"),
            [Text("Neighbors"), *self.data.names()],
            [self.data.name(row) for row in rows],
            np.vstack([near.sum(axis=0), distances]),
            [(row + 1, column) for row, column in np.argwhere(near).tolist()],
        )
