"""What the tabs have in common."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QTabBar, QWidget

from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text, tr
from cluster_gui.gui.bridge import follow
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.widgets.controls import hint_label, pills, push_button
from cluster_gui.gui.widgets.layouts import STRETCH, column, holding, row, stack
from cluster_gui.gui.widgets.lazy import LazyWidget, PatientWidget
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.jobs import Answer
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

MARGINS = (12, 6, 12, 8)


class Page(LazyWidget):
    title: Text
    manual = "analysis.md"  # Where the manual describes it.

    def applies(self) -> bool:
        """Whether the tab is offered for the present document."""
        return True

    def innermost(self) -> "Page":
        """The page on show: this one, unless it holds others."""
        return self

    def plots(self) -> list[PlotView]:
        """The charts on show, which are the ones that can be exported."""
        return [view for view in self.findChildren(PlotView) if view.isVisible() and view.figure]


class AnalysisPage(Page, PatientWidget):
    """A page whose work can be canceled. It shows its content, or a notice in its place."""

    working_text = Text("Working…")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.notice = hint_label()
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._start: Callable[[], object] | None = None
        self.start_button = push_button(
            tr("Start", context="a button"), lambda: self._start and self._start()
        )
        notice = STRETCH, self.notice, row(STRETCH, self.start_button, STRETCH), STRETCH
        self.content = QWidget()
        self._stack = stack(holding(column(*notice, margins=(60, 0, 60, 40), spacing=10)), self.content)
        self.setLayout(column(self._stack))
        self.say("")
        follow(self, workspace, Topic.CANCEL, self._stop)
        workspace.watched.add(self.worker)

    def analyze(self, clustering: Clustering) -> None:
        """Bring the content up to date, usually through `compute`."""
        raise NotImplementedError

    def refresh(self) -> None:
        if clustering := self.workspace.clustering:
            self.analyze(clustering)
        else:
            running = self.workspace.runner.busy
            self.give_up(
                self.workspace.problem or (tr("Clustering…") if running else tr("There is no result yet."))
            )

    def lay_out(self, layout: QLayout) -> None:
        layout.setContentsMargins(*MARGINS)
        self.content.setLayout(layout)

    def compute(self, work: Callable[[], Answer], show: Callable[[Answer], Any]) -> None:
        """Work out and show the content. A UserError becomes the notice."""

        def done(answer: Answer) -> None:
            self.show_content()
            show(answer)

        self.wait_for(work, done, self._fail)

    def show_content(self) -> None:
        self._stack.setCurrentWidget(self.content)

    def say(self, text: object, start: Callable[[], object] | None = None) -> None:
        """Show a notice. With `start`, it has a button that calls it."""
        self.notice.setText(str(text))
        self.start_button.setVisible(start is not None)
        self._start = start
        self._stack.setCurrentIndex(0)

    def give_up(self, text: object, start: Callable[[], object] | None = None) -> None:
        self.worker.cancel()
        self.say(text, start)

    def show_waiting(self) -> None:
        self.say(self.working_text)

    def _stop(self) -> None:
        if self.worker.busy:
            self.worker.cancel()
            self.stopped()

    def stopped(self) -> None:
        self.say(tr("Canceled."), self.outdate)

    def _fail(self, error: Exception) -> None:
        self.say(error if isinstance(error, UserError) else "")
        if not isinstance(error, UserError):
            raise error


class PageGroup(Page):
    """One tab for several views of a kind, chosen from a row of pills."""

    def __init__(self, workspace: Workspace, title: Text, pages: Sequence[Page]) -> None:
        super().__init__(workspace)
        self.title, self.pages = title, pages
        self.pills = pills(title)
        self.bar = row(self.pills, STRETCH, margins=(12, 6, 12, 0))
        shown = stack(*pages)
        self.setLayout(column(self.bar, shown, spacing=0))
        self.pills.currentChanged.connect(shown.setCurrentIndex)
        for page in pages:
            self.pills.addTab(str(page.title))
        keep_tab(workspace, pages[0], self.pills)

    def refresh(self) -> None:
        offer_tabs(self.pills, self.pages)
        self.pills.setVisible(sum(page.applies() for page in self.pages) > 1)

    def innermost(self) -> Page:
        return self.pages[self.pills.currentIndex()]

    def turn_to(self, page: Page) -> None:
        self.refresh()
        self.pills.setCurrentIndex(self.pages.index(page))


def keep_tab(workspace: Workspace, home: Page, bar: QTabBar, place: int = 0) -> None:
    """Have the workspace keep the current tab of a bar, which starts at `home`, in this place."""
    key = f"tab beside {type(home).__name__}"
    bar.setCurrentIndex(workspace.choices.get(key, place))
    bar.currentChanged.connect(lambda index: workspace.choices.update({key: index}))


def offer_tabs(bar: QTabBar, pages: Sequence[Page], home: int = 0) -> None:
    """Show the tabs of the pages that apply, and leave one that does not for `home`."""
    if not pages[bar.currentIndex()].applies():
        bar.setCurrentIndex(home)
    for index, page in enumerate(pages):
        if bar.isTabVisible(index) != page.applies():
            bar.setTabVisible(index, page.applies())
