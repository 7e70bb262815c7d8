"""The validity indices of the result."""

import math

from cluster_gui.analysis.scores import INDICES, Score, applicable, score_result
from cluster_gui.core.sheet import percent
from cluster_gui.core.table import Role
from cluster_gui.core.text import show, tr
from cluster_gui.gui.widgets.controls import hint_label, label, show_text, text_button
from cluster_gui.gui.widgets.grid import SheetGrid
from cluster_gui.gui.widgets.layouts import STRETCH, column, row
from cluster_gui.gui.widgets.lazy import PatientWidget
from cluster_gui.methods.result import Result
from cluster_gui.summary.sheets import score_sheet
from cluster_gui.workspace.workspace import Workspace

_MAIN_INDICES = ("silhouette", "davies_bouldin", "calinski_harabasz", "adjusted_rand")


class QualityPanel(PatientWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid = SheetGrid(tr("Quality"), most_lines=20, stretch=0)
        self.remark = hint_label()
        self.more = text_button("link", tr("All indices"))
        self.keep("all indices", self.more)
        heading = row(label(tr("Quality"), "heading"), STRETCH, self.more)
        self.setLayout(column(heading, self.grid, self.remark, spacing=5))

    def refresh(self) -> None:
        clustering, everything, wanted = self.workspace.clustering, self.more.isChecked(), self._wanted()
        self.more.setText(tr("Fewer") if everything else tr("All indices"))
        if clustering is None:
            self.worker.cancel()
            self.show_waiting()
        else:
            result = clustering.result
            work = self.behind_the_plot(lambda: score_result(result, wanted))
            self.wait_for(work, lambda scores: self._show(result, scores))

    def show_waiting(self) -> None:
        self.grid.show_sheet(score_sheet([Score(index, math.nan) for index in self._wanted()]))
        self.remark.hide()

    def _wanted(self) -> list[str]:
        has_classes = bool(self.workspace.table.having(Role.CLASS))
        return applicable(INDICES if self.more.isChecked() else _MAIN_INDICES, has_classes)

    def _show(self, result: Result, scores: list[Score]) -> None:
        self.grid.show_sheet(score_sheet(scores, result.model.figures() if self.more.isChecked() else ()))
        remarks = list(dict.fromkeys(str(score.reason) for score in scores if score.reason))
        if sampled := [score.sampled_rows for score in scores if score.sampled_rows]:
            remarks.append(tr("≈ is estimated on a sample of {rows} rows.", rows=sampled[0]))
        if result.noise_count and result.cluster_count:
            share = percent(result.noise_count / len(result.labels))
            remarks.append(tr("Noise ({share}) is left out of the internal indices.", share=share))
        show_text(self.remark, show(tuple(remarks)))
