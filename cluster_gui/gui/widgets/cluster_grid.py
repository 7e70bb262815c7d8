"""A grid with a line for each cluster, linked to the window's selection."""

from typing import Any

import numpy as np

from cluster_gui.core.arrays import NOISE, UNREAD, Ints
from cluster_gui.gui.bridge import follow
from cluster_gui.gui.widgets.grid import SheetGrid
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace


class ClusterGrid(SheetGrid):
    """A grid whose line i is cluster i. A line after the last cluster is the noise."""

    def __init__(self, workspace: Workspace, name: object, **shape: Any) -> None:
        super().__init__(name, **shape)
        self._workspace = workspace
        self.picked.connect(self._select_lines)
        self.arranged.connect(self._follow_selection)
        follow(self, workspace, Topic.SELECTION, self._follow_selection)

    def select_clusters(self, clusters: Ints) -> None:
        if clustering := self._workspace.clustering:
            self._workspace.select_found(lambda: np.flatnonzero(np.isin(clustering.row_labels, clusters)))

    def _select_lines(self, lines: Ints) -> None:
        if clustering := self._workspace.clustering:
            self.select_clusters(np.where(lines < clustering.result.cluster_count, lines, NOISE))

    def _follow_selection(self) -> None:
        clusters, clustering = selected_clusters(self._workspace), self._workspace.clustering
        count = clustering.result.cluster_count if clustering else 0
        self.mark(np.where(clusters == NOISE, count, clusters), reveal=True)


def selected_clusters(workspace: Workspace) -> Ints:
    """The clusters, and NOISE, that the selected rows belong to."""
    if not (clustering := workspace.clustering):
        return np.arange(0)
    touched = np.flatnonzero(np.bincount(clustering.row_labels[workspace.selection] - UNREAD)) + UNREAD
    return np.asarray(touched[touched != UNREAD])
