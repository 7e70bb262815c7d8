"""The views of the Quality tab that say whether the clusters are real: Silhouette and Stability."""

from functools import partial
from weakref import ref

import numpy as np

from cluster_gui.analysis.scores import scorer
from cluster_gui.analysis.stability import check_stability, planned_reruns
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.scatter import NO_ROWS, movers_figure
from cluster_gui.charts.silhouette import SilhouettePlot, silhouette_plot
from cluster_gui.core.arrays import Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.sheet import Sheet
from cluster_gui.core.text import Text, tr
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.pages.page import AnalysisPage
from cluster_gui.gui.widgets.cluster_grid import ClusterGrid
from cluster_gui.gui.widgets.controls import hint_label, label, push_button, verdict_label
from cluster_gui.gui.widgets.layouts import STRETCH, column, row
from cluster_gui.summary.justification import silhouette_verdict, stability_method
from cluster_gui.summary.sheets import stability_sheet
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import UNASKED_SECONDS
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace


class SilhouettePage(AnalysisPage):
    title = Text("Silhouette")
    manual = "analysis.md#the-silhouette-plot"
    follows = Topic.RESULT | Topic.SELECTION

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.verdict = PlotView(), verdict_label()
        self.plot.clicked.connect(self._select)
        hint = tr(
            "A point near 1 is well inside its cluster, near 0 is between two, and below 0 is nearer to "
            "another. "
            "Winding clusters score low even when they are right."
        )
        self.lay_out(column(self.verdict, hint_label(hint), self.plot, spacing=2))

    def analyze(self, clustering: Clustering) -> None:
        selection = self.workspace.selection

        def work() -> SilhouettePlot:
            if figure := silhouette_plot(clustering, selection):
                return figure
            reason = scorer(clustering.result).score("silhouette").reason
            raise UserError(tr("There is no silhouette. {reason}", reason=reason))

        self.compute(work, self._show)

    def _show(self, figure: SilhouettePlot) -> None:
        self.plot.show_figure(figure)
        self.verdict.setText(str(silhouette_verdict(figure.mean)))

    def _select(self, _: float, level: float) -> None:
        if isinstance(self.plot.figure, SilhouettePlot):
            self.workspace.select(self.plot.figure.row_at(level))


class StabilityPage(AnalysisPage):
    title = Text("Stability")
    manual = "analysis.md#stability"
    working_text = Text("Clustering again on resampled rows, in other orders and with other seeds…")
    follows = Topic.RESULT | Topic.VIEW

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._movers: Ints = NO_ROWS
        self.verdict = verdict_label()
        self.hint = hint_label()
        self.grid, self.plot = ClusterGrid(workspace, tr("Stability"), most_lines=6), PlotView()
        self.caption = label(kind="muted")
        self.select_button = push_button(tr("Select them"), lambda: workspace.select(self._movers))
        below = row(self.caption, STRETCH, self.select_button)
        self.lay_out(column(self.verdict, self.hint, self.grid, below, self.plot, spacing=4))

    def analyze(self, clustering: Clustering) -> None:
        result, view = clustering.result, self.workspace.view
        reruns = sum(planned_reruns(result).values())
        seconds = round(reruns * result.settled.cost(*result.data.points.shape).seconds)
        if seconds > UNASKED_SECONDS and self.workspace.choices.get("slow check") != ref(result):
            warning = tr(
                "The check clusters the data {count} more times, which may take {seconds} seconds.",
                count=reruns,
                seconds=seconds,
            )
            self.give_up(warning, partial(self.choose, "slow check", ref(result)))
            return

        def work() -> tuple[Text, Sheet, Figure, Ints]:
            stability = check_stability(result)
            movers = np.sort(result.rows[stability.restless])
            sheet = stability_sheet(clustering, stability)
            return stability.summary(), sheet, movers_figure(clustering, view, movers), movers

        self.hint.setText(str(stability_method(result)))
        self.compute(work, lambda found: self._show(*found))

    def _show(self, summary: Text, sheet: Sheet, figure: Figure, movers: Ints) -> None:
        self._movers = movers
        self.verdict.setText(str(summary))
        self.grid.show_sheet(sheet)
        self.plot.show_figure(figure)
        some = tr(
            "{count} {count:point changes|points change} cluster in at least one rerun of five.",
            count=len(movers),
        )
        none = tr("No point changes cluster in as many as one rerun of five.")
        self.caption.setText(some if len(movers) else none)
        self.select_button.setEnabled(bool(len(movers)))
