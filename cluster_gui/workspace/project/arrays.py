"""Reading arrays by their shapes. Kernels do not check their indices, so nothing else may reach them."""

from dataclasses import dataclass, field

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, is_permutation
from cluster_gui.core.progress import checkpoint
from cluster_gui.methods.stored import Shape
from cluster_gui.workspace.project.archive import Reader
from cluster_gui.workspace.project.nodes import Node


@dataclass
class Arrays:
    reader: Reader
    sizes: dict[str, int] = field(default_factory=dict)

    def scope(self) -> "Arrays":
        """For arrays that share a size among themselves alone."""
        return Arrays(self.reader, dict(self.sizes))

    def get(self, node: Node, shape: Shape) -> AnyArray:
        checkpoint()
        values = self.reader.member(node)
        letters = {len(letters): letters for letters in shape.sizes.split()}.get(values.ndim, "")
        node.require(letters and values.dtype.kind == shape.kind)
        for letter, size in zip(letters, values.shape, strict=True):
            node.require(self.sizes.setdefault(letter, size) == size)
        if shape.below and values.size:
            node.require(shape.least <= values.min() and values.max() < self.sizes[shape.below])
        node.require(shape.kind != "f" or shape.gaps or np.isfinite(values).all())
        return values

    def optional(self, node: Node, shape: Shape) -> AnyArray | None:
        return None if node.value is None else self.get(node, shape)

    def tree(self, node: Node) -> Floats:
        """A linkage matrix in which every node but the root is merged once, after it was made."""
        checkpoint()
        tree, count = self.reader.member(node), self.sizes["n"]
        node.require(tree.dtype.kind == "f" and tree.shape == (count - 1, 4) and np.isfinite(tree).all())
        children, heights, sizes = tree[:, :2], tree[:, 2], tree[:, 3]
        node.require(((children >= 0) & (children < np.arange(count, 2 * count - 1)[:, None])).all())
        nodes = children.astype(np.int64)
        node.require((nodes == children).all() and is_permutation(nodes.ravel()) and (heights >= 0).all())
        node.require(np.array_equal(np.append(np.ones(count), sizes)[nodes].sum(axis=1), sizes))
        return tree
