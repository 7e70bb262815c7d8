"""The dendrogram at full size."""

from PySide6.QtWidgets import QCheckBox

from cluster_gui.charts.catalog import chart_figure, own_chart
from cluster_gui.core.charts import Dendrogram
from cluster_gui.core.text import tr
from cluster_gui.gui.canvas.tree_view import TreeView
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.pages.page import LiveWidget, Page
from cluster_gui.gui.widgets.controls import STRETCH, column, label, row, tool_button


class TreePage(Page, LiveWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.plot = TreeView(controller)
        self.plot.handle_moved.connect(controller.drag_values)
        self.sideways = QCheckBox(tr("Sideways"))
        self.sideways.toggled.connect(self.outdate)
        hint = label(
            tr("Drag the line to cut the tree. Click a branch to select it; scroll to zoom."), "muted"
        )
        fit = tool_button("fit-to-screen-outline", tr("Show the whole tree"), self.plot.fit)
        self.setLayout(column(row(hint, STRETCH, self.sideways, fit, margins=(12, 4, 10, 0)), self.plot))
        controller.selection_changed.connect(self.outdate)
        controller.scene_changed.connect(self.outdate)

    def title(self) -> str:
        return tr("Dendrogram")

    def applies(self) -> bool:
        latest, algorithm = self.controller.latest, self.controller.document.algorithm
        if latest and type(latest.result.algorithm) is type(algorithm):
            return own_chart(latest, Dendrogram) is not None
        return False

    def refresh(self) -> None:
        controller, clustering, sideways = (
            self.controller,
            self.controller.clustering,
            self.sideways.isChecked(),
        )
        if clustering and (chart := own_chart(clustering, Dendrogram)):
            state = clustering, chart, controller.scene, controller.selection
            self.rebuild(lambda: chart_figure(*state, sideways=sideways), self.plot.show_figure)
        elif not controller.dragging:
            self.worker.cancel()
            self.plot.show_figure(None)
