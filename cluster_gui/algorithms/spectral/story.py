"""How the replay shows spectral clustering."""

from collections.abc import Callable

import numpy as np

from cluster_gui.algorithms.spectral.graph import NeighborGraph
from cluster_gui.algorithms.spectral.kernels import normalized
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.methods.captions import CUT_PHASE, GRAPH_PHASE, join, listing
from cluster_gui.methods.center_scenes import list_members
from cluster_gui.methods.graph_scenes import edge_marks
from cluster_gui.methods.steps import Scene, StepTable, unread

CONNECT, LAPLACIAN, EMBED, GROUP = range(4)


def _edges(data: Dataset, graph: NeighborGraph, labels: Ints | None = None) -> list[Mark]:
    these, those = graph.weights.nonzero()
    return edge_marks(data, graph.rows[these], graph.rows[those], labels)


def _table(
    title: Text,
    data: Dataset,
    graph: NeighborGraph,
    values: Callable[[], Floats],
    columns: list[str] | None = None,
) -> StepTable | None:
    if len(data) > TABLE_ROWS:
        return None
    names = [data.name(row) for row in graph.rows]
    return StepTable(title, names, columns or names, values())


def graph_scene(data: Dataset, graph: NeighborGraph, linked: int) -> Scene:
    caption = Text(
        "Each point links to its {linked} nearest, with weight exp(−d²/σ²) for the local spacing σ; a "
        "one-way link counts half. Edges: {edges}. Connected pieces: {pieces}.",
        linked=linked,
        edges=graph.weights.nnz // 2,
        pieces=graph.piece_count,
    )
    table = _table(Text("Weights W"), data, graph, graph.weights.toarray)
    return Scene(
        Text("Build the neighbor graph"),
        caption,
        unread(data),
        CONNECT,
        _edges(data, graph),
        table,
        phase=GRAPH_PHASE,
    )


def laplacian_scene(data: Dataset, graph: NeighborGraph) -> Scene:
    caption = Text(
        "A point's degree is the sum of its weights: {degrees}. "
        "L is I less the weights, each divided by the roots of its two ends' degrees.",
        degrees=listing(graph.weights.sum(axis=1)[graph.node_of_row], float),
    )
    table = _table(
        Text("Laplacian L"),
        data,
        graph,
        lambda: np.eye(len(graph.rows)) - normalized(graph.weights).toarray(),
    )
    return Scene(
        Text("Form the Laplacian"),
        caption,
        unread(data),
        LAPLACIAN,
        _edges(data, graph),
        table,
        phase=Text("Laplacian", context="a phase"),
    )


def embedding_scene(data: Dataset, graph: NeighborGraph, values: Floats, embedding: Floats) -> Scene:
    caption = Text(
        "The lowest eigenvalues are {values}. Their eigenvectors give each point new coordinates, in which "
        "strongly linked points lie together.",
        values=listing(values.round(12), float),
    )
    names = [f"u{vector + 1}" for vector in range(len(values))]
    table = _table(
        Text("Eigenvectors, with rows of length 1"), data, graph, lambda: embedding.round(12), names
    )
    return Scene(
        Text("Find the eigenvectors"),
        caption,
        unread(data),
        EMBED,
        _edges(data, graph),
        table,
        phase=Text("Eigenvectors", context="a phase"),
    )


def cut_scene(data: Dataset, graph: NeighborGraph, labels: Ints, how: Text) -> Scene:
    members = Text("Clusters: {members}.", members=list_members(data, labels, int(labels.max()) + 1))
    return Scene(
        Text("Cut the graph"),
        join([how, members]),
        labels,
        GROUP,
        _edges(data, graph, labels),
        phase=CUT_PHASE,
    )
