"""Two runs side by side, and the clusters against the known classes."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QPushButton

from cluster_gui.analysis.comparison import Confusion, Disagreement, confusion, disagreement
from cluster_gui.analysis.scores import EXTERNAL, INDICES, score_result
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.scatter import NO_ROWS
from cluster_gui.charts.spotlight import spotlight
from cluster_gui.core.arrays import Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.sheet import Sheet, decimals, percent, text_field
from cluster_gui.core.table import Role
from cluster_gui.core.text import Text, show, tr
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.pages.analysis import AnalysisPage
from cluster_gui.gui.widgets.controls import STRETCH, Picker, column, label, row
from cluster_gui.gui.widgets.grid import SheetGrid
from cluster_gui.summary.sheets import confusion_sheet, score_sheet
from cluster_gui.workspace.clustering import Clustering, colored
from cluster_gui.workspace.runs import Run, run_name, same_rows


class TwoRunsPage(AnalysisPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._chosen: list[Run] = []
        self._offered: list[Run] = []
        self._differing: Ints = NO_ROWS
        self.pickers = [Picker(tr("First run"), self._choose), Picker(tr("Second run"), self._choose)]
        self.views = [PlotView(), PlotView()]
        self.verdict, self.select_button = (
            label(kind="strong", wrap=True, selectable=True),
            QPushButton(tr("Select them")),
        )
        self.select_button.clicked.connect(self._select)
        top = row(self.verdict, self.select_button)
        top.setStretch(0, 1)
        hint = label(
            tr("Rows that differ are drawn in full color. Pin runs in the list on the right to keep them."),
            "muted",
            wrap=True,
        )
        self.lay_out(column(top, hint, row(*self.pickers, spacing=12), row(*self.views, spacing=12)))
        controller.view_changed.connect(self.outdate)
        controller.runs_changed.connect(self._follow_pins)

    def title(self) -> str:
        return tr("Two runs")

    def refresh(self) -> None:
        document, view = self.controller.document, self.controller.view
        runs = self._offered = [
            run for run in self.controller.runs.of(document) if same_rows(run.clustering.document, document)
        ]
        if len(runs) < 2:
            self.worker.cancel()
            self.say(tr("Try another method or setting. The two runs can then be compared here."))
            return
        pair = (
            self._chosen
            if self._chosen and set(self._chosen) <= set(runs)
            else sorted(runs, key=lambda run: not run.pinned)[1::-1]
        )
        for picker, run in zip(self.pickers, pair, strict=True):
            picker.offer(enumerate(run_name(each, runs) for each in runs), runs.index(run))
        one, other = (run.clustering for run in pair)

        def work() -> tuple[Disagreement, list[Figure]]:
            found = disagreement(one.result, other.result)
            matched = colored(replace(other.document, names={}), other.result, one)
            rows, name = found.rows[found.differs], Text("Disagreement between runs")
            return found, [
                replace(spotlight(document, each, view, rows, name), legend=()) for each in (one, matched)
            ]

        self.compute(work, lambda found: self._show(*found))

    def _show(self, found: Disagreement, figures: list[Figure]) -> None:
        self._differing = np.sort(found.rows[found.differs])
        count = len(self._differing)
        self.select_button.setEnabled(bool(count))
        self.verdict.setText(
            tr(
                "The runs disagree on {count} of {rows} rows ({share}); "
                "their adjusted Rand index is {value}.",
                count=count,
                rows=len(found.rows),
                share=percent(count / len(found.rows)),
                value=decimals(found.adjusted_rand),
            )
            if count
            else tr("The runs agree on every row that both used.")
        )
        for view, figure in zip(self.views, figures, strict=True):
            view.show_figure(figure)

    def _choose(self, _: object) -> None:
        self._chosen = [self._offered[picker.currentIndex()] for picker in self.pickers]
        self.outdate()

    def _follow_pins(self) -> None:
        self._chosen = []
        self.outdate()

    def _select(self) -> None:
        self.controller.select(self._differing)


class ClassesPage(AnalysisPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.matrix, self.indices = (
            SheetGrid(tr("Confusion matrix"), most_lines=12),
            SheetGrid(tr("Indices"), most_lines=len(EXTERNAL), stretch=2),
        )
        self.matrix.clicked.connect(self._select)
        self.hint = label(kind="muted", wrap=True)
        self._found: tuple[Clustering, Confusion] | None = None
        self.lay_out(column(self.hint, self.matrix, 6, self.indices, STRETCH))

    def title(self) -> str:
        return tr("Known classes")

    def applies(self) -> bool:
        return bool(self.controller.document.table.having(Role.CLASS))

    def analyze(self, clustering: Clustering) -> None:
        def work() -> tuple[Confusion, Sheet]:
            if not (found := confusion(clustering.result)):
                raise UserError(tr("No point has a known class."))
            scores = score_result(clustering.result, EXTERNAL)
            sheet = score_sheet(scores)
            return found, replace(
                sheet,
                fields=[
                    *sheet.fields,
                    text_field(Text("Meaning"), [INDICES[score.id].meaning for score in scores]),
                ],
            )

        self.compute(work, lambda found: self._show(clustering, *found))

    def _show(self, clustering: Clustering, found: Confusion, indices: Sheet) -> None:
        self._found = clustering, found
        hint = tr("How many rows of each class fell in each cluster. Click a cell to select them.")
        self.hint.setText(
            hint if found.complete else show((hint, tr("Only the largest classes and clusters are listed.")))
        )
        self.matrix.show_sheet(confusion_sheet(clustering, found))
        self.indices.show_sheet(indices)

    def _select(self, index: QModelIndex) -> None:
        """The first and last columns stand for the whole class."""
        if not (self._found and self._found[0] is self.controller.clustering):
            return
        result, found = self._found[0].result, self._found[1]
        code = found.classes[self.matrix.lines[index.row()]]
        clusters = (
            found.clusters[index.column() - 1 : index.column()]
            if 0 < index.column() <= len(found.clusters)
            else found.clusters
        )
        self.controller.select_found(
            lambda: np.sort(result.rows[(result.data.classes == code) & np.isin(result.labels, clusters)])
        )
