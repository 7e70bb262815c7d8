"""The links that change what a table is taken for. Each shows only where it applies."""

from PySide6.QtWidgets import QCheckBox

from cluster_gui.core.table import Layout
from cluster_gui.core.text import Text, tr
from cluster_gui.data.matrices import holds_correlations
from cluster_gui.data.settings import SIGNED
from cluster_gui.gui.actions import Actions
from cluster_gui.gui.widgets.controls import plain_tip, text_button
from cluster_gui.gui.widgets.layouts import STRETCH, column, row
from cluster_gui.gui.widgets.lazy import LazyWidget
from cluster_gui.workspace.layouts import invites_transposing, other_layout
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_OTHER_READINGS = {
    Layout.POINTS: Text("Read as plain numbers"),
    Layout.DISTANCES: Text("Read as a matrix"),
    Layout.PLACES: Text("Cluster by place, in km"),
}


class LayoutChoices(LazyWidget):
    follows = Topic.DOCUMENT

    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self.other = text_button("link")
        actions.bind("other_layout", self.other)
        self.transpose = text_button("link", tr("Transpose"), tr("Swap the rows and the columns"))
        actions.bind("transpose", self.transpose)
        self.signed = QCheckBox(str(SIGNED.label))
        self.signed.setToolTip(plain_tip(SIGNED.help))
        self.signed.clicked.connect(self._keep_sign)
        self.setLayout(column(row(self.other, self.transpose, STRETCH, spacing=10), self.signed, spacing=2))

    def refresh(self) -> None:
        table = self.workspace.table
        other = other_layout(table)
        self.other.setVisible(other is not None)
        if other:
            self.other.setText(str(_OTHER_READINGS[other]))
            self.other.setAccessibleName(self.other.text())
        self.transpose.setVisible(invites_transposing(table))
        self.signed.setVisible(holds_correlations(table))
        self.signed.setChecked(self.workspace.document.preparation.signed)

    def _keep_sign(self, signed: bool) -> None:
        self.workspace.change(self.workspace.document.with_preparation(signed=signed))
