"""The Data tab: the checks, the rows that are clustered, and what is done to each column."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QInputDialog

from cluster_gui.core.table import Layout, Measure, Role
from cluster_gui.core.text import Text, tr
from cluster_gui.data.settings import COMPONENTS, PER_ROW
from cluster_gui.gui.columns.view import ColumnList
from cluster_gui.gui.pages.data.advice import Advice
from cluster_gui.gui.pages.data.row_choices import RowChoices
from cluster_gui.gui.pages.page import MARGINS, Page
from cluster_gui.gui.widgets.column_model import Aspect
from cluster_gui.gui.widgets.controls import Picker, label, link, search_box
from cluster_gui.gui.widgets.layouts import STRETCH, column, holding, row
from cluster_gui.workspace.edits import keep_most_variable
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_LINE_HEIGHT = 30
_MANY_FEATURES = 10
_SHARES, _COUNTS = (0.8, 0.9, 0.95, 0.99), (1, 2, 3, 4, 5, 10, 20, 30, 50, 100)


class DataPage(Page):
    title = Text("Data")
    manual = "guide.md#the-data-tab"
    follows = Topic.DOCUMENT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.advice, self.rows = Advice(workspace), RowChoices(workspace)
        self.search = search_box(tr("Find a column"), workspace.choices.get("column search", ""))
        self.search.textChanged.connect(partial(self.choose, "column search"))
        self.per_row = Picker(PER_ROW.label, self._setter("per_row"), PER_ROW.help)
        self.components = Picker(COMPONENTS.label, self._setter("components"), COMPONENTS.help)
        self.per_row.setMinimumContentsLength(13)
        self.components.setMinimumContentsLength(5)
        self._steps = holding(
            row(label(PER_ROW.label), self.per_row, 8, label(COMPONENTS.label), self.components)
        )
        aspects = [aspect for aspect in Aspect if aspect is not Aspect.REMARK]
        self.columns = ColumnList(workspace, aspects, _LINE_HEIGHT)
        self.columns.setProperty("kind", "ruled")
        self.most_variable = link(tr("Keep the most variable…"), self._ask_how_many)
        hint = label(tr("Select several columns to change them at once."), "muted")
        self.setLayout(
            column(
                self.advice,
                self.rows,
                row(self.search, STRETCH, self._steps),
                self.columns,
                row(hint, STRETCH, self.most_variable),
                margins=MARGINS,
            )
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.focusWidget() is None:  # Qt would pick the first remedy, which a stray key would then apply.
            self.columns.setFocus()

    def applies(self) -> bool:
        return not (self.workspace.table.layout.is_matrix or self.workspace.table.picture)

    def refresh(self) -> None:
        table, preparation = self.workspace.table, self.workspace.document.preparation
        query = self.search.text().strip().casefold()
        found = [each for each in table.columns if query in each.name.casefold()] if query else table.columns
        self.columns.show_columns(found)
        self.per_row.offer(PER_ROW.options.items(), preparation.per_row)
        self.components.offer(self._component_options(), preparation.components)
        is_plain = preparation.per_row == "none" and not preparation.components
        self._steps.setVisible(table.layout is Layout.POINTS or not is_plain)
        self.most_variable.setVisible(self._count_amounts() > _MANY_FEATURES)

    def _setter(self, name: str) -> Callable[[object], None]:
        return lambda value: self.workspace.set_preparation(**{name: value})

    def _count_amounts(self) -> int:
        return sum(each.measure is Measure.NUMBER for each in self.workspace.table.having(Role.FEATURE))

    def _component_options(self) -> Iterator[tuple[float | None, str]]:
        table, present = self.workspace.table, self.workspace.document.preparation.components
        most = min(len(table), len(table.having(Role.FEATURE)))
        yield None, tr("None")
        for value in sorted({*_SHARES, *(count for count in _COUNTS if count < most), present or _SHARES[0]}):
            yield value, f"{100 * value:g}%" if value < 1 else str(value)

    def _ask_how_many(self) -> None:
        def keep(count: int) -> None:
            self.workspace.edit_table(
                lambda document: keep_most_variable(document.table, document.preparation, count)
            )

        dialog, amounts = QInputDialog(self), self._count_amounts()
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(tr("Keep the most variable"))
        dialog.setLabelText(tr("How many of the {count} features of numbers?", count=amounts))
        dialog.setIntRange(1, amounts)
        dialog.setIntValue(max(_MANY_FEATURES, amounts // 10))
        dialog.intValueSelected.connect(keep)
        dialog.open()
