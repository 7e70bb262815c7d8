"""The weighted graph of nearest neighbors."""

from typing import NamedTuple, Self

import numpy as np

from cluster_gui.algorithms.spectral.kernels import Sparse
from cluster_gui.core.arrays import Ints, as_ints
from cluster_gui.data.geometry import Geometry

WEAKEST_EDGE = 1e-8
_STRAY_SHARE = 0.3  # Of the size of the k-th largest piece.


class NeighborGraph(NamedTuple):
    """A node for each distinct point."""

    rows: Ints  # The first row of each node.
    node_of_row: Ints
    weights: Sparse
    pieces: Ints  # The connected piece of each node.

    @classmethod
    def of(cls, geometry: Geometry, n_neighbors: int) -> Self:
        from scipy import sparse

        firsts, groups, counts = geometry.distinct()
        # Nodes in the search's order are near their neighbors in memory; those of a table stay in order.
        search, nodes = geometry.take(firsts).search(), len(firsts)
        slots, linked = np.argsort(search.order), min(n_neighbors, nodes - 1)
        distances, neighbors = search.neighbors(linked + 1, search.order)
        scales, sizes = distances[:, min(linked, max(1, nodes // 5))] / 2, np.sqrt(counts[search.order])
        distances, neighbors = distances[:, 1:], slots[neighbors[:, 1:]]
        with np.errstate(over="ignore"):  # Points that differ may be 0 apart, and so have no scale.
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
        return cls(firsts[search.order], slots[groups], weights, as_ints(pieces))

    @property
    def piece_count(self) -> int:
        return int(self.pieces.max()) + 1

    def gather_pieces(self, geometry: Geometry, k: int) -> Ints:
        """The nearest pieces join until `k` are left. A stray is never left as one of them."""
        sizes = np.bincount(self.pieces[self.node_of_row])
        sizable = sizes >= _STRAY_SHARE * np.sort(sizes)[-k]
        spare, owners = np.count_nonzero(sizable) - k, np.arange(len(sizes))
        nodes = geometry.take(self.rows)
        these, those, _ = nodes.spanning_tree(nodes.distinct(), 1).grown()
        ends = np.column_stack([self.pieces[these], self.pieces[those]])
        for link in ends[ends[:, 0] != ends[:, 1]]:
            one, other = owners[link]
            if one != other and sizable[one] and sizable[other]:
                if not spare:
                    continue
                spare -= 1
            owners[owners == other] = one
            sizable[one] |= sizable[other]
        return owners[self.pieces]
