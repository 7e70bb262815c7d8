"""Clustering of the features rather than the rows (R-type), by their correlations."""

from dataclasses import dataclass

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats, as_ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.labels import number_by_first_row

MOST_FEATURES = 2000  # The table of correlations grows with their square.
_PRODUCTS_IN_A_BLOCK = 10**7


@dataclass(frozen=True, eq=False)
class VariableTree:
    features: tuple[str, ...]  # Constant ones have no correlation, and are left out.
    correlations: Floats
    tree: Floats  # SciPy's linkage matrix.
    signed: bool  # Whether the distance is 1 - r rather than 1 - |r|.

    def groups(self, height: float) -> Ints:
        """The group of each feature once the tree is cut at `height`."""
        from scipy.cluster.hierarchy import fcluster

        return number_by_first_row(as_ints(fcluster(self.tree, height, "distance")))

    @property
    def natural_height(self) -> float:
        """The middle of the widest gap between the later merges; for two features, a correlation of 0.5."""
        heights = self.tree[(len(self.tree) - 1) // 2 :, 2]
        if len(heights) < 2:
            return 0.5
        widest = int(np.diff(heights).argmax())
        return float(heights[widest : widest + 2].mean())

    def representative(self, members: Ints) -> int:
        """The member with the greatest mean squared correlation with the others."""
        return int(members[(self.correlations[np.ix_(members, members)] ** 2).sum(axis=1).round(12).argmax()])


def cluster_variables(data: Dataset, linkage: str = "average", *, signed: bool = False) -> VariableTree:
    """`linkage` is single, complete or average. Unless `signed`, opposite features count as alike."""
    from scipy.cluster import hierarchy

    varying = np.flatnonzero(np.ptp(data.points, axis=0) > 0)
    if len(varying) < 2:
        raise UserError(tr("Clustering variables needs at least two features that are not constant."))
    if len(varying) > MOST_FEATURES:
        raise UserError(
            tr("At most {count} variables can be clustered. Choose fewer features.", count=MOST_FEATURES)
        )
    means, products = data.points.mean(axis=0)[varying], np.zeros((len(varying), len(varying)))
    block = max(256, _PRODUCTS_IN_A_BLOCK // products.size)
    for start in range(0, len(data), block):
        checkpoint(start / len(data))
        centered = data.points[start : start + block, varying] - means
        products += centered.T @ centered
    lengths = np.sqrt(products.diagonal())
    correlations = np.clip(products / lengths / lengths[:, None], -1, 1)
    distances = 1 - (correlations if signed else np.abs(correlations))
    tree = as_floats(hierarchy.linkage(distances[np.triu_indices(len(varying), 1)], linkage))
    return VariableTree(tuple(data.axes[axis] for axis in varying), correlations, tree, signed)
