"""The window's body: settings on the left, tabs in the middle, results on the right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QSplitter, QTabWidget

from cluster_gui.core.table import Table
from cluster_gui.core.text import Text, tr
from cluster_gui.gui.actions import Actions
from cluster_gui.gui.bridge import follow
from cluster_gui.gui.pages.charts import TreePage
from cluster_gui.gui.pages.compare import ClassesPage, TwoRunsPage
from cluster_gui.gui.pages.data.page import DataPage
from cluster_gui.gui.pages.evidence import ChoiceOfKPage, SensitivityPage
from cluster_gui.gui.pages.gallery import GalleryPage, SuggestionsPage
from cluster_gui.gui.pages.kinds import CurvesPage, OrderedMatrixPage
from cluster_gui.gui.pages.page import Page, PageGroup, keep_tab, offer_tabs
from cluster_gui.gui.pages.picture import PicturePage
from cluster_gui.gui.pages.plot import PlotPage
from cluster_gui.gui.pages.profiles import ProfileGroup
from cluster_gui.gui.pages.quality import SilhouettePage, StabilityPage
from cluster_gui.gui.pages.table import RowsPage, SchedulePage
from cluster_gui.gui.pages.welcome import Welcome
from cluster_gui.gui.panels.algorithm import AlgorithmPanel
from cluster_gui.gui.panels.clusters import ClusterPanel
from cluster_gui.gui.panels.data import DataPanel
from cluster_gui.gui.panels.practice import PracticePanel
from cluster_gui.gui.panels.quality import QualityPanel
from cluster_gui.gui.panels.runs import RunPanel
from cluster_gui.gui.panels.step import StepPanel, WhyPanel
from cluster_gui.gui.widgets.controls import text_button
from cluster_gui.gui.widgets.layouts import column, holding, side_panel, stack
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Tool, Workspace

WIDTHS = (276, 800, 290)


class Workbench(QSplitter):
    def __init__(self, workspace: Workspace, actions: Actions, open_sheet: Callable[[str], None]) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._workspace = workspace
        self.data, self.algorithm = DataPanel(workspace, actions, open_sheet), AlgorithmPanel(workspace)
        self.left_panel = holding(
            column(side_panel(self.data, self.algorithm), self.algorithm.footer, spacing=0)
        )
        self.assign = text_button(
            "link", tr("Assign another file…"), tr("Place the rows of another file in these clusters.")
        )
        actions.bind("read_again", self.data.import_link)
        actions.bind("suggest", self.algorithm.suggest)
        actions.bind("run", self.algorithm.run)
        actions.bind("assign", self.assign)

        self.data_page, self.plot_page = DataPage(workspace), PlotPage(workspace)
        for button in (self.data.all_columns, self.data.to_check):
            button.clicked.connect(lambda: self.turn_to(self.data_page))
        self.picture_page = PicturePage(workspace)
        self._lineage = workspace.document.lineage
        self._unchecked: Table | None = None  # One that has just been opened.
        self.suggestions = SuggestionsPage(workspace)
        self.profiles = ProfileGroup(workspace, partial(self.turn_to, self.plot_page))
        self.pages = self._pages(workspace)
        self.tabs = QTabWidget()
        for page in self.pages:
            self.tabs.addTab(page, str(page.title))
        keep_tab(workspace, self.plot_page, self.tabs.tabBar(), self.pages.index(self.plot_page))
        self.tabs.tabBarClicked.connect(self._park_focus)
        self.welcome = Welcome(actions)
        self._center = stack(self.welcome, self.tabs)
        self._center.setObjectName("center")
        self._center.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # So F1 follows a click on a tab.
        self._center.setMinimumSize(540, 400)  # A 1366 x 768 laptop at 125% has only 1093 x 540 to give.

        self.why, self.step = WhyPanel(workspace), StepPanel(workspace)
        self.practice = PracticePanel(workspace)
        self.clusters, self.quality = ClusterPanel(workspace), QualityPanel(workspace)
        self.runs = RunPanel(workspace)
        results = side_panel(self.why, self.clusters, self.quality, self.runs)
        self.right_panel = stack(results, side_panel(self.practice, self.step, filled=True))

        for part in (self.left_panel, self._center, self.right_panel):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        self.setSizes(WIDTHS)
        follow(self, workspace, Topic.DOCUMENT | Topic.RESULT | Topic.SCENE, self._refresh)
        follow(self, workspace, Topic.ADVICE, self._show_pressing_check)
        follow(self, workspace, Topic.TOOL, lambda: self._show_canvas(workspace.tool is not Tool.MOVE))
        follow(self, workspace, Topic.PRACTICE, lambda: self._show_canvas(workspace.practice.is_open))
        self.welcome.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._refresh()

    @property
    def page(self) -> Page:
        return self.pages[self.tabs.currentIndex()]

    def manual_address(self) -> str:
        """Where the manual describes what the user is at: on the plain plot, that is the algorithm."""
        workspace, focus = self._workspace, QApplication.focusWidget()
        algorithm = f"algorithms.md#{workspace.document.algorithm.id()}"
        if focus and self.algorithm.isAncestorOf(focus):
            return algorithm
        if workspace.practice.is_on:
            return "teaching.md#your-turn"
        if not workspace.table.columns:
            return "guide.md#getting-data-in"
        if self.page is self.plot_page and len(workspace.axes) == 3:
            return "guide.md#the-3-d-view"
        if self.page is self.plot_page and workspace.tool is Tool.MOVE:
            return algorithm
        return self.page.innermost().manual

    def turn_to(self, view: Page) -> None:
        for page in self.pages:
            if isinstance(page, PageGroup) and view in page.pages:
                page.turn_to(view)
            if page is view or page.isAncestorOf(view):
                self.tabs.setCurrentWidget(page)

    def focus_center(self) -> None:
        """Where no key changes a setting by accident."""
        (self.plot_page.canvas if self._workspace.table.columns else self.welcome).setFocus()

    def _park_focus(self, clicked: int) -> None:
        """Qt would hand it to the tab's first button, which would then wear a ring and answer to Space."""
        is_plot = clicked == self.pages.index(self.plot_page)
        (self.plot_page.canvas if is_plot else self._center).setFocus()

    def suggest(self) -> None:
        self.turn_to(self.suggestions)
        self.suggestions.adopt_best()

    def _pages(self, workspace: Workspace) -> list[Page]:
        compared = [self.suggestions, GalleryPage(workspace), TwoRunsPage(workspace), ClassesPage(workspace)]
        quality = SilhouettePage, ChoiceOfKPage, StabilityPage, SensitivityPage
        table = PageGroup(workspace, Text("Rows"), [RowsPage(workspace), SchedulePage(workspace)])
        table.bar.addWidget(self.assign)
        return [
            self.data_page,
            self.plot_page,
            self.picture_page,
            TreePage(workspace),
            OrderedMatrixPage(workspace),
            CurvesPage(workspace),
            self.profiles,
            PageGroup(workspace, Text("Quality"), [page(workspace) for page in quality]),
            PageGroup(workspace, Text("Compare"), compared),
            table,
        ]

    def _refresh(self) -> None:
        workspace = self._workspace
        arriving = self._center.currentWidget() is self.welcome and workspace.table.columns
        self._center.setCurrentWidget(self.tabs if workspace.table.columns else self.welcome)
        if arriving:
            self.focus_center()
        self.right_panel.setCurrentIndex(1 if workspace.scene else 0)
        offer_tabs(self.tabs.tabBar(), self.pages, self.pages.index(self.plot_page))
        if self._lineage is not workspace.document.lineage:
            self._lineage = workspace.document.lineage
            self._unchecked = workspace.table
            if self.picture_page.applies():
                self.turn_to(self.picture_page)
            elif not isinstance(self.page.innermost(), DataPage | RowsPage):  # Those show the new table too.
                self.turn_to(self.plot_page)

    def _show_pressing_check(self) -> None:
        if checks := self._workspace.adviser.checks:
            if self._unchecked is self._workspace.table and any(check.is_pressing for check in checks):
                self.turn_to(self.data_page)
            self._unchecked = None

    def _show_canvas(self, is_needed: bool) -> None:
        if is_needed:
            self.tabs.setCurrentWidget(self.plot_page)
