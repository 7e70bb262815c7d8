"""The Profiles tab: what each cluster is like."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu, QToolButton

from cluster_gui.analysis.attributes import Form
from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.profiles import Profiles, profile
from cluster_gui.charts.profiles.chart import ProfileChart
from cluster_gui.charts.profiles.clustered import ClusteredHeatMap, clustered_heat_map
from cluster_gui.charts.profiles.grids import bar_chart, heat_map
from cluster_gui.charts.profiles.lines import has_radar, line_chart, radar_chart
from cluster_gui.charts.profiles.panels import box_chart, share_chart
from cluster_gui.charts.scatter import NO_ROWS
from cluster_gui.core.arrays import Ints, as_ints
from cluster_gui.core.sheet import Sheet
from cluster_gui.core.text import Text, show, tr
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.pages.features import MatrixPage, VariablesPage
from cluster_gui.gui.pages.page import AnalysisPage, Page, PageGroup
from cluster_gui.gui.widgets.cluster_grid import ClusterGrid, select_clusters
from cluster_gui.gui.widgets.controls import hint_label, named, text_button
from cluster_gui.gui.widgets.grid import SheetGrid
from cluster_gui.gui.widgets.layouts import column
from cluster_gui.gui.widgets.wrapping_grid import WrappingGrid
from cluster_gui.methods.model import CenterModel
from cluster_gui.summary.portraits import DESCRIPTIVE, LEGEND, ROUGH, comparison_sheet, typical_sheet
from cluster_gui.summary.sheets import center_sheet
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import ORDERS, PROFILED, View
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

ProfileBuilder = Callable[[NamedResult, View, Ints], ProfileChart | None]


class ProfilePage(AnalysisPage):
    """A chart of the profiles. A click on a cluster's card, name or column selects its rows."""

    manual = "analysis.md#profiles"

    follows = Topic.RESULT | Topic.VIEW | Topic.SELECTION

    def __init__(self, workspace: Workspace, title: Text, build: ProfileBuilder) -> None:
        super().__init__(workspace)
        self.title, self._build = title, build
        self.plot = PlotView()
        self.plot.clicked.connect(self._select)
        self.lay_out(column(self.plot))

    def analyze(self, clustering: Clustering) -> None:
        self.compute(
            partial(self._build, clustering, self.workspace.view, self.workspace.selection), self._show
        )

    def _show(self, chart: ProfileChart | None) -> None:
        self.plot.show_figure(chart)
        if chart is None:
            clustered = self.workspace.clustering and self.workspace.clustering.result.cluster_count
            self.say(tr("These columns give no such chart.") if clustered else tr("Every point is noise."))

    def _select(self, x: float, y: float) -> None:
        chart, frame = self.plot.figure, self.plot.frame
        if isinstance(chart, ProfileChart) and frame:
            cluster = chart.cluster_at(frame, frame.point(x, y))
            select_clusters(self.workspace, as_ints([] if cluster is None else [cluster]))


class ComparisonPage(AnalysisPage):
    title = Text("Table", context="of the profiles")
    manual = "analysis.md#tests"
    follows = Topic.RESULT | Topic.VIEW

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid = WrappingGrid(tr("Each column in each cluster"))
        self.grid.picked.connect(self.grid.mark)
        self.lay_out(column(self.grid, hint_label(show((LEGEND, DESCRIPTIVE, ROUGH)))))

    def analyze(self, clustering: Clustering) -> None:
        view = self.workspace.view

        def work() -> Sheet:
            profiles = profile(clustering.result)
            ordered = profiles.portraits if view.order == "file" else profiles.ranking
            chosen = [each for each in ordered if each.clustered or view.profiled != "features"]
            return comparison_sheet(clustering, chosen, narrow=True)

        self.compute(work, self.grid.show_sheet)


class TypicalPage(AnalysisPage):
    title = Text("Typical rows")
    manual = "analysis.md#distances-and-outliers"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid, self._rows = SheetGrid(tr("Typical rows")), NO_ROWS
        self.grid.picked.connect(self._select)
        self.lay_out(column(hint_label(tr("The rows nearest to the center of each cluster.")), self.grid))

    def analyze(self, clustering: Clustering) -> None:
        self.compute(lambda: typical_sheet(clustering), lambda found: self._show(*found))

    def _show(self, sheet: Sheet, rows: Ints) -> None:
        self._rows = rows
        self.grid.show_sheet(sheet)
        self.grid.mark(NO_ROWS)

    def _select(self, lines: Ints) -> None:
        self.grid.mark(lines)
        self.workspace.select(np.sort(self._rows[lines]))


class CentersPage(AnalysisPage):
    title = Text("Cluster centers")
    manual = "analysis.md#distances-and-outliers"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid, self._hint = ClusterGrid(workspace, tr("Cluster centers")), hint_label()
        self.lay_out(column(self._hint, self.grid))

    def analyze(self, clustering: Clustering) -> None:
        self._hint.setText(
            tr("The centers that the method found, in the original units.")
            if isinstance(clustering.result.model, CenterModel)
            else tr("This method has no centers, so these are the clusters' means, in the original units.")
        )
        self.compute(lambda: center_sheet(clustering), self.grid.show_sheet)


class ClusteredPage(AnalysisPage):
    title = Text("Clustered heat map")
    manual = "analysis.md#profiles"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot = PlotView()
        self.plot.clicked.connect(self._select)
        hint = tr(
            "Each row on each feature, with like ones together. Scroll to zoom in; click to select a row."
        )
        self.lay_out(column(hint_label(hint), self.plot))

    def analyze(self, clustering: Clustering) -> None:
        self.compute(lambda: clustered_heat_map(clustering), self._show)

    def _show(self, figure: ClusteredHeatMap | None) -> None:
        self.plot.show_figure(figure)
        if figure is None:
            self.say(tr("A clustered heat map needs at least two features that are not constant."))

    def _select(self, _: float, y: float) -> None:
        if isinstance(figure := self.plot.figure, ClusteredHeatMap) and round(y) >= 0:
            self.workspace.select(figure.rows[round(y) :][:1])


class ProfileGroup(PageGroup):
    """The usual views have pills. The others are in a menu, and have a pill only while they are shown."""

    def __init__(self, workspace: Workspace, show_plot: Callable[[], object]) -> None:
        chart = partial(ProfilePage, workspace)
        self.lines, self.bars = chart(Text("Lines"), line_chart), chart(Text("Bars"), bar_chart)
        self.radar, self.boxes = chart(Text("Radar"), radar_chart), chart(Text("Boxes"), box_chart)
        self.heat_map, self.categories = (
            chart(Text("Heat map"), heat_map),
            chart(Text("Categories"), share_chart),
        )
        self.table, self.typical = ComparisonPage(workspace), TypicalPage(workspace)
        self._usual: list[Page] = [
            self.lines,
            self.bars,
            self.radar,
            self.boxes,
            self.heat_map,
            self.categories,
            self.table,
        ]
        self._pairs: list[Page] = [
            ClusteredPage(workspace),
            MatrixPage(workspace, show_plot),
            VariablesPage(workspace),
        ]
        self._centers = CentersPage(workspace)
        super().__init__(
            workspace, Text("Profiles"), [*self._usual, self.typical, self._centers, *self._pairs]
        )
        self._idle: set[Page] = set()  # The views that have nothing to show for this data.
        self.more = _menu_button(tr("More"), self._fill_more)
        self.columns = _menu_button(tr("Columns and order"), self._fill_columns)
        self.bar.insertWidget(1, self.more)
        self.bar.addWidget(self.columns)
        self.pills.currentChanged.connect(self._offer)
        self._offer()

    def refresh(self) -> None:
        if clustering := self.workspace.clustering:
            self.worker.start(lambda: self._idle_views(profile(clustering.result)), self._take)

    def _idle_views(self, profiles: Profiles) -> set[Page]:
        """For the worker: it goes through every column, and calls no widget."""
        forms = {portrait.attribute.form for portrait in profiles.portraits}
        needs: dict[Page, object] = {
            **dict.fromkeys(self._usual, forms),
            **dict.fromkeys(self._pairs, len(profiles.features) > 1),
            self._centers: profiles.features,
            self.radar: has_radar(profiles),
            self.boxes: forms & {Form.AMOUNT, Form.DATE},
            self.categories: forms & {Form.CATEGORY, Form.FLAG},
        }
        return {page for page, met in needs.items() if not met}

    def _take(self, idle: set[Page]) -> None:
        self._idle = idle
        if self.pages[self.pills.currentIndex()] in self._idle:
            self.pills.setCurrentIndex(
                next(place for place, page in enumerate(self.pages) if page not in self._idle)
            )
        self._offer()

    def _offer(self) -> None:
        current = self.pages[self.pills.currentIndex()]
        for place, page in enumerate(self.pages):
            offered = page is current or (page in self._usual and page not in self._idle)
            if self.pills.isTabVisible(place) != offered:
                self.pills.setTabVisible(place, offered)
        self.pills.updateGeometry()
        self.columns.setVisible(current in self._usual)
        self.more.setVisible(len(self._folded()) > 1)

    def _folded(self) -> list[Page]:
        return [page for page in self.pages if page not in self._usual and page not in self._idle]

    def turn_to(self, page: Page) -> None:
        self.pills.setTabVisible(self.pages.index(page), True)
        self.pills.resize(self.pills.sizeHint())  # Or it would scroll to the new pill before it has grown.
        self.pills.setCurrentIndex(self.pages.index(page))

    def _fill_more(self, menu: QMenu) -> None:
        for page in self._folded():
            menu.addAction(str(page.title), partial(self.turn_to, page))

    def _fill_columns(self, menu: QMenu) -> None:
        for field, options in (("order", ORDERS), ("profiled", PROFILED)):
            menu.addSeparator()
            for value, name in options.items():
                action = menu.addAction(str(name), partial(self._set_view, field, value))
                action.setCheckable(True)
                action.setChecked(getattr(self.workspace.view, field) == value)

    def _set_view(self, field: str, value: str) -> None:
        self.workspace.set_view(**{field: value})


def _menu_button(name: str, fill: Callable[[QMenu], None]) -> QToolButton:
    """Its menu is filled anew each time it opens."""
    button = text_button("menu", f"{name} ▾")
    menu = QMenu(button)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(partial(fill, menu))
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return named(button, name)
