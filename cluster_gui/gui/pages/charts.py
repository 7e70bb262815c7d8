"""The pane under the scatter: the result's own charts and the parameter aids, one at a time."""

from collections.abc import Hashable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QStackedLayout, QTabBar

from cluster_gui.analysis.aids import aid_key, parameter_curves
from cluster_gui.charts.catalog import chart_figure
from cluster_gui.core.charts import Chart, Curve, DecisionGraph, Dendrogram
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.gui.bridge import Worker
from cluster_gui.gui.canvas.tree_view import TreeView
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.pages.page import LiveWidget
from cluster_gui.gui.widgets.controls import STRETCH, column, label, row

_ANY_HEIGHT = 2**24 - 1


class ChartPane(LiveWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName(tr("Chart"))
        self.tabs.setProperty("kind", "pills")
        self.tabs.currentChanged.connect(self._choose)
        self.plot = TreeView(controller)
        self.plot.handle_moved.connect(controller.drag_values)
        self.message = label(kind="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedLayout()
        self.setLayout(column(row(self.tabs, STRETCH, margins=(12, 0, 0, 0)), self._stack, spacing=0))
        self._stack.addWidget(self.message)
        self._stack.addWidget(self.plot)
        self._chosen = ""
        self._curves: Sequence[Curve] = ()
        self._curves_key: Hashable = None
        self._curve_worker = Worker(self)
        controller.scene_changed.connect(self.outdate)
        controller.selection_changed.connect(self.outdate)
        controller.document_changed.connect(self._drop_outdated_sweep)

    def refresh(self) -> None:
        controller, clustering = self.controller, self.controller.clustering
        if clustering is None:
            if not controller.dragging:
                self.worker.cancel()
                self._offer([])
                self._say("")
            return
        result = clustering.result
        if (key := (result.data, aid_key(result))) != self._curves_key and not controller.dragging:
            self._curves_key, self._curves = key, ()
            self._curve_worker.start(lambda: parameter_curves(result), self._take_curves, self._fail)
        charts = [*result.charts, *self._curves]
        self._offer([_title(chart) for chart in charts])
        if not charts:
            self.worker.cancel()
            self._say(tr("Trying other settings…"))
            if not self._curve_worker.busy:
                self.setMaximumHeight(0)  # Hidden, it would not learn of the next result's charts.
            return
        self.setMaximumHeight(_ANY_HEIGHT)
        chart, scene, selection = charts[self.tabs.currentIndex()], controller.scene, controller.selection
        self._stack.setCurrentWidget(self.plot)
        self.rebuild(lambda: chart_figure(clustering, chart, scene, selection), self.plot.show_figure)

    def _drop_outdated_sweep(self) -> None:
        """A sweep must not compete with the run that the user is waiting for."""
        if self._curve_worker.busy and self.controller.runner.busy and not self.controller.dragging:
            self._curve_worker.cancel()
            self._curves_key = None

    def _offer(self, titles: list[str]) -> None:
        if titles == [self.tabs.tabText(index) for index in range(self.tabs.count())]:
            return
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in titles:
                self.tabs.addTab(title)
            self.tabs.setCurrentIndex(titles.index(self._chosen) if self._chosen in titles else 0)

    def _choose(self, index: int) -> None:
        self._chosen = self.tabs.tabText(index)
        self.refresh()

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
        case Curve():
            return str(chart.title)
