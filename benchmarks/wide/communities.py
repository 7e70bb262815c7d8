"""Leiden alone. Both sides are given our graph of shared neighbors, since the peer makes none."""

import numpy as np

from benchmarks.data import flat_clusters
from benchmarks.measuring import verdict
from benchmarks.peers import Case, Contest


def _graph(points):
    from cluster_gui.data.normed import Normed
    from cluster_gui.methods.shared_neighbors import SharedNeighbors

    return SharedNeighbors.of(Normed(points), 20).graph


def our_leiden(points):
    from cluster_gui.algorithms.leiden.rounds import rounds

    graph = _graph(points)
    return lambda: (graph, list(rounds(graph, 1.0, 0))[-1].parts)


def networkit_leiden(points):
    import networkit

    from cluster_gui.methods.shared_neighbors import owners

    graph = _graph(points)
    once = owners(graph) < graph.targets
    ends = owners(graph)[once], graph.targets[once].astype(np.int64)
    theirs = networkit.GraphFromCoo((graph.weights[once], ends), len(graph.degrees), weighted=True)
    return lambda: networkit.community.ParallelLeiden(theirs).run().getPartition().getVector()


def as_modular(answer, theirs):
    from cluster_gui.methods.shared_neighbors import modularity

    graph, communities = answer
    own, peers = (modularity(graph, np.array(each), 1.0) for each in (communities, theirs))
    return f"{verdict(own > peers - 0.001)} (modularity {own:.4f} and {peers:.4f})"


NETWORKIT = Contest("NetworKit", our_leiden, networkit_leiden, as_modular)

CASES = [
    Case("Leiden", 20_000, 2, NETWORKIT, {}, 1.5),
    Case("Leiden", 20_000, 50, NETWORKIT, {}, 1.5, flat_clusters),
]
