"""The tabs that say whether the clusters are real: Silhouette and Stability."""

import numpy as np
from PySide6.QtWidgets import QPushButton

from cluster_gui.analysis.scores import scorer
from cluster_gui.analysis.stability import DOUBTFUL, KEPT_SHARE, STABLE, check_stability, planned_reruns
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.scatter import NO_ROWS
from cluster_gui.charts.silhouette import SilhouettePlot, silhouette_plot
from cluster_gui.charts.spotlight import stability_figure
from cluster_gui.core.arrays import Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.sheet import Sheet, decimals, percent
from cluster_gui.core.text import Text, tr
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.pages.analysis import AnalysisPage
from cluster_gui.gui.widgets.cluster_grid import ClusterGrid
from cluster_gui.gui.widgets.controls import STRETCH, column, label, row
from cluster_gui.methods.result import Result
from cluster_gui.summary.sheets import stability_sheet
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import UNASKED_SECONDS


class SilhouettePage(AnalysisPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.plot, self.verdict = PlotView(), label(kind="strong", wrap=True, selectable=True)
        self.plot.clicked.connect(self._select)
        hint = tr(
            "A point near 1 is well inside its cluster, near 0 is between two, and below 0 is nearer to "
            "another. "
            "Winding clusters score low even when they are right."
        )
        self.lay_out(column(self.verdict, label(hint, "muted", wrap=True), self.plot, spacing=2))
        controller.selection_changed.connect(self.outdate)

    def title(self) -> str:
        return tr("Silhouette")

    def analyze(self, clustering: Clustering) -> None:
        selection = self.controller.selection

        def work() -> SilhouettePlot:
            if figure := silhouette_plot(clustering, selection):
                return figure
            raise UserError(
                tr(
                    "There is no silhouette. {reason}",
                    reason=scorer(clustering.result).score("silhouette").reason,
                )
            )

        self.compute(work, self._show)

    def _show(self, figure: SilhouettePlot) -> None:
        self.plot.show_figure(figure)
        # Kaufman and Rousseeuw's reading of the mean.
        readings = {
            0.7: tr("strong structure"),
            0.5: tr("reasonable structure"),
            0.25: tr("weak structure, in which clusters touch"),
            -2.0: tr("little or no structure of round clusters"),
        }
        reading = next(text for least, text in readings.items() if figure.mean > least)
        self.verdict.setText(
            tr("The mean silhouette is {value}: {reading}.", value=decimals(figure.mean), reading=reading)
        )

    def _select(self, _: float, level: float) -> None:
        if isinstance(self.plot.figure, SilhouettePlot):
            self.controller.select(self.plot.figure.row_at(level))


class StabilityPage(AnalysisPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._allowed: Result | None = None  # A slow check that the user has asked for.
        self._movers: Ints = NO_ROWS
        self.verdict, self.hint = (
            label(kind="strong", wrap=True, selectable=True),
            label(kind="muted", wrap=True),
        )
        self.grid, self.plot = ClusterGrid(controller, tr("Stability"), most_lines=6), PlotView()
        self.caption, self.select_button = label(kind="muted"), QPushButton(tr("Select them"))
        self.select_button.clicked.connect(self._select_movers)
        below = row(self.caption, STRETCH, self.select_button)
        self.lay_out(column(self.verdict, self.hint, self.grid, below, self.plot, spacing=4))
        controller.view_changed.connect(self.outdate)

    def title(self) -> str:
        return tr("Stability")

    def working_text(self) -> str:
        return tr("Clustering again on resampled rows, in other orders and with other seeds…")

    def analyze(self, clustering: Clustering) -> None:
        result, view = clustering.result, self.controller.view
        reruns = sum(planned_reruns(result).values())
        seconds = round(reruns * result.settled.cost(*result.data.points.shape).seconds)
        if seconds > UNASKED_SECONDS and self._allowed is not result:
            self.worker.cancel()
            self.say(
                tr(
                    "The check clusters the data {count} more times, which may take {seconds} seconds.",
                    count=reruns,
                    seconds=seconds,
                ),
                self._allow,
            )
            return

        def work() -> tuple[Text, Sheet, Figure, Ints]:
            stability = check_stability(result)
            movers = np.sort(result.rows[stability.restless])
            return (
                stability.summary(),
                stability_sheet(clustering, stability),
                stability_figure(clustering, view),
                movers,
            )

        self.hint.setText(
            tr(
                "How fully each cluster came back in {count} reruns: "
                "on {share} of the rows, in other orders, and with any "
                "other seeds. From {stable} is stable; below {doubtful} is unstable.",
                count=reruns,
                share=percent(KEPT_SHARE),
                stable=STABLE,
                doubtful=DOUBTFUL,
            )
        )
        self.compute(work, lambda found: self._show(*found))

    def _allow(self) -> None:
        self._allowed = self.controller.clustering.result if self.controller.clustering else None
        self.outdate()

    def _show(self, summary: Text, sheet: Sheet, figure: Figure, movers: Ints) -> None:
        self._movers = movers
        self.verdict.setText(str(summary))
        self.grid.show_sheet(sheet)
        self.plot.show_figure(figure)
        self.caption.setText(
            tr(
                "{count} {count:point changes|points change} cluster in at least one rerun of five.",
                count=len(movers),
            )
            if len(movers)
            else tr("No point changes cluster in as many as one rerun of five.")
        )
        self.select_button.setEnabled(bool(len(movers)))

    def _select_movers(self) -> None:
        self.controller.select(self._movers)
