"""Which rows are clustered, as a chip for each reason why others are not."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from cluster_gui.core.text import tr
from cluster_gui.data.conditions import Condition
from cluster_gui.data.settings import RowSet
from cluster_gui.gui.dialogs.condition import SIGNS, ConditionDialog
from cluster_gui.gui.widgets.controls import ElidedLabel, label, link, plain_tip, tool_button
from cluster_gui.gui.widgets.layouts import STRETCH, column, holding, refill, row
from cluster_gui.gui.widgets.lazy import LazyWidget
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_WIDEST_CHIP = 260
_GAP = 6


class RowChoices(LazyWidget):
    follows = Topic.DOCUMENT | Topic.RESULT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lines = column(spacing=4)
        self._heading = label(tr("Rows"), "heading")
        self.add = link(tr("+ Condition"), self._ask_for_condition)
        line = row(self._heading, self._lines, self.add, spacing=10)
        line.addStretch(1)
        self.setLayout(line)
        self.setMinimumSize(1, 26)

    def refresh(self) -> None:
        room = self.width() - self._heading.sizeHint().width() - self.add.sizeHint().width() - 30
        lines: list[list[QWidget]] = [[]]
        for chip in [*self._chips()] or [label(tr("All {count}", count=len(self.workspace.table)), "muted")]:
            if lines[-1] and sum(each.sizeHint().width() + _GAP for each in [*lines[-1], chip]) > room:
                lines.append([])
            lines[-1].append(chip)
        refill(self._lines, (holding(row(*line, STRETCH, spacing=_GAP)) for line in lines))
        self.setMinimumHeight(26 * len(lines))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.outdate()

    def _chips(self) -> Iterator[QWidget]:
        preparation, clustering = self.workspace.document.preparation, self.workspace.clustering
        for depth, subset in enumerate(preparation.subsets):
            go_up = partial(self.workspace.go_up, len(preparation.subsets) - depth)
            yield _chip(tr("Only “{name}”", name=subset.name), go_up)
        for condition in preparation.where:
            others = tuple(each for each in preparation.where if each != condition)
            words = f"{condition.column} {SIGNS[condition.operator]} {condition.value}"
            yield _chip(words, partial(self.workspace.set_preparation, where=others))
        if count := len(preparation.left_out):
            yield _chip(
                tr("{count} left out by hand", count=count),
                partial(self.workspace.set_preparation, left_out=RowSet()),
            )
        if clustering and (count := clustering.result.data.gaps):
            yield _chip(tr("{count} left out for gaps", count=count))

    def _ask_for_condition(self) -> None:
        def add(condition: Condition) -> None:
            self.workspace.set_preparation(where=(*self.workspace.document.preparation.where, condition))

        ConditionDialog(self, self.workspace.table, add).open()


def _chip(text: str, remove: Callable[[], object] | None = None) -> QFrame:
    chip, words = QFrame(), ElidedLabel()
    chip.setProperty("kind", "chip")
    chip.setToolTip(plain_tip(text))
    chip.setFixedHeight(24)
    words.setText(text)
    words.setFixedWidth(min(_WIDEST_CHIP, words.sizeHint().width()))
    line = row(words, margins=(10, 0, 4 if remove else 10, 0), spacing=2)
    if remove:
        button = tool_button("close", tr("Take these rows back"), remove)
        button.setIconSize(QSize(13, 13))
        line.addWidget(button)
    chip.setLayout(line)
    return chip
