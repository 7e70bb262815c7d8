"""The views of the Quality tab that weigh the user's choices: the number of clusters, and the rest."""

import numpy as np

from cluster_gui.analysis.choice_of_k import ChoiceOfK, choice_of_k, present_k
from cluster_gui.analysis.sensitivity import Sensitivity, check_sensitivity
from cluster_gui.analysis.sweep import count_parameter
from cluster_gui.charts.criteria import CriteriaFigure, criteria_figure
from cluster_gui.charts.figure import Figure
from cluster_gui.core.arrays import Ints
from cluster_gui.core.parameters import Purpose
from cluster_gui.core.text import Text, show, tr
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.pages.page import AnalysisPage
from cluster_gui.gui.widgets.controls import hint_label, verdict_label
from cluster_gui.gui.widgets.grid import SheetGrid
from cluster_gui.gui.widgets.layouts import STRETCH, column
from cluster_gui.methods.result import Result
from cluster_gui.summary.justification import (
    k_notes,
    k_sheet,
    k_verdict,
    preferences,
    sensitivity_findings,
    sensitivity_method,
    sensitivity_sheet,
    sensitivity_verdict,
)
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.workspace import Workspace

_LISTED_KS = 10


class ChoiceOfKPage(AnalysisPage):
    title = Text("Number of clusters")
    working_text = Text("Clustering for each k, on this data and on uniform data…")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._ks: list[int] = []
        self._adopted: Document | None = None
        self.verdict, self.hint = verdict_label(), hint_label()
        self.plot, self.grid = (
            PlotView(),
            SheetGrid(tr("The indices for each k"), most_lines=_LISTED_KS, spread=True),
        )
        self.plot.clicked.connect(self._adopt_place)
        self.grid.picked.connect(self._adopt_lines)
        self.plot.setToolTip(tr("Click a k to use it."))
        self.lay_out(column(self.verdict, self.hint, self.plot, self.grid, spacing=5))

    def applies(self) -> bool:
        return bool(self.workspace.document.algorithm.name_for(Purpose.CLUSTER_COUNT))

    def refresh(self) -> None:
        """The table stays under the cursor while a k that was taken from it is run."""
        if not (self.workspace.runner.busy and self.workspace.document is self._adopted):
            super().refresh()

    def analyze(self, clustering: Clustering) -> None:
        result = clustering.result
        self.compute(
            lambda: (choice_of_k(result), criteria_figure(result)), lambda found: self._show(result, *found)
        )

    def _show(self, result: Result, choice: ChoiceOfK, figure: Figure | None) -> None:
        self._ks = list(choice.ks)
        self.verdict.setText(str(k_verdict(choice)))
        self.hint.setText(show((*preferences(choice), *k_notes(choice, result), tr("Click a k to use it."))))
        self.plot.show_figure(figure)
        self.grid.show_sheet(k_sheet(choice))
        self.grid.mark(np.flatnonzero(np.equal(self._ks, present_k(result))), reveal=True)

    def _adopt_place(self, x: float, y: float) -> None:
        figure, frame = self.plot.figure, self.plot.frame
        if isinstance(figure, CriteriaFigure) and frame and (k := figure.k_at(frame, x, y)):
            self._adopt(k)

    def _adopt_lines(self, lines: Ints) -> None:
        if len(lines) == 1:
            self._adopt(self._ks[lines[0]])

    def _adopt(self, k: int) -> None:
        document = self.workspace.document
        chosen = document.with_values(**{count_parameter(document.algorithm): k})
        if chosen.algorithm != document.algorithm:
            self._adopted = chosen
            self.workspace.adopt(chosen)


class SensitivityPage(AnalysisPage):
    title = Text("Sensitivity")
    working_text = Text("Clustering again with other scalings, distances and linkages…")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.verdict, self.findings, self.notes = verdict_label(), hint_label(), hint_label()
        self.grid = SheetGrid(tr("Sensitivity"), most_lines=14, spread=True)
        self.lay_out(column(self.verdict, self.findings, self.grid, self.notes, STRETCH, spacing=6))

    def analyze(self, clustering: Clustering) -> None:
        self.compute(lambda: check_sensitivity(clustering.result), self._show)

    def _show(self, sensitivity: Sensitivity) -> None:
        self.verdict.setText(str(sensitivity_verdict(sensitivity)))
        self.findings.setText(show(sensitivity_findings(sensitivity)))
        self.grid.show_sheet(sensitivity_sheet(sensitivity))
        self.notes.setText(show((sensitivity_method(), *sensitivity.notes)))
