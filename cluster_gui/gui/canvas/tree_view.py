"""A plot in which a click on a dendrogram's branch selects its rows."""

import numpy as np

from cluster_gui.charts.dendrogram import TreeFigure
from cluster_gui.charts.figure import Frame
from cluster_gui.core.arrays import Ints
from cluster_gui.gui.canvas.view import GRAB_PIXELS, PlotView
from cluster_gui.workspace.workspace import Workspace


class TreeView(PlotView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.clicked.connect(self._select)
        self.handle_moved.connect(workspace.drag_values)

    def _select(self, x: float, y: float) -> None:
        figure, frame, clustering = self.figure, self.frame, self._workspace.clustering
        if isinstance(figure, TreeFigure) and frame and clustering:
            rows = clustering.result.rows
            if len(figure.layout.leaves) == len(rows):
                self._workspace.select_found(lambda: np.sort(rows[_leaves_at(figure, frame, x, y)]))


def _leaves_at(figure: TreeFigure, frame: Frame, x: float, y: float) -> Ints:
    """Those below the nearest line within reach: a merge's bar, or the stem that rises from a node."""
    children, places, heights, leaves = figure.layout
    along, up, along_zoom, up_zoom = (
        (y, x, frame.y_zoom, frame.x_zoom) if figure.sideways else (x, y, frame.x_zoom, frame.y_zoom)
    )
    tops = heights.copy()
    tops[children] = heights[len(leaves) :, None]
    to_stems = np.hypot((places - along) * along_zoom, (np.clip(up, heights, tops) - up) * up_zoom)
    to_bars = np.hypot(
        (np.clip(along, *places[children].T) - along) * along_zoom, (heights[len(leaves) :] - up) * up_zoom
    )
    pixels = np.minimum(to_stems, np.append(np.full(len(leaves), np.inf), to_bars))
    first = last = int(pixels.argmin())
    if pixels[first] > GRAB_PIXELS:
        return leaves[:0]
    while first >= len(leaves):
        first = children[first - len(leaves), 0]
    while last >= len(leaves):
        last = children[last - len(leaves), 1]
    return leaves[int(places[first]) : int(places[last]) + 1]
