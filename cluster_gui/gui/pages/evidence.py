"""The views of the Quality tab that weigh the user's choices: the number of clusters, and the rest."""

import numpy as np
from PySide6.QtGui import QResizeEvent

from cluster_gui.analysis.choice_of_k import ChoiceOfK, choice_of_k, present_k
from cluster_gui.analysis.sensitivity import Sensitivity, check_sensitivity
from cluster_gui.analysis.sweep import count_parameter
from cluster_gui.charts.criteria import CriteriaFigure, criteria_figure
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.scatter import NO_ROWS, movers_figure
from cluster_gui.core.arrays import Ints
from cluster_gui.core.parameters import Purpose
from cluster_gui.core.text import Text, show, tr
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.pages.page import AnalysisPage
from cluster_gui.gui.widgets.controls import ElidedLabel, hint_label, push_button, verdict_label
from cluster_gui.gui.widgets.grid import LINE_HEIGHT, SheetGrid
from cluster_gui.gui.widgets.layouts import column, row
from cluster_gui.methods.result import Result
from cluster_gui.summary.justification import (
    k_notes,
    k_sheet,
    k_verdict,
    preferences,
    sensitivity_method,
    sensitivity_sheet,
    sensitivity_verdict,
)
from cluster_gui.summary.settings import Setting
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_LISTED_KS, _LISTED_ALTERNATIVES, _FEWEST_LINES = 10, 9, 3
_BESIDE_THE_TABLE = 340  # Pixels for the words above it, its heading, and a chart that can be read.


class ChoiceOfKPage(AnalysisPage):
    title = Text("Number of clusters")
    manual = "analysis.md#the-number-of-clusters"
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

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.grid.limit_lines(_lines_within(self.height(), _LISTED_KS))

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
    manual = "analysis.md#sensitivity"
    working_text = Text("Clustering again with other scalings, distances and linkages…")
    follows = Topic.RESULT | Topic.VIEW

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._line: int | None = None  # Until one is picked, that which moves most rows is shown.
        self._movers = NO_ROWS
        self.verdict, self.hint, self.caption = verdict_label(), hint_label(), ElidedLabel("muted")
        self.grid, self.plot = (
            SheetGrid(tr("Sensitivity"), most_lines=_LISTED_ALTERNATIVES, spread=True),
            PlotView(),
        )
        self.grid.picked.connect(self._turn_to)
        self.select_button = push_button(tr("Select them"), lambda: workspace.select(self._movers))
        below = row(self.caption, self.select_button)
        below.setStretch(0, 1)
        self.lay_out(column(self.verdict, self.hint, self.grid, below, self.plot, spacing=4))

    def analyze(self, clustering: Clustering) -> None:
        line, view = self._line, self.workspace.view

        def work() -> tuple[Sensitivity, int, Figure]:
            sensitivity = check_sensitivity(clustering.result)
            moved = [len(each.movers) for each in sensitivity.variations]
            shown = int(np.argmax(moved)) if line is None else min(line, len(moved) - 1)
            return sensitivity, shown, movers_figure(clustering, view, sensitivity.variations[shown].movers)

        self.compute(work, lambda found: self._show(*found))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.grid.limit_lines(_lines_within(self.height(), _LISTED_ALTERNATIVES))

    def _turn_to(self, lines: Ints) -> None:
        if len(lines) == 1:
            self._line = int(lines[0])
            self.outdate()

    def _show(self, sensitivity: Sensitivity, line: int, figure: Figure) -> None:
        variation = sensitivity.variations[line]
        self._movers = variation.movers
        self.verdict.setText(str(sensitivity_verdict(sensitivity)))
        self.hint.setText(show((sensitivity_method(), *sensitivity.notes)))
        self.grid.show_sheet(sensitivity_sheet(sensitivity))
        self.grid.mark(np.array([line]))
        self.plot.show_figure(figure)
        self.caption.setText(
            tr(
                "With {setting}, {count} {count:row changes|rows change} cluster.",
                setting=Setting(variation.parameter, variation.value).phrase(),
                count=len(variation.movers),
            )
        )
        self.select_button.setEnabled(bool(len(variation.movers)))


def _lines_within(height: int, most: int) -> int:
    """On a small screen the table scrolls, so that the chart keeps its room."""
    return int(np.clip((height - _BESIDE_THE_TABLE) // LINE_HEIGHT, _FEWEST_LINES, most))
