"""The charts with handles: the pane of them under the scatter, and the dendrogram at full size."""

from collections.abc import Hashable, Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox

from cluster_gui.analysis.aids import aid_key, parameter_curves
from cluster_gui.charts.catalog import chart_figure, charts_at, own_chart
from cluster_gui.charts.curves import criterion_figure
from cluster_gui.charts.dendrogram import TreeFigure
from cluster_gui.charts.figure import Figure, Frame
from cluster_gui.core.arrays import Ints
from cluster_gui.core.charts import Chart, Curve, DecisionGraph, Dendrogram, Reachability, RowOrder, UMatrix
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text, tr
from cluster_gui.gui.bridge import follow, worker_of
from cluster_gui.gui.canvas.view import GRAB_PIXELS, PlotView
from cluster_gui.gui.pages.page import Page
from cluster_gui.gui.widgets.controls import hint_label, label, pills, tool_button
from cluster_gui.gui.widgets.layouts import STRETCH, column, row, stack
from cluster_gui.gui.widgets.lazy import LiveWidget
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import DRAWING_TOOLS, Workspace

_ANY_HEIGHT = 2**24 - 1
_DECISION_HEIGHT = 230  # Any flatter, and its peaks do not stand out.


class ChartPane(LiveWidget):
    follows = Topic.RESULT | Topic.SCENE | Topic.SELECTION | Topic.TOOL

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tabs = pills(tr("Chart"))
        self.tabs.currentChanged.connect(lambda index: self.choose("chart", self._kinds[index]))
        self.plot = TreeView(workspace)
        self.message = hint_label()
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = stack(self.message, self.plot)
        self.setLayout(column(row(self.tabs, STRETCH, margins=(12, 0, 0, 0)), self._stack, spacing=0))
        self._kinds: list[object] = []  # Of the charts on offer.
        self._curves: Sequence[Curve] = ()
        self._curves_key: Hashable = None
        self._curve_worker = worker_of(self)
        follow(self, workspace, Topic.DOCUMENT, self._drop_outdated_sweep)

    def refresh(self) -> None:
        workspace, clustering = self.workspace, self.workspace.clustering
        if clustering is None:
            if not workspace.dragging:
                self.worker.cancel()
                self._offer([])
                self._say("")
            return
        result = clustering.result
        if (key := (result.data, aid_key(result))) != self._curves_key and not workspace.dragging:
            self._curves_key, self._curves = key, ()
            self._curve_worker.start(lambda: parameter_curves(result), self._take_curves, self._fail)
        scene, selection, player = workspace.scene, workspace.selection, workspace.player
        # A sweep tells how the run ends, so a replay shows its criterion instead.
        charts = [*charts_at(result, scene), *(() if scene else self._curves)]
        criterion = criterion_figure(player.replay, player.step) if scene and player.replay else None
        self._offer(charts, None if charts else criterion)
        self._make_room(charts, is_empty=not (charts or criterion or (self._curve_worker.busy and not scene)))
        if charts:
            chart = charts[self.tabs.currentIndex()]
            self._stack.setCurrentWidget(self.plot)
            self.rebuild(lambda: chart_figure(clustering, chart, scene, selection), self.plot.show_figure)
            return
        self.worker.cancel()
        if criterion:
            self._stack.setCurrentWidget(self.plot)
            self.plot.show_figure(criterion)
        else:
            self._say(tr("Trying other settings…") if self._curve_worker.busy and not scene else "")

    def _make_room(self, charts: Sequence[Chart], *, is_empty: bool) -> None:
        """Never while the user draws, as the plot would move under the mouse."""
        if self.workspace.tool not in DRAWING_TOOLS:
            is_tall = any(isinstance(chart, DecisionGraph) for chart in charts)
            self.setMinimumHeight(min(_DECISION_HEIGHT, self.window().height() // 3) if is_tall else 0)
            # Hidden, it would not learn of the next result's charts.
            self.setMaximumHeight(0 if is_empty else _ANY_HEIGHT)

    def _drop_outdated_sweep(self) -> None:
        """A sweep must not compete with the run that the user is waiting for."""
        if self._curve_worker.busy and self.workspace.runner.busy and not self.workspace.dragging:
            self._curve_worker.cancel()
            self._curves_key = None

    def _offer(self, charts: Sequence[Chart], criterion: Figure | None = None) -> None:
        self._kinds = [
            (each.aid or each.parameter) if isinstance(each, Curve) else type(each) for each in charts
        ]
        titles, chosen = list(map(_title, charts)), self.workspace.choices.get("chart")
        if criterion:
            self._kinds, titles = [chosen], [str(criterion.name)]
        if titles == [self.tabs.tabText(index) for index in range(self.tabs.count())]:
            return
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in titles:
                self.tabs.addTab(title)
            self.tabs.setCurrentIndex(self._kinds.index(chosen) if chosen in self._kinds else 0)

    def _say(self, text: str) -> None:
        self.plot.show_figure(None)
        self.message.setText(text)
        self._stack.setCurrentWidget(self.message)

    def _take_curves(self, curves: Sequence[Curve]) -> None:
        self._curves = curves
        self.outdate()

    def _fail(self, error: Exception) -> None:
        self.outdate()
        if not isinstance(error, UserError):  # Settings that nobody asked for may well be refused.
            raise error


def _title(chart: Chart) -> str:
    match chart:
        case Dendrogram():
            return tr("Dendrogram")
        case DecisionGraph():
            return tr("Decision graph")
        case Reachability():
            return tr("Reachability plot")
        case RowOrder():
            return tr("The rows in order")
        case UMatrix():
            return tr("U-matrix")
        case Curve():
            return str(chart.title)


class TreePage(Page, LiveWidget):
    title = Text("Dendrogram")
    manual = "algorithms.md#hierarchical-methods"
    follows = Topic.RESULT | Topic.SELECTION | Topic.SCENE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot = TreeView(workspace)
        self.sideways = QCheckBox(tr("Sideways"))
        self.keep("sideways", self.sideways)
        hint = label(
            tr("Drag the line to cut the tree. Click a branch to select it; scroll to zoom."), "muted"
        )
        fit = tool_button("fit-to-screen-outline", tr("Show the whole tree"), self.plot.fit)
        self.setLayout(column(row(hint, STRETCH, self.sideways, fit, margins=(12, 4, 10, 0)), self.plot))

    def applies(self) -> bool:
        latest, algorithm = self.workspace.latest, self.workspace.document.algorithm
        if latest and type(latest.result.algorithm) is type(algorithm):
            return own_chart(latest, Dendrogram) is not None
        return False

    def refresh(self) -> None:
        workspace = self.workspace
        clustering = self.workspace.clustering
        sideways = self.sideways.isChecked()
        if clustering and (chart := own_chart(clustering, Dendrogram)):
            state = clustering, chart, workspace.scene, workspace.selection
            self.rebuild(lambda: chart_figure(*state, sideways=sideways), self.plot.show_figure)
        elif not workspace.dragging:
            self.worker.cancel()
            self.plot.show_figure(None)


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
