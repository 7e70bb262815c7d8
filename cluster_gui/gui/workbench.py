"""The window's body: settings on the left, tabs in the middle, results on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabWidget, QWidget

from cluster_gui.gui.actions import Actions
from cluster_gui.gui.controller import Controller, Tool
from cluster_gui.gui.pages.analysis import PageGroup
from cluster_gui.gui.pages.page import Page
from cluster_gui.gui.pages.plot import PlotPage
from cluster_gui.gui.pages.tree import TreePage
from cluster_gui.gui.pages.views import AnalysisViews
from cluster_gui.gui.pages.welcome import Welcome
from cluster_gui.gui.panels.algorithm import AlgorithmPanel
from cluster_gui.gui.panels.clusters import ClusterPanel
from cluster_gui.gui.panels.data import DataPanel
from cluster_gui.gui.panels.quality import QualityPanel
from cluster_gui.gui.panels.runs import RunPanel
from cluster_gui.gui.panels.step import StepPanel, WhyPanel
from cluster_gui.gui.player import Player
from cluster_gui.gui.widgets.controls import column, side_panel

WIDTHS = (276, 800, 290)


class Workbench(QSplitter):
    def __init__(self, controller: Controller, player: Player, actions: Actions) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._controller = controller
        self.data, self.algorithm = DataPanel(controller), AlgorithmPanel(controller)
        self.data.import_link.clicked.connect(actions.by_id["read_again"].trigger)
        self.algorithm.suggest.clicked.connect(actions.by_id["suggest"].trigger)
        self.left_panel = QWidget()
        self.left_panel.setLayout(
            column(side_panel(self.data, self.algorithm), self.algorithm.footer, spacing=0)
        )

        self.plot_page = PlotPage(controller, player)
        self.views = AnalysisViews(controller, lambda: self.tabs.setCurrentWidget(self.plot_page))
        self.views.assign.clicked.connect(actions.by_id["assign"].trigger)
        actions.by_id["assign"].enabledChanged.connect(self.views.assign.setEnabled)
        self.pages: list[Page] = [self.plot_page, TreePage(controller), *self.views.tabs]
        self.tabs = QTabWidget()
        for page in self.pages:
            self.tabs.addTab(page, page.title())
        self.welcome = Welcome(actions)
        self._center = _stack(self.welcome, self.tabs)
        self._center.setObjectName("center")
        self._center.setMinimumSize(540, 400)  # A 1366 x 768 laptop at 125% has only 1093 x 540 to give.

        self.why, self.step = WhyPanel(controller), StepPanel(controller)
        self.clusters, self.quality = ClusterPanel(controller), QualityPanel(controller)
        self.runs = RunPanel(controller)
        self._results = side_panel(self.why, self.clusters, self.quality, self.runs)
        self._replaying = side_panel(self.step, filled=True)
        self.right_panel = _stack(self._results, self._replaying)

        for part in (self.left_panel, self._center, self.right_panel):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        self.setSizes(WIDTHS)
        for signal in (controller.document_changed, controller.result_changed, controller.scene_changed):
            signal.connect(self._refresh)
        controller.tool_changed.connect(self._show_canvas)
        self.welcome.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._refresh()

    @property
    def page(self) -> Page:
        return self.pages[self.tabs.currentIndex()]

    def turn_to(self, view: Page) -> None:
        for page in self.pages:
            if isinstance(page, PageGroup) and view in page.pages:
                page.turn_to(view)
            if page is view or page.isAncestorOf(view):
                self.tabs.setCurrentWidget(page)

    def focus_center(self) -> None:
        """Where no key changes a setting by accident."""
        (self.plot_page.canvas if self._controller.document.table.columns else self.welcome).setFocus()

    def suggest(self) -> None:
        self.turn_to(self.views.suggestions)
        self.views.suggestions.adopt_best()

    def _refresh(self) -> None:
        controller = self._controller
        arriving = self._center.currentWidget() is self.welcome and controller.document.table.columns
        self._center.setCurrentWidget(self.tabs if controller.document.table.columns else self.welcome)
        if arriving:
            self.focus_center()
        self.right_panel.setCurrentWidget(self._replaying if controller.scene else self._results)
        if not self.page.applies():
            self.tabs.setCurrentWidget(self.plot_page)
        for index, page in enumerate(self.pages):
            if self.tabs.isTabVisible(index) != page.applies():
                self.tabs.setTabVisible(index, page.applies())

    def _show_canvas(self) -> None:
        if self._controller.tool is not Tool.MOVE:
            self.tabs.setCurrentWidget(self.plot_page)


def _stack(*widgets: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for widget in widgets:
        stack.addWidget(widget)
    return stack
