"""The dendrogram at full size."""

from PySide6.QtWidgets import QCheckBox

from cluster_gui.charts.catalog import chart_figure, own_chart
from cluster_gui.core.charts import Dendrogram
from cluster_gui.core.text import Text, tr
from cluster_gui.gui.canvas.tree_view import TreeView
from cluster_gui.gui.pages.page import Page
from cluster_gui.gui.widgets.controls import STRETCH, column, label, row, tool_button
from cluster_gui.gui.widgets.lazy import LiveWidget
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace


class TreePage(Page, LiveWidget):
    title = Text("Dendrogram")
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
