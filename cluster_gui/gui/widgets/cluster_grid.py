"""A grid with a line for each cluster, linked to the window's selection."""

import numpy as np

from cluster_gui.core.arrays import NOISE, UNREAD, Ints
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.widgets.grid import SheetGrid


class ClusterGrid(SheetGrid):
    """Line i is cluster i, and a line after the last cluster is the noise."""

    def __init__(
        self,
        controller: Controller,
        name: object,
        *,
        most_lines: int | None = None,
        stretch: int | None = None,
    ) -> None:
        super().__init__(name, most_lines=most_lines, stretch=stretch)
        self._controller = controller
        self.picked.connect(self._select_lines)
        self.arranged.connect(self._follow_selection)
        controller.selection_changed.connect(self._follow_selection)

    def select_clusters(self, clusters: Ints) -> None:
        if clustering := self._controller.clustering:
            self._controller.select_found(lambda: np.flatnonzero(np.isin(clustering.row_labels, clusters)))

    def _select_lines(self, lines: Ints) -> None:
        if clustering := self._controller.clustering:
            self.select_clusters(np.where(lines < clustering.result.cluster_count, lines, NOISE))

    def _follow_selection(self) -> None:
        clusters, clustering = selected_clusters(self._controller), self._controller.clustering
        count = clustering.result.cluster_count if clustering else 0
        self.mark(np.where(clusters == NOISE, count, clusters), reveal=True)


def selected_clusters(controller: Controller) -> Ints:
    """The clusters, and NOISE, that the selected rows belong to."""
    if not (clustering := controller.clustering):
        return np.arange(0)
    touched = np.flatnonzero(np.bincount(clustering.row_labels[controller.selection] - UNREAD)) + UNREAD
    return np.asarray(touched[touched != UNREAD])
