"""What the analysis tabs have in common: work that starts when shown and can be cancelled."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QPushButton, QStackedLayout, QTabBar, QWidget

from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.pages.page import Page, PatientWidget
from cluster_gui.gui.widgets.controls import STRETCH, column, label, row
from cluster_gui.workspace.clustering import Clustering

Answer = TypeVar("Answer")

MARGINS = (12, 6, 12, 8)


class AnalysisPage(Page, PatientWidget):
    """Shows its content, or a notice in its place."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.notice = label(kind="muted", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.start_button = QPushButton(tr("Start"))
        self.start_button.clicked.connect(self._start_again)
        self._asleep: Callable[[], object] = self.outdate
        self._notice_page, self.content = QWidget(), QWidget()
        self._notice_page.setLayout(
            column(
                STRETCH,
                self.notice,
                row(STRETCH, self.start_button, STRETCH),
                STRETCH,
                margins=(60, 0, 60, 40),
                spacing=10,
            )
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._notice_page)
        self._stack.addWidget(self.content)
        self.say("")
        controller.cancelled.connect(self._stop)
        controller.watch(self.worker)

    def analyze(self, clustering: Clustering) -> None:
        """Bring the content up to date, usually through `compute`."""
        raise NotImplementedError

    def refresh(self) -> None:
        if clustering := self.controller.clustering:
            self.analyze(clustering)
        else:
            self.worker.cancel()
            self.say(
                self.controller.problem
                or (tr("Clustering…") if self.controller.runner.busy else tr("There is no result yet."))
            )

    def lay_out(self, layout: QLayout) -> None:
        layout.setContentsMargins(*MARGINS)
        self.content.setLayout(layout)

    def compute(self, work: Callable[[], Answer], show: Callable[[Answer], Any]) -> None:
        """A UserError becomes the notice."""

        def done(answer: Answer) -> None:
            self.show_content()
            show(answer)

        self.wait_for(work, done, self._fail)

    def show_content(self) -> None:
        self._stack.setCurrentWidget(self.content)

    def say(self, text: object, start: Callable[[], object] | None = None) -> None:
        """With `start`, the notice has a button that calls it."""
        self.notice.setText(str(text))
        self.start_button.setVisible(start is not None)
        self._asleep = start or self.outdate
        self._stack.setCurrentWidget(self._notice_page)

    def working_text(self) -> str:
        return tr("Working…")

    def show_waiting(self) -> None:
        self.say(self.working_text())

    def _start_again(self) -> None:
        self._asleep()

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

    def __init__(self, controller: Controller, title: str, pages: Sequence[Page]) -> None:
        super().__init__(controller)
        self._title, self.pages = title, pages
        self.pills = QTabBar(expanding=False)
        self.pills.setProperty("kind", "pills")
        self.pills.setAccessibleName(title)
        self._stack = QStackedLayout()
        self.bar = row(self.pills, STRETCH, margins=(12, 6, 12, 0))
        # Before the stack is filled: without a parent, it would show its first page as a window.
        self.setLayout(column(self.bar, self._stack, spacing=0))
        for page in pages:
            self.pills.addTab(page.title())
            self._stack.addWidget(page)
        self.pills.currentChanged.connect(self._stack.setCurrentIndex)

    def title(self) -> str:
        return self._title

    def refresh(self) -> None:
        if not self.pages[self.pills.currentIndex()].applies():
            self.pills.setCurrentIndex(0)
        for index, page in enumerate(self.pages):
            if self.pills.isTabVisible(index) != page.applies():
                self.pills.setTabVisible(index, page.applies())
        self.pills.setVisible(sum(page.applies() for page in self.pages) > 1)

    def turn_to(self, page: Page) -> None:
        self.refresh()
        self.pills.setCurrentIndex(self.pages.index(page))
