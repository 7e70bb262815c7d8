"""A grid with a line for each cluster, linked to the window's selection."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Signal

from cluster_gui.core.arrays import NOISE, UNREAD, Ints
from cluster_gui.gui.bridge import follow, worker_of
from cluster_gui.gui.widgets.grid import SheetGrid
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_INSTANT_ROWS = 200_000  # The clusters of more selected rows are found in a worker.


class ClusterGrid(SheetGrid):
    """A grid whose line i is cluster i. A line after the last cluster is the noise."""

    marks_changed = Signal()

    def __init__(self, workspace: Workspace, name: object, **shape: Any) -> None:
        super().__init__(name, **shape)
        self._workspace = workspace
        self._finder = worker_of(self)
        self.selected_clusters: Ints = np.arange(0)  # With NOISE, if it holds a selected row.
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
        clustering, selection = self._workspace.clustering, self._workspace.selection
        find = partial(_clusters_among, clustering, selection)
        if len(selection) > _INSTANT_ROWS:
            self._finder.start(find, self._mark_clusters)
        else:
            self._finder.cancel()
            self._mark_clusters(find())

    def _mark_clusters(self, clusters: Ints) -> None:
        clustering = self._workspace.clustering
        count = clustering.result.cluster_count if clustering else 0
        self.selected_clusters = clusters
        self.mark(np.where(clusters == NOISE, count, clusters), reveal=True)
        self.marks_changed.emit()


def _clusters_among(clustering: Clustering | None, rows: Ints) -> Ints:
    if not clustering:
        return np.arange(0)
    touched = np.flatnonzero(np.bincount(clustering.row_labels[rows] - UNREAD)) + UNREAD
    return np.asarray(touched[touched != UNREAD])
