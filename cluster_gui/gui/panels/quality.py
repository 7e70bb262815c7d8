"""The validity indices of the result."""

import math

from PySide6.QtWidgets import QToolButton

from cluster_gui.analysis.scores import INDICES, Score, applicable, score_result
from cluster_gui.core.sheet import percent
from cluster_gui.core.table import Role
from cluster_gui.core.text import show, tr
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.pages.page import PatientWidget
from cluster_gui.gui.widgets.controls import STRETCH, column, label, row, show_text
from cluster_gui.gui.widgets.grid import SheetGrid
from cluster_gui.methods.result import Result
from cluster_gui.summary.sheets import score_sheet

_MAIN_INDICES = ("silhouette", "davies_bouldin", "calinski_harabasz", "adjusted_rand")


class QualityPanel(PatientWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.grid, self.remark = (
            SheetGrid(tr("Quality"), most_lines=20, stretch=0),
            label(kind="muted", wrap=True),
        )
        self.more = QToolButton()
        self.more.setCheckable(True)
        self.more.setProperty("kind", "link")
        self.more.toggled.connect(self.outdate)
        self.setLayout(
            column(
                row(label(tr("Quality"), "heading"), STRETCH, self.more), self.grid, self.remark, spacing=5
            )
        )

    def refresh(self) -> None:
        clustering, everything, wanted = self.controller.clustering, self.more.isChecked(), self._wanted()
        self.more.setText(tr("Fewer") if everything else tr("All indices"))
        if clustering is None:
            self.worker.cancel()
            self.show_waiting()
        else:
            result = clustering.result
            self.wait_for(lambda: score_result(result, wanted), lambda scores: self._show(result, scores))

    def show_waiting(self) -> None:
        self.grid.show_sheet(score_sheet([Score(index, math.nan) for index in self._wanted()]))
        self.remark.hide()

    def _wanted(self) -> list[str]:
        has_classes = bool(self.controller.document.table.having(Role.CLASS))
        return applicable(INDICES if self.more.isChecked() else _MAIN_INDICES, has_classes)

    def _show(self, result: Result, scores: list[Score]) -> None:
        self.grid.show_sheet(
            score_sheet(
                scores,
                [(each.name, each.value) for each in result.model.figures()] if self.more.isChecked() else (),
            )
        )
        remarks = list(dict.fromkeys(str(score.reason) for score in scores if score.reason))
        if sampled := [score.sampled_rows for score in scores if score.sampled_rows]:
            remarks.append(tr("≈ is estimated on a sample of {rows} rows.", rows=sampled[0]))
        if result.noise_count and result.cluster_count:
            remarks.append(
                tr(
                    "Noise ({share}) is left out of the internal indices.",
                    share=percent(result.noise_count / len(result.labels)),
                )
            )
        show_text(self.remark, show(tuple(remarks)))
