"""Spectral clustering: a normalized cut of the graph of nearest neighbors."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from cluster_gui.algorithms.spectral.kernels import Sparse, lowest_eigenvectors, normalized
from cluster_gui.core.arrays import NOISE, Floats, Ints, as_floats, as_ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.marks import MOST_MARKS, Links, Mark
from cluster_gui.core.parameters import Integer
from cluster_gui.core.progress import portion
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.centers.lloyd import kmeans_labels
from cluster_gui.kernels.distances import EUCLIDEAN, distance_table
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.kernels.search.kdtree import build_tree
from cluster_gui.kernels.search.neighbors import nearest_neighbors
from cluster_gui.kernels.search.vicinity import search_seconds
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import join, listing
from cluster_gui.methods.center_scenes import list_members
from cluster_gui.methods.common_parameters import SEED, K
from cluster_gui.methods.estimate_scale import trial_rows
from cluster_gui.methods.notes import too_few_distinct
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps, StepTable, unread

CONNECT, LAPLACIAN, EMBED, GROUP = range(4)
MOST_K = 250  # More would need a dense solve that is too long to wait for and cannot be cancelled.
_FEW_NODES = 1250
MOST_ESTIMATED_K = 40
WEAKEST_EDGE = 1e-8
OVERTONE_RATIO = 4.5  # Within one ring or chain, no eigenvalue is much over 4 times the one before.

N_NEIGHBORS = Integer(
    Text("Nearest neighbors"), Text("Each point is linked to this many of its nearest points."), maximum=1000
)


class _Graph(NamedTuple):
    """A node for each distinct point."""

    rows: Ints  # The first row of each node.
    node_of_row: Ints
    weights: Sparse
    pieces: Ints  # The connected piece of each node.

    @classmethod
    def of(cls, points: Floats, n_neighbors: int) -> Self:
        from scipy import sparse

        firsts, groups, counts = distinct_rows(points)
        # Nodes in the tree's order are near their neighbors in memory; those of a table stay in order.
        tree, nodes = build_tree(points[firsts], TABLE_ROWS), len(firsts)
        slots, linked = np.argsort(tree.order), min(n_neighbors, nodes - 1)
        distances, neighbors = nearest_neighbors(tree, tree.points, linked + 1, EUCLIDEAN)
        scales, sizes = distances[:, min(linked, max(1, nodes // 5))] / 2, np.sqrt(counts[tree.order])
        distances, neighbors = distances[:, 1:], slots[neighbors[:, 1:]]
        ratios = distances / np.maximum(scales[:, None], scales[neighbors]).clip(np.finfo(float).tiny)
        values = (
            np.maximum(np.exp(-(np.minimum(ratios, 10) ** 2)), WEAKEST_EDGE)
            * sizes[:, None]
            * sizes[neighbors]
        )
        weights = sparse.csr_array(
            (values.ravel(), neighbors.ravel(), np.arange(nodes + 1) * linked), (nodes, nodes)
        )
        weights = (weights + weights.T) / 2
        pieces = sparse.csgraph.connected_components(weights, directed=False)[1]
        return cls(firsts[tree.order], slots[groups], weights, as_ints(pieces))

    @property
    def piece_count(self) -> int:
        return int(self.pieces.max()) + 1

    def gather_pieces(self, points: Floats, k: int) -> Ints:
        """The `k` largest pieces are the clusters; each other piece joins the one closest to it."""
        sizes = np.bincount(self.pieces[self.node_of_row])
        kept = np.isin(self.pieces, np.argsort(-sizes, kind="stable")[:k])
        owners, places = np.arange(len(sizes)), points[self.rows]
        distances, nearest = nearest_neighbors(build_tree(places[kept]), places[~kept], 1, EUCLIDEAN)
        order = np.argsort(distances[:, 0], kind="stable")
        others, closest = np.unique(self.pieces[~kept][order], return_index=True)
        owners[others] = self.pieces[kept][nearest[order[closest], 0]]
        return owners[self.pieces]


@dataclass(frozen=True, kw_only=True)
class Spectral(Algorithm):
    about = About(
        Text("Spectral"),
        Family.GRAPH_AND_GRID,
        Text(
            "Links each point to its neighbors and cuts the graph where it is weakest. "
            "Finds rings and chains."
        ),
        "Ng, Jordan and Weiss (2001). On spectral clustering: analysis and an algorithm. NIPS 14, 849-856.",
        (
            Text("Link each point to its nearest neighbors, with weights W"),
            Text("Form the normalized Laplacian L from W and the degrees D"),
            Text("Take the k lowest eigenvectors of L; scale each row to length 1"),
            Text("Run k-means on those rows"),
        ),
    )

    k: int | None = K.default(None)
    n_neighbors: int = N_NEIGHBORS.default(10)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps:
        graph = _Graph.of(data.points, self.n_neighbors)
        k = self.k or self._estimate_k(data.points)
        nodes, notes = len(graph.rows), []
        yield Step(0.2, partial(_graph_scene, data, graph, min(self.n_neighbors, nodes - 1)))
        if nodes <= k:
            groups, caption = np.arange(nodes), Text("Each distinct point is a cluster.")
            notes += [too_few_distinct(nodes, k)] * (nodes < k)
        elif graph.piece_count > k:
            groups = graph.gather_pieces(data.points, k)
            caption = Text(
                "The graph falls into {count} pieces, more than k = {k}, so the smaller pieces joined the "
                "nearest large one.",
                count=graph.piece_count,
                k=k,
            )
            notes.append(caption)
        else:
            yield Step(0.2, partial(_laplacian_scene, data, graph))
            values, embedding = _embed(graph, k)
            yield Step(0.8, partial(_embedding_scene, data, graph, values, embedding))
            with portion(0.8, 1.0):
                groups = graph.pieces if graph.piece_count == k else kmeans_labels(embedding, k, self.seed)[0]
            caption = Text("k-means groups the rows of the eigenvectors, and each point goes with its row.")
        labels = number_by_first_row(groups[graph.node_of_row])
        yield Step(1.0, partial(_cut_scene, data, graph, labels, caption))
        return Outcome(labels, estimates=self.estimated(k=k), notes=notes)

    def _estimate_k(self, points: Floats) -> int:
        """Where the sorted eigenvalues of a sample's graph rise most steeply, or else its pieces."""
        sample = points[trial_rows(points)]
        graph = _Graph.of(sample, self.n_neighbors)
        nodes = len(graph.rows)
        if distinct_rows(sample).are_clusters:
            return nodes
        most = min(MOST_ESTIMATED_K, max(2, nodes // 3))
        if graph.piece_count >= most:
            return graph.piece_count
        values = lowest_eigenvectors(graph.weights, most + 1)[0][graph.piece_count :] + 1e-12
        ratios, ks = values[1:] / values[:-1], np.arange(graph.piece_count + 1, most + 1)
        best = (np.log(ratios) * np.sqrt(ks)).argmax()  # Chance makes steep rises mostly among the first few.
        well_parted = np.bincount(graph.pieces).max() <= 0.7 * nodes
        return graph.piece_count if well_parted and ratios[best] < OVERTONE_RATIO else int(ks[best])

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        distances = distance_table(data.points[point : point + 1], data.points, EUCLIDEAN)[0]
        others = np.delete(np.arange(len(data)), point)
        count, label = min(self.n_neighbors, len(others)), outcome.labels[point]
        nearest = others[np.argpartition(distances[others], count - 1)[:count]] if count else others
        return Text(
            "The cut of the neighbor graph leaves {name} in cluster {cluster}, with {same} of its {count} "
            "nearest points.",
            name=data.name(point),
            cluster=label + 1,
            same=np.count_nonzero(outcome.labels[nearest] == label),
            count=count,
        )

    def cost(self, rows: int, columns: int) -> Cost:
        width = min(rows, 1.25 * (self.k or 16) + 6)
        solving = rows * width * (self.n_neighbors * 6e-8 + width * 2e-8) + width**3 * 1e-8
        solving += 0 if self.k else min(rows, 8000) * 1e-4
        memory = rows * (columns * 32 + self.n_neighbors * 120 + width * 40) + width**2 * 500
        return Cost(search_seconds(rows, columns, self.n_neighbors) + solving, memory)


def _embed(graph: _Graph, k: int) -> tuple[Floats, Floats]:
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


def _edges(data: Dataset, graph: _Graph, labels: Ints | None = None) -> list[Mark]:
    """With `labels`, the edges that the cut severs are dashed."""
    if graph.weights.nnz > 2 * MOST_MARKS:
        return []
    these, those = (graph.rows[nodes] for nodes in graph.weights.nonzero())
    these, those = these[these < those], those[these < those]
    labels = np.full(len(data), NOISE) if labels is None else labels
    cut = labels[these] != labels[those]
    return [
        Links(data.points[these[~cut]], data.points[those[~cut]], labels[these[~cut]], dashed=False),
        Links(data.points[these[cut]], data.points[those[cut]], np.full(np.count_nonzero(cut), NOISE)),
    ]


def _table(
    title: Text, data: Dataset, graph: _Graph, values: Callable[[], Floats], columns: list[str] | None = None
) -> StepTable | None:
    if len(data) > TABLE_ROWS:
        return None
    names = [data.name(row) for row in graph.rows]
    return StepTable(title, names, columns or names, values())


def _graph_scene(data: Dataset, graph: _Graph, linked: int) -> Scene:
    caption = Text(
        "Each point links to its {linked} nearest, with weight exp(−d²/σ²) for the local spacing σ; a "
        "one-way link counts half. Edges: {edges}. Connected pieces: {pieces}.",
        linked=linked,
        edges=graph.weights.nnz // 2,
        pieces=graph.piece_count,
    )
    table = _table(Text("Weights W"), data, graph, graph.weights.toarray)
    return Scene(Text("Build the neighbor graph"), caption, unread(data), CONNECT, _edges(data, graph), table)


def _laplacian_scene(data: Dataset, graph: _Graph) -> Scene:
    caption = Text(
        "A point's degree is the sum of its weights: {degrees}. L = I − D^(−1/2) W D^(−1/2).",
        degrees=listing(graph.weights.sum(axis=1)[graph.node_of_row], float),
    )
    table = _table(
        Text("Laplacian L"),
        data,
        graph,
        lambda: np.eye(len(graph.rows)) - normalized(graph.weights).toarray(),
    )
    return Scene(Text("Form the Laplacian"), caption, unread(data), LAPLACIAN, _edges(data, graph), table)


def _embedding_scene(data: Dataset, graph: _Graph, values: Floats, embedding: Floats) -> Scene:
    caption = Text(
        "The lowest eigenvalues are {values}. Their eigenvectors give each point new coordinates, in which "
        "strongly linked points lie together.",
        values=listing(values.round(12), float),
    )
    names = [f"u{vector + 1}" for vector in range(len(values))]
    table = _table(
        Text("Eigenvectors, with rows of length 1"), data, graph, lambda: embedding.round(12), names
    )
    return Scene(Text("Find the eigenvectors"), caption, unread(data), EMBED, _edges(data, graph), table)


def _cut_scene(data: Dataset, graph: _Graph, labels: Ints, how: Text) -> Scene:
    members = Text("Clusters: {members}.", members=list_members(data, labels, int(labels.max()) + 1))
    return Scene(
        Text("Cut the graph"),
        join([how, members]),
        labels,
        GROUP,
        _edges(data, graph, labels),
    )
