"""The dialog that makes a condition on the rows."""

from collections.abc import Callable

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QComboBox, QCompleter, QWidget

from cluster_gui.core.arrays import sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.conditions import OPERATORS, Condition
from cluster_gui.data.lexicons import encode_classes
from cluster_gui.gui.bridge import worker_of
from cluster_gui.gui.dialogs.dialog import Dialog
from cluster_gui.gui.widgets.controls import Picker, hint_label, label, named, push_button
from cluster_gui.gui.widgets.layouts import STRETCH, row

SIGNS = {sign: sign for sign in OPERATORS} | {"!=": "≠", "<=": "≤", ">=": "≥"}
_SAMPLED_ROWS, _MOST_OFFERED = 5000, 100


class ConditionDialog(Dialog):
    def __init__(self, parent: QWidget, table: Table, use: Callable[[Condition], object]) -> None:
        super().__init__(parent, tr("Condition"))
        self._table, self._use, self._counter = table, use, worker_of(self)
        self.column = named(QComboBox(maxVisibleItems=20, minimumContentsLength=18), tr("Column"))
        self.column.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.column.setModel(QStringListModel(list(table.by_name), self))
        self.column.setCurrentText((table.having(Role.FEATURE) or table.columns)[0].name)
        self.sign = Picker(tr("Comparison"), lambda _: self._count())
        self.value = named(QComboBox(editable=True, minimumContentsLength=12), tr("Value"))
        self.value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.value.setCompleter(QCompleter(self))  # An empty one: Qt's own would finish 1 as 10.
        self.outcome = hint_label()
        self.ok = push_button(tr("OK"), self._finish)
        self.ok.setDefault(True)
        self.lay_out(
            label(tr("Cluster only the rows in which")),
            row(self.column, self.sign, self.value),
            self.outcome,
            row(STRETCH, self.cancel_button(), self.ok),
        )
        self.column.currentIndexChanged.connect(self._offer_values)
        self.value.currentTextChanged.connect(self._count)
        self._offer_values()

    @property
    def _column(self) -> Column:
        return self._table.columns[self.column.currentIndex()]

    def _offer_values(self) -> None:
        column = self._column
        self.sign.offer(SIGNS.items(), "=" if column.is_categorical else "<")
        self.value.clear()
        if column.is_categorical:
            values = (
                column.order or encode_classes(column.take(sample_rows(len(self._table), _SAMPLED_ROWS)))[1]
            )
            self.value.addItems(values[:_MOST_OFFERED])
        self._count()

    def _count(self, *, finishing: bool = False) -> None:
        column = self._column
        condition = Condition(column.name, self.sign.currentData(), self.value.currentText().strip())

        def show(count: int) -> None:
            self.outcome.setText(tr("{count} of {rows} rows", count=count, rows=len(self._table)))
            if finishing and count:
                self.accept()
                self._use(condition)

        self.ok.setEnabled(bool(condition.value))
        if condition.value:
            self._counter.start(lambda: int(condition.holds(column).sum()), show, self._refuse)
        else:
            self._counter.cancel()
            self.outcome.setText("")

    def _finish(self) -> None:
        self._count(finishing=True)

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, UserError):
            raise error
        self.outcome.setText(str(error))
