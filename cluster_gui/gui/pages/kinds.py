"""The tabs that only some kinds of data have: the matrix in cluster order, and the rows as curves."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cluster_gui.charts.figure import Figure, Frame
from cluster_gui.charts.ordered_matrix import OrderedMatrix, ordered_matrix
from cluster_gui.charts.row_curves import RowCurves, row_curves
from cluster_gui.core.arrays import Ints
from cluster_gui.core.text import Text, tr
from cluster_gui.data.sequences import is_sequence
from cluster_gui.gui.canvas.view import GRAB_PIXELS, PlotView
from cluster_gui.gui.pages.page import Page
from cluster_gui.gui.widgets.controls import ElidedLabel, tool_button
from cluster_gui.gui.widgets.layouts import column, row
from cluster_gui.gui.widgets.lazy import LiveWidget
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace


class _FigurePage(Page, LiveWidget):
    """One figure of the result at full size, in which a click selects rows."""

    hint: Text

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot = PlotView()
        self.plot.clicked.connect(self._select)
        self._hint = ElidedLabel("muted")
        fit = tool_button("fit-to-screen-outline", tr("Show everything"), self.plot.fit)
        bar = row(self._hint, fit, margins=(12, 4, 10, 0))
        bar.setStretchFactor(self._hint, 1)
        self.setLayout(column(bar, self.plot))
        self._shown: Clustering | None = None

    def refresh(self) -> None:
        self._hint.setText(str(self.workspace.problem or self.hint))
        if clustering := self.workspace.clustering:
            self.rebuild(self._builder(clustering), partial(self._show, clustering))
        elif not self.workspace.dragging:
            self.worker.cancel()
            self._show(None, None)

    def _builder(self, clustering: Clustering) -> Callable[[], Figure | None]:
        raise NotImplementedError

    def _points_at(self, figure: Figure, frame: Frame, x: float, y: float) -> Ints:
        raise NotImplementedError

    def _show(self, clustering: Clustering | None, figure: Figure | None) -> None:
        self._shown = clustering
        self.plot.show_figure(figure)

    def _select(self, x: float, y: float) -> None:
        figure, frame, clustering = self.plot.figure, self.plot.frame, self.workspace.clustering
        if figure and frame and clustering and clustering is self._shown:
            rows = clustering.result.rows
            self.workspace.select_found(lambda: np.sort(rows[self._points_at(figure, frame, x, y)]))


class OrderedMatrixPage(_FigurePage):
    title = Text("Matrix")
    manual = "guide.md#matrices-places-and-curves"
    hint = Text("Darker is closer, so a good cluster is a dark block. Click a cell to select its pair.")
    follows = Topic.RESULT

    def applies(self) -> bool:
        return self.workspace.table.layout.is_matrix

    def _builder(self, clustering: Clustering) -> Callable[[], Figure | None]:
        return partial(ordered_matrix, clustering)

    def _points_at(self, figure: Figure, frame: Frame, x: float, y: float) -> Ints:
        assert isinstance(figure, OrderedMatrix)
        return figure.pair_at(x, y)


class CurvesPage(_FigurePage):
    title = Text("Curves", context="of the rows")
    manual = "guide.md#matrices-places-and-curves"
    hint = Text("Each thin line is a row, and each thick one a cluster's mean. Click a line to select it.")
    follows = Topic.RESULT | Topic.SELECTION | Topic.SCENE

    def applies(self) -> bool:
        return is_sequence(self.workspace.table)

    def _builder(self, clustering: Clustering) -> Callable[[], Figure | None]:
        return partial(row_curves, clustering, self.workspace.scene, self.workspace.selection)

    def _points_at(self, figure: Figure, frame: Frame, x: float, y: float) -> Ints:
        assert isinstance(figure, RowCurves)
        return figure.nearest(x, y, GRAB_PIXELS / frame.y_zoom)
