"""The analysis tabs, put together."""

from collections.abc import Callable

from PySide6.QtWidgets import QToolButton

from cluster_gui.core.text import tr
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.pages.analysis import PageGroup
from cluster_gui.gui.pages.compare import ClassesPage, TwoRunsPage
from cluster_gui.gui.pages.gallery import GalleryPage, SuggestionsPage
from cluster_gui.gui.pages.page import Page
from cluster_gui.gui.pages.profiles import AnovaPage, CentersPage, HeatMapPage, MatrixPage, VariablesPage
from cluster_gui.gui.pages.quality import SilhouettePage, StabilityPage
from cluster_gui.gui.pages.table import RowsPage, SchedulePage
from cluster_gui.gui.widgets.controls import describe


class AnalysisViews:
    def __init__(self, controller: Controller, show_plot: Callable[[], object]) -> None:
        self.heat_map, self.centers, self.anova = (
            HeatMapPage(controller),
            CentersPage(controller),
            AnovaPage(controller),
        )
        self.matrix, self.variables = MatrixPage(controller, show_plot), VariablesPage(controller)
        self.silhouette, self.stability = SilhouettePage(controller), StabilityPage(controller)
        self.suggestions, self.gallery = SuggestionsPage(controller), GalleryPage(controller)
        self.two_runs, self.classes = TwoRunsPage(controller), ClassesPage(controller)
        self.rows, self.schedule = RowsPage(controller), SchedulePage(controller)
        table = PageGroup(controller, tr("Table"), [self.rows, self.schedule])
        self.assign = QToolButton()
        self.assign.setText(tr("Assign another file…"))
        self.assign.setProperty("kind", "link")
        describe(self.assign, self.assign.text(), tr("Place the rows of another file in these clusters."))
        table.bar.addWidget(self.assign)
        self.tabs: list[Page] = [
            PageGroup(
                controller,
                tr("Profiles"),
                [self.heat_map, self.centers, self.anova, self.matrix, self.variables],
            ),
            self.silhouette,
            self.stability,
            PageGroup(
                controller, tr("Compare"), [self.suggestions, self.gallery, self.two_runs, self.classes]
            ),
            table,
        ]
