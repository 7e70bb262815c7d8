"""Spectral clustering: a normalized cut of the graph of nearest neighbors."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.spectral.graph import NeighborGraph
from cluster_gui.algorithms.spectral.kernels import lowest_eigenvectors
from cluster_gui.algorithms.spectral.story import cut_scene, embedding_scene, graph_scene, laplacian_scene
from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import portion
from cluster_gui.core.python_source import keywords
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.geometry import Geometry, Need
from cluster_gui.kernels.centers.starts import kmeans_labels
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import FormulaLine
from cluster_gui.methods.common_parameters import METRIC, N_NEIGHBORS, POWER, SEED, WINDOW, K
from cluster_gui.methods.equivalent import RANDOM_STARTS, Equivalent, fitted
from cluster_gui.methods.estimate_scale import trial_rows, trial_size
from cluster_gui.methods.graph_scenes import neighbors_alongside
from cluster_gui.methods.model import Model
from cluster_gui.methods.notes import too_few_distinct
from cluster_gui.methods.steps import Step, Steps

MOST_K = 250  # More would need a dense solve that is too long to wait for and cannot be cancelled.
_FEW_NODES = 1250
MOST_ESTIMATED_K = 40
OVERTONE_RATIO = 4.5  # Within one ring or chain, no eigenvalue is much over 4 times the one before.


@dataclass(frozen=True, kw_only=True)
class Spectral(Algorithm[Model]):
    about = About(
        Text("Spectral"),
        Family.GRAPH_AND_GRID,
        Text(
            "Links each point to its neighbors and cuts the graph where it is weakest. "
            "Finds rings and chains."
        ),
        "Ng, Jordan and Weiss (2001). On spectral clustering: analysis and an algorithm. NIPS 14, 849-856.",
        (
            FormulaLine(
                Text("Link each point to its nearest neighbors, with weights W"),
                "w_{ij} = exp(−d_{ij}^2 / σ^2)",
            ),
            FormulaLine(
                Text("Form the normalized Laplacian L from W and the degrees D"),
                "L = I − D^{−1/2} W D^{−1/2}",
            ),
            Text("Take the k lowest eigenvectors of L; scale each row to length 1"),
            Text("Run k-means on those rows"),
        ),
        needs=Need.DISSIMILARITIES,
    )

    k: int | None = K.default(None)
    n_neighbors: int = N_NEIGHBORS.default(10)
    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)
    window: int | None = WINDOW.default(None)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps[Model]:
        graph = NeighborGraph.of(data.geometry, self.n_neighbors)
        k = self.k or self._estimate_k(data.geometry)
        nodes = len(graph.rows)
        notes: list[Text] = []
        yield Step(0.2, partial(graph_scene, data, graph, min(self.n_neighbors, nodes - 1)))
        if nodes <= k:
            groups, caption = np.arange(nodes), Text("Each distinct point is a cluster.")
            notes = [too_few_distinct(nodes, k)] if nodes < k else []
        elif graph.piece_count > k:
            groups = graph.gather_pieces(data.geometry, k)
            caption = Text(
                "The graph falls into {count} pieces, more than k = {k}, so the nearest pieces were joined.",
                count=graph.piece_count,
                k=k,
            )
            notes.append(caption)
        else:
            yield Step(0.2, partial(laplacian_scene, data, graph))
            values, embedding = _embed(graph, k)
            yield Step(0.8, partial(embedding_scene, data, graph, values, embedding))
            with portion(0.8, 1.0):
                groups = graph.pieces if graph.piece_count == k else kmeans_labels(embedding, k, self.seed)[0]
            caption = Text("k-means groups the rows of the eigenvectors, and each point goes with its row.")
        labels = number_by_first_row(groups[graph.node_of_row])
        yield Step(1.0, partial(cut_scene, data, graph, labels, caption))
        return Model(labels=labels, estimates=self.estimated(k=k), notes=notes)

    def _estimate_k(self, geometry: Geometry) -> int:
        """Where the sorted eigenvalues of a sample's graph rise most steeply, or else its pieces."""
        sample = geometry.take(trial_rows(geometry.points))
        graph = NeighborGraph.of(sample, self.n_neighbors)
        nodes = len(graph.rows)
        if sample.distinct().are_clusters:
            return nodes
        most = min(MOST_ESTIMATED_K, max(2, nodes // 3))
        if graph.piece_count >= most:
            return graph.piece_count
        values = lowest_eigenvectors(graph.weights, most + 1)[0][graph.piece_count :] + 1e-12
        ratios, ks = values[1:] / values[:-1], np.arange(graph.piece_count + 1, most + 1)
        best = (np.log(ratios) * np.sqrt(ks)).argmax()  # Chance makes steep rises mostly among the first few.
        well_parted = np.bincount(graph.pieces).max() <= 0.7 * nodes
        return graph.piece_count if well_parted and ratios[best] < OVERTONE_RATIO else int(ks[best])

    def equivalent(self, data: Dataset) -> Equivalent:
        if self.distance().offers is not Need.MEANS:
            raise UserError(
                tr("scikit-learn's spectral clustering links neighbors by the Euclidean distance only.")
            )
        neighbors = min(self.n_neighbors + 1, len(data))  # There a point is its own first neighbor.
        values = {
            "n_clusters": self.k,
            "affinity": "nearest_neighbors",
            "n_neighbors": neighbors,
            "random_state": self.seed,
        }
        weights = Text(
            "scikit-learn gives every link of the graph the same weight, where ours fade with distance, "
            "so clusters that touch may be cut elsewhere."
        )
        return fitted("cluster", "SpectralClustering", keywords(values), weights, RANDOM_STARTS)

    def explain(self, data: Dataset, model: Model, point: int) -> Text:
        same, count = neighbors_alongside(data, model.labels, point, self.n_neighbors)
        return Text(
            "The cut of the neighbor graph leaves {name} in cluster {cluster}, with {same} of its {count} "
            "nearest points.",
            name=data.name(point),
            cluster=model.labels[point] + 1,
            same=same,
            count=count,
        )

    def cost(self, rows: int, columns: int) -> Cost:
        width = min(rows, 1.25 * (self.k or 16) + 6)
        solving = rows * width * (self.n_neighbors * 6e-8 + width * 2e-8) + width**3 * 1e-8
        solving += 0 if self.k else trial_size(rows, columns) * 1e-4
        memory = (
            rows * (self.distance().coordinates(columns) * 32 + self.n_neighbors * 120 + width * 40)
            + width**2 * 500
        )
        return Cost(self.distance().search_seconds(rows, columns, self.n_neighbors) + solving, memory)


def _embed(graph: NeighborGraph, k: int) -> tuple[Floats, Floats]:
    """The `k` lowest eigenvalues, and the eigenvectors' rows at unit length."""
    if graph.piece_count == k:  # Then the eigenvectors only tell the pieces apart.
        return np.zeros(k), as_floats(graph.pieces[:, None] == np.arange(k))
    if k > MOST_K and len(graph.rows) > _FEW_NODES:
        raise UserError(
            tr(
                "On more than {rows} points, spectral clustering finds at most {limit} clusters. "
                "Lower k, or choose another algorithm.",
                rows=_FEW_NODES,
                limit=MOST_K,
            )
        )
    values, vectors = lowest_eigenvectors(graph.weights, k)
    return values, as_floats(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
