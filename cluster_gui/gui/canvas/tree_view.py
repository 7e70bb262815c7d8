"""A plot in which a click on a dendrogram's branch selects its rows."""

import numpy as np

from cluster_gui.charts.dendrogram import TreeFigure
from cluster_gui.charts.figure import Frame
from cluster_gui.core.arrays import Ints
from cluster_gui.gui.canvas.view import GRAB_PIXELS, PlotView
from cluster_gui.gui.controller import Controller


class TreeView(PlotView):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.clicked.connect(self._select)

    def _select(self, x: float, y: float) -> None:
        figure, frame, clustering = self.figure, self.frame, self._controller.clustering
        if (
            isinstance(figure, TreeFigure)
            and frame
            and clustering
            and len(figure.layout.leaves) == len(clustering.result.rows)
        ):
            self._controller.select_found(
                lambda: np.sort(clustering.result.rows[_leaves_at(figure, frame, x, y)])
            )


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
