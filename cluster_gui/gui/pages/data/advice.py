"""The checks of the data, each with its remedy."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from cluster_gui.analysis.checks import Check
from cluster_gui.core.text import tr
from cluster_gui.gui.theme import theme
from cluster_gui.gui.widgets.controls import label, link, tool_button
from cluster_gui.gui.widgets.layouts import card, column, holding, refill, row
from cluster_gui.gui.widgets.lazy import LazyWidget
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_MOST_SHOWN = 4  # The others move up as these are dealt with.


class Advice(LazyWidget):
    follows = Topic.ADVICE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lines = column(spacing=5)
        self.box = card(self._lines)
        self.box.setProperty("kind", "advice")
        self.setLayout(column(self.box))

    def refresh(self) -> None:
        checks = self.workspace.adviser.checks
        refill(self._lines, map(self._line, checks[:_MOST_SHOWN]))
        self.box.setVisible(bool(checks))
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        """Qt would squeeze the wrapped lines before it took room from the list below."""
        self.setFixedHeight(0 if self.box.isHidden() else max(0, self.box.heightForWidth(self.width())))

    def _line(self, check: Check) -> QWidget:
        bullet = label("●")
        bullet.setStyleSheet(f"color: {theme().warning}; font-size: 9px")
        dismiss = tool_button("close", tr("Dismiss"), partial(self.workspace.adviser.dismiss, check))
        dismiss.setIconSize(QSize(14, 14))
        sentence = label(check.sentence, wrap=True, selectable=True)
        line = row(bullet, sentence, link(check.label, partial(self._apply, check)), dismiss, spacing=8)
        line.setStretchFactor(sentence, 1)
        return holding(line)

    def _apply(self, check: Check) -> None:
        document = self.workspace.document
        self.workspace.change(document.with_data(*check.remedy(document.table, document.preparation)))
