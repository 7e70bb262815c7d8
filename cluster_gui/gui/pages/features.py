"""How the features go together: the scatter matrix, and the tree of variables."""

from collections.abc import Callable
from functools import partial
from weakref import ref

import numpy as np
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QSizePolicy

from cluster_gui.analysis.colors import NOISE_COLOR, color_of
from cluster_gui.analysis.profiles import profile
from cluster_gui.analysis.variables import VariableTree, cluster_variables
from cluster_gui.charts.dendrogram import variable_figure
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.scatter_matrix import MOST_FEATURES, ScatterMatrix, scatter_matrix
from cluster_gui.core.errors import UserError
from cluster_gui.core.sheet import Field, Sheet, text_field
from cluster_gui.core.text import Text, show, tr
from cluster_gui.gui.actions import literal
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.pages.page import AnalysisPage
from cluster_gui.gui.widgets.controls import Picker, hint_label, plain_tip
from cluster_gui.gui.widgets.grid import SheetGrid
from cluster_gui.gui.widgets.layouts import column, row
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_MOST_OFFERED = 40
_LINKAGES = {
    "average": Text("Average"),
    "complete": Text("Complete (farthest)"),
    "single": Text("Single (nearest)"),
}


class MatrixPage(AnalysisPage):
    title = Text("Scatter matrix")
    manual = "analysis.md#profiles"
    follows = Topic.RESULT | Topic.SELECTION

    def __init__(self, workspace: Workspace, show_plot: Callable[[], object]) -> None:
        super().__init__(workspace)
        self._show_plot = show_plot
        self.plot, self.features = PlotView(), QPushButton(tr("Features"))
        self.plot.clicked.connect(self._enlarge)
        self.menu = QMenu(self)
        self.menu.triggered.connect(self._choose)
        self.features.setMenu(self.menu)
        self.lay_out(column(row(hint_label(tr("Click a cell to see it large.")), self.features), self.plot))
        self.features.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def analyze(self, clustering: Clustering) -> None:
        result, selection = clustering.result, self.workspace.selection
        asked = self.workspace.choices.get("matrix", [])
        chosen = asked if set(asked) <= set(result.data.features) else []

        def work() -> tuple[ScatterMatrix, list[str]]:
            if not (figure := scatter_matrix(clustering, chosen, selection)):
                raise UserError(tr("A scatter matrix needs at least two features."))
            return figure, profile(result).features[:_MOST_OFFERED]

        self.compute(work, lambda found: self._show(*found))

    def _show(self, figure: ScatterMatrix, offered: list[str]) -> None:
        self.plot.show_figure(figure)
        self.menu.clear()
        for name in dict.fromkeys([*offered, *figure.features]):
            action, shown = self.menu.addAction(literal(name)), name in figure.features
            action.setData(name)
            action.setCheckable(True)
            action.setChecked(shown)
            action.setEnabled(len(figure.features) > 2 if shown else len(figure.features) < MOST_FEATURES)

    def _choose(self) -> None:
        self.choose("matrix", [action.data() for action in self.menu.actions() if action.isChecked()])

    def _enlarge(self, x: float, y: float) -> None:
        if isinstance(self.plot.figure, ScatterMatrix):
            across, up = self.plot.figure.features_at(x, y)
            if across != up:
                self.workspace.set_view(x=across, y=up)
                self._show_plot()


class VariablesPage(AnalysisPage):
    title = Text("Variables")
    manual = "analysis.md#profiles"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._subject: object = None
        self._trees: list[VariableTree] = []  # The tree of `_subject`, once a worker has built it.
        self.plot, self.groups = PlotView(), SheetGrid(tr("Groups of variables"), most_lines=5, stretch=2)
        self.plot.handle_moved.connect(self._cut)
        self.linkage = Picker(tr("Linkage"), partial(self.choose, "linkage of variables"))
        self.linkage.offer(_LINKAGES.items(), workspace.choices.get("linkage of variables"))
        self.linkage.setFixedWidth(160)
        self.signed = QCheckBox(tr("Keep the sign"))
        self.signed.setToolTip(plain_tip(tr("Count features that are negatively correlated as far apart.")))
        self.keep("signed", self.signed)
        hint = hint_label(
            tr("The features, clustered by their correlation r (R-type). Drag the line to cut.")
        )
        bar = row(hint, self.linkage, self.signed)
        bar.setStretch(0, 1)
        self.lay_out(column(bar, self.plot, self.groups))

    def analyze(self, clustering: Clustering) -> None:
        data, linkage, signed = clustering.result.data, self.linkage.currentData(), self.signed.isChecked()
        if (subject := (ref(data), linkage, signed)) != self._subject:
            self._subject, self._trees = subject, []
        cut_for, cut_at = self.workspace.choices.get("cut of variables", (None, None))
        height, trees = cut_at if cut_for == subject else None, self._trees

        def work() -> tuple[Figure, Sheet]:
            trees[:] = trees or [cluster_variables(data, linkage, signed=signed)]
            cut = trees[0].natural_height if height is None else height
            return variable_figure(trees[0], cut), _group_sheet(trees[0], cut)

        self.compute(work, lambda found: self._show(*found))

    def _show(self, figure: Figure, groups: Sheet) -> None:
        self.plot.show_figure(figure)
        self.groups.show_sheet(groups)

    def _cut(self, values: dict[str, float], _: bool) -> None:
        for height in values.values():
            self.choose("cut of variables", (self._subject, height))


def _group_sheet(variables: VariableTree, height: float) -> Sheet:
    labels = variables.groups(height)
    groups = [np.flatnonzero(labels == group) for group in range(labels.max() + 1)]
    inks = [color_of(group) if len(members) > 1 else NOISE_COLOR for group, members in enumerate(groups)]
    typical = [variables.features[variables.representative(members)] for members in groups]
    listed = [show([variables.features[each] for each in members]) for members in groups]
    number = Field(Text("Group"), lambda line: str(line + 1), color=inks.__getitem__)
    return Sheet(
        len(groups), [number, text_field(Text("Most typical"), typical), text_field(Text("Members"), listed)]
    )
