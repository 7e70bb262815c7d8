"""Two runs side by side, and the clusters against the known classes."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex

from cluster_gui.analysis.comparison import Confusion, Disagreement, confusion, disagreement
from cluster_gui.analysis.scores import EXTERNAL, INDICES, score_result
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.scatter import NO_ROWS, spotlight
from cluster_gui.core.arrays import Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.sheet import Sheet, decimals, percent, text_field
from cluster_gui.core.table import Role
from cluster_gui.core.text import Text, show, tr
from cluster_gui.gui.bridge import follow
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.pages.page import AnalysisPage
from cluster_gui.gui.widgets.controls import Picker, hint_label, push_button, verdict_label
from cluster_gui.gui.widgets.grid import SheetGrid
from cluster_gui.gui.widgets.layouts import STRETCH, column, row
from cluster_gui.summary.sheets import confusion_sheet, score_sheet
from cluster_gui.workspace.clustering import Clustering, colored
from cluster_gui.workspace.runs import Run, run_name, same_rows
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace


class TwoRunsPage(AnalysisPage):
    title = Text("Two runs")
    manual = "analysis.md#comparing"
    follows = Topic.RESULT | Topic.VIEW

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._offered: list[Run] = []
        self._differing: Ints = NO_ROWS
        self.pickers = [Picker(tr("First run"), self._choose), Picker(tr("Second run"), self._choose)]
        self.views = [PlotView(), PlotView()]
        self.verdict = verdict_label()
        self.select_button = push_button(tr("Select them"), lambda: workspace.select(self._differing))
        top = row(self.verdict, self.select_button)
        top.setStretch(0, 1)
        hint = hint_label(
            tr("Rows that differ are drawn in full color. Pin runs in the list on the right to keep them.")
        )
        self.lay_out(column(top, hint, row(*self.pickers, spacing=12), row(*self.views, spacing=12)))
        follow(self, workspace, Topic.PINS, partial(self.choose, "compared", []))

    def refresh(self) -> None:
        document, view = self.workspace.document, self.workspace.view
        runs = self._offered = [
            run for run in self.workspace.runs.of(document) if same_rows(run.clustering.document, document)
        ]
        if len(runs) < 2:
            self.give_up(tr("Try another method or setting. The two runs can then be compared here."))
            return
        pair = self.workspace.choices.get("compared", [])
        if not (pair and set(pair) <= set(runs)):
            pair = sorted(runs, key=lambda run: not run.pinned)[1::-1]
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
        self.choose("compared", [self._offered[picker.currentIndex()] for picker in self.pickers])


class ClassesPage(AnalysisPage):
    title = Text("Known classes")
    manual = "analysis.md#comparing"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.matrix = SheetGrid(tr("Confusion matrix"), most_lines=12)
        self.indices = SheetGrid(tr("Indices"), most_lines=len(EXTERNAL), stretch=2)
        self.matrix.clicked.connect(self._select)
        self.hint = hint_label()
        self._found: tuple[Clustering, Confusion] | None = None
        self.lay_out(column(self.hint, self.matrix, 6, self.indices, STRETCH))

    def applies(self) -> bool:
        return bool(self.workspace.table.having(Role.CLASS))

    def analyze(self, clustering: Clustering) -> None:
        def work() -> tuple[Confusion, Sheet]:
            if not (found := confusion(clustering.result)):
                raise UserError(tr("No point has a known class."))
            scores = score_result(clustering.result, EXTERNAL)
            sheet = score_sheet(scores)
            meanings = text_field(Text("Meaning"), [INDICES[score.id].meaning for score in scores])
            return found, replace(sheet, fields=[*sheet.fields, meanings])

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
        if not (self._found and self._found[0] is self.workspace.clustering):
            return
        result, found = self._found[0].result, self._found[1]
        code = found.classes[self.matrix.lines[index.row()]]
        place = index.column() - 1
        clusters = found.clusters[[place]] if 0 <= place < len(found.clusters) else found.clusters
        self.workspace.select_found(
            lambda: np.sort(result.rows[(result.data.classes == code) & np.isin(result.labels, clusters)])
        )
