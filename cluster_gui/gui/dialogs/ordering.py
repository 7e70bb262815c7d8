"""The dialog that puts the values of ordinal columns in their order."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QListWidget, QWidget

from cluster_gui.core.table import Column
from cluster_gui.core.text import tr
from cluster_gui.data.lexicons import MOST_LEVELS, encode_classes
from cluster_gui.gui.bridge import worker_of
from cluster_gui.gui.dialogs.dialog import Dialog
from cluster_gui.gui.widgets.controls import hint_label, named, push_button, tool_button
from cluster_gui.gui.widgets.layouts import STRETCH, column, row


class OrderDialog(Dialog):
    def __init__(
        self, parent: QWidget, columns: Sequence[Column], use: Callable[[list[str]], object]
    ) -> None:
        super().__init__(parent, tr("Order of the values"))
        self.hint = hint_label(tr("Drag the values into their order, with the lowest at the top."))
        self.values = named(QListWidget(), tr("Values"))
        self.values.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.up = tool_button("arrow-up", tr("Move up"), partial(self._move, -1))
        self.down = tool_button("arrow-down", tr("Move down"), partial(self._move, 1))
        self.ok = push_button(tr("OK"), self.accept)
        self.ok.setDefault(True)
        self.ok.setEnabled(False)
        buttons = row(STRETCH, self.cancel_button(), self.ok)
        self.lay_out(self.hint, row(self.values, column(self.up, self.down, STRETCH)), buttons)
        self.accepted.connect(
            lambda: use([self.values.item(line).text() for line in range(self.values.count())])
        )
        worker_of(self).start(partial(_values, columns), self._offer)

    def _offer(self, values: list[str]) -> None:
        if len(values) > MOST_LEVELS:
            self.hint.setText(tr("{count} different values are too many to put in order.", count=len(values)))
            return
        self.values.addItems(values)
        self.values.setCurrentRow(0)
        self.ok.setEnabled(True)

    def _move(self, lines: int) -> None:
        line = self.values.currentRow()
        if 0 <= line + lines < self.values.count():
            self.values.insertItem(line + lines, self.values.takeItem(line))
            self.values.setCurrentRow(line + lines)


def _values(columns: Sequence[Column]) -> list[str]:
    return list(dict.fromkeys(value for each in columns for value in each.order or encode_classes(each)[1]))
