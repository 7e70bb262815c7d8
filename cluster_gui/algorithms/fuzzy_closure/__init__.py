"""Fuzzy equivalence: the max-min transitive closure of a similarity matrix, cut at a level."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cluster_gui.algorithms.fuzzy_closure.similarity import fit_scale
from cluster_gui.algorithms.fuzzy_closure.story import BUILD, level_scene, spanning_scene, squaring_steps
from cluster_gui.core.arrays import NOISE, Floats, Ints
from cluster_gui.core.charts import Chart, Dendrogram
from cluster_gui.core.parameters import Choice, Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset, Distance
from cluster_gui.data.distances import DISTANCES, find_distance
from cluster_gui.data.geometry import Need
from cluster_gui.data.matrices import Dissimilarity
from cluster_gui.kernels.distances import TIE
from cluster_gui.kernels.merges import HEIGHT, linkage_matrix
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import FormulaLine
from cluster_gui.methods.common_parameters import METRIC, POWER, WINDOW, K
from cluster_gui.methods.estimate_cut import single_linkage_cut
from cluster_gui.methods.model import TreeModel
from cluster_gui.methods.steps import Scene, Step, Steps
from cluster_gui.methods.tree_method import MIN_SIZE, TreeMethod

_LEVEL = Number(
    Text("Level λ"),
    Text("Points whose closure is at least this similar form a cluster."),
    minimum=-1.0,
    late=True,
    clears=("k",),
)
_SIMILARITY = Choice(
    Text("Similarity"),
    Text("How the matrix is built from points. A given matrix is used as it is."),
    options={
        "distance": Text("1 − distance / greatest"),
        "correlation": Text("Correlation", context="a similarity"),
        "cosine": Text("Cosine", context="a similarity"),
        "max_min": Text("Σ min / Σ max"),
    },
    when={"metric": [None, *(name for name, kind in DISTANCES.items() if not kind.is_given)]},
)
_FORMULAS = {
    "distance": "r_{ij} = 1 − d_{ij} / max d",
    "correlation": "r_{ij} = corr(x_i, x_j)",
    "cosine": "r_{ij} = x_i · x_j / (|x_i| |x_j|)",
    "max_min": "r_{ij} = Σ min(x_i, x_j) / Σ max(x_i, x_j)",
}
_ORDERED_ALIKE = {"correlation": "correlation", "cosine": "cosine", "max_min": "braycurtis"}


@dataclass(frozen=True, eq=False, kw_only=True)
class ClosureModel(TreeModel):
    top: float  # The similarity of a point to itself, from which the heights count down.


@dataclass(frozen=True, kw_only=True)
class FuzzyClosure(TreeMethod[ClosureModel]):
    about = About(
        Text("Fuzzy equivalence"),
        Family.HIERARCHY,
        Text(
            "Makes a similarity matrix transitive, and cuts it at a level λ. The result is single linkage's."
        ),
        "S. Tamura, S. Higuchi and K. Tanaka (1971). Pattern classification based on fuzzy relations. "
        "IEEE Trans. Systems, Man, and Cybernetics 1(1), 61-66.",
        (
            Text("Build the fuzzy similarity matrix R"),
            FormulaLine(
                Text("Square it by max-min composition until it stays the same"),
                "r_{ij} ← max_k min(r_{ik}, r_{kj})",
            ),
            FormulaLine(Text("Cut the closure at the level λ"), "r_{ij} ≥ λ"),
        ),
        needs=Need.DISSIMILARITIES,
    )

    level: float | None = _LEVEL.default(None)
    k: int | None = replace(K, late=True, clears=("level",)).default(None)
    min_size: int | None = MIN_SIZE.default(None)
    similarity: str = _SIMILARITY.default("distance")
    metric: str | None = replace(METRIC, when={"similarity": ["distance"]}).default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)

    def distance(self) -> Distance:
        chosen = super().distance()
        if chosen.is_given or self.similarity == "distance":
            return chosen
        return find_distance(_ORDERED_ALIKE[self.similarity])

    def steps(self, data: Dataset) -> Steps[ClosureModel]:
        geometry, scale = data.geometry, fit_scale(data, self.similarity)
        merges = geometry.spanning_tree(geometry.distinct(), 1).grown()
        tree = linkage_matrix(merges._replace(heights=scale.heights(merges.heights)))
        if len(data) <= TABLE_ROWS:
            yield from squaring_steps(data, scale.top, scale.heights(geometry.table()), tree)
        else:
            yield Step(0.9, partial(spanning_scene, data, merges))
        return ClosureModel(labels=np.zeros(len(data), np.int64), tree=tree, top=scale.top)

    def formulas(self, data: Dataset) -> Mapping[int, str]:
        if data.encoding.stage(Dissimilarity):  # R is given.
            return {}
        return {BUILD: _FORMULAS["distance" if data.is_matrix else self.similarity]}

    def _cut(self, model: ClosureModel) -> tuple[int | None, float | None]:
        """A level is known to fewer digits than the small height that it leaves."""
        return self.k, None if self.level is None else model.top - self.level + TIE * model.top

    def _min_size(self) -> int | None:
        return self.min_size

    def _estimate_cut(self, data: Dataset, tree: Floats) -> dict[str, int]:
        return single_linkage_cut(data, tree, self.min_size)

    def charts(self, data: Dataset, model: ClosureModel) -> Sequence[Chart]:
        """The line is at the level that the replay states, not halfway between two joins."""
        height = model.top - self._level(model)
        return [Dendrogram(model.tree, height, "level", top=model.top)] if len(model.tree) else []

    def _level(self, model: ClosureModel) -> float:
        """The given one, or else the highest that gives these clusters."""
        kept = model.tree[: self._kept_merges(model), HEIGHT]
        return model.top - float(kept.max(initial=0.0)) if self.level is None else self.level

    def closing_scenes(self, data: Dataset, model: ClosureModel) -> Sequence[Callable[[], Scene]]:
        return [partial(level_scene, data, model.labels, self._level(model))]

    def explain(self, data: Dataset, model: ClosureModel, point: int) -> Text:
        if len(data) == 1 or model.labels[point] == NOISE:
            return super().explain(data, model, point)
        joins = (model.tree[:, :HEIGHT] == point).any(axis=1)
        return Text(
            "{point} first joins other points at the level {level}. "
            "It is in cluster {cluster}, which has {count} {count:point|points}.",
            point=data.name(point),
            level=model.top - model.tree[joins, HEIGHT][0],
            cluster=model.labels[point] + 1,
            count=np.count_nonzero(model.labels == model.labels[point]),
        )

    def predict(self, data: Dataset, model: ClosureModel, points: Floats) -> Ints:
        """A new row goes with its most similar point, as the closure would link it."""
        return Algorithm.predict(self, data, model, points)

    def cost(self, rows: int, columns: int) -> Cost:
        distance = self.distance()
        seconds = rows * 4e-6 + 3 * distance.search_seconds(rows, columns, 1)
        return Cost(seconds, memory=rows * (distance.coordinates(columns) * 72 + 300))
