"""Reading arrays by their extents. Kernels do not check their indices, so nothing else may reach them."""

from dataclasses import dataclass, field

import numpy as np

from cluster_gui.core.arrays import AnyArray, Flags, Floats, Ints, Texts, is_permutation
from cluster_gui.core.progress import checkpoint
from cluster_gui.methods.model import TREE, Extent, Size
from cluster_gui.workspace.project.archive import Reader
from cluster_gui.workspace.project.nodes import Node

_KINDS: dict[object, str] = {Floats: "f", Ints: "i", Flags: "b", Texts: "O"}


@dataclass
class Arrays:
    reader: Reader
    sizes: dict[Size, int] = field(default_factory=dict)

    def get(self, node: Node, kind: object, *extents: Extent) -> AnyArray:
        """An array of this type that has one of the extents. A size is what it first is."""
        checkpoint()
        if TREE in extents:
            return self._tree(node)
        values = self.reader.member(node)
        fitting = [extent for extent in extents if len(extent.sizes) == values.ndim]
        node.require(fitting and values.dtype.kind == _KINDS[kind])
        [extent] = fitting
        for size, length in zip(extent.sizes, values.shape, strict=True):
            node.require(self.sizes.setdefault(size, length) == length)
        if extent.indexes and values.size:
            node.require(extent.least <= values.min() and values.max() < self.sizes[extent.indexes])
        node.require(values.dtype.kind != "f" or not extent.finite or np.isfinite(values).all())
        return values

    def optional(self, node: Node, kind: object, extent: Extent) -> AnyArray | None:
        return None if node.value is None else self.get(node, kind, extent)

    def ids(self, node: Node, below: int) -> Ints:
        ids = Arrays(self.reader).get(node, Ints, Extent(Size.ITEMS))
        node.require((np.diff(ids, prepend=-1, append=below) > 0).all())
        return ids

    def _tree(self, node: Node) -> Floats:
        """A linkage matrix in which every node but the root is merged once, after it was made."""
        tree, count = self.reader.member(node), self.sizes[Size.POINTS]
        node.require(tree.dtype.kind == "f" and tree.shape == (count - 1, 4) and np.isfinite(tree).all())
        children, heights, sizes = tree[:, :2], tree[:, 2], tree[:, 3]
        node.require(((children >= 0) & (children < np.arange(count, 2 * count - 1)[:, None])).all())
        nodes = children.astype(np.int64)
        node.require((nodes == children).all() and is_permutation(nodes.ravel()) and (heights >= 0).all())
        node.require(np.array_equal(np.append(np.ones(count), sizes)[nodes].sum(axis=1), sizes))
        return tree
