"""The Rows tab: every row with its cluster, to read or to edit, and a tree's agglomeration schedule."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox

from cluster_gui.analysis.remoteness import remoteness
from cluster_gui.analysis.schedule import Schedule, schedule
from cluster_gui.analysis.scores import every_silhouette, silhouettes_of
from cluster_gui.core.arrays import Flags
from cluster_gui.core.errors import UserError
from cluster_gui.core.sheet import Field, Sheet
from cluster_gui.core.table import Table
from cluster_gui.core.text import Text, show, tr
from cluster_gui.gui.bridge import follow
from cluster_gui.gui.dialogs.messages import report_error
from cluster_gui.gui.pages.page import AnalysisPage
from cluster_gui.gui.widgets.controls import describe, hint_label, label, link, search_box
from cluster_gui.gui.widgets.grid import SheetGrid
from cluster_gui.gui.widgets.held_keys import HeldKeys
from cluster_gui.gui.widgets.layouts import STRETCH, column, row
from cluster_gui.summary.sheets import row_sheet, schedule_sheet, table_sheet
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.edits import add_blank_row, set_cell, without_blank_last_row
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_TYPING_MS = 150


class RowsPage(AnalysisPage):
    title = Text("Rows")
    manual = "analysis.md#the-table"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid = SheetGrid(tr("Rows"))
        self.grid.picked.connect(workspace.select)
        self.grid.arranged.connect(self._show_state)
        self.grid.allow_typing(self._type_over)
        self.grid.setEditTriggers(self.grid.editTriggers() | self.grid.EditTrigger.AnyKeyPressed)
        self._table = workspace.table  # The one on show, which may be an edit behind.
        self._added: int | None = None  # A new row, to type in once it is on show.
        self._typed_ahead = HeldKeys(self.grid)
        self.add = link(tr("+ Row"), self.add_row)
        self.grid.typed_past_end.connect(self._go_on_typing)
        self.grid.gave_up_typing.connect(self._drop_blank_row)
        self.add.setShortcut("Ctrl+Return")
        describe(self.add, tr("Add a row"), tr("Add a row (Ctrl+Enter). Double-click a cell to change it."))
        tip = tr("Find a name, a cluster or a number.")
        self.search = search_box(tr("Search"), workspace.choices.get("search", ""), tip)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._narrow)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self._narrow)
        self.selected_only = QCheckBox(tr("Selected only"))
        self.selected_only.setChecked(workspace.choices.get("selected only", False))
        self.selected_only.toggled.connect(self._narrow)
        self.state, self._remark = label(kind="muted"), ""
        self.lay_out(
            column(row(self.search, 4, self.selected_only, STRETCH, self.state, self.add), self.grid)
        )
        follow(self, workspace, Topic.SELECTION, self._follow_selection)
        self._narrow()

    def refresh(self) -> None:
        """The rows are there before the clusters are, and the clusters before the silhouettes."""
        clustering, table = self.workspace.clustering, self.workspace.table
        self._remark = ""
        self.add.setVisible(not (table.layout.is_matrix or table.picture))
        if self.selected_only.isChecked():  # An edit may have renumbered the rows.
            self._narrow()
        if clustering is None:
            self.compute(lambda: table_sheet(table, []), partial(self._show, table))
            return

        def finish() -> tuple[Sheet, bool]:
            found = silhouettes_of(clustering.result)
            sheet = row_sheet(clustering, every_silhouette(clustering.result), remoteness(clustering.result))
            return sheet, bool(found and found.sampled_rows)

        def begin(sheet: Sheet) -> None:
            self._show(table, sheet)
            self.worker.start(finish, lambda found: self._show(table, *found))

        self.compute(lambda: row_sheet(clustering, None, None), begin)

    def show_waiting(self) -> None:
        is_typing = self._added is not None or self.grid.state() is self.grid.State.EditingState
        if not is_typing:  # Hiding the grid would cut the typing short.
            super().show_waiting()

    def stopped(self) -> None:
        if not self.content.isVisible():  # Otherwise only the silhouettes are missing, and the rows can stay.
            super().stopped()

    def add_row(self) -> None:
        self.grid.take_typed()
        self.search.clear()
        self.selected_only.setChecked(False)
        self._narrow()
        self._typed_ahead.hold()
        self._added = len(self.workspace.table)
        self.workspace.edit_table(lambda document: add_blank_row(document.table))

    def _go_on_typing(self) -> None:
        """Points that are typed in need no click between them. A file gains a row only when asked."""
        if self.workspace.table.source is None and self.add.isVisible():
            self.add_row()

    def _drop_blank_row(self) -> None:
        """The Tab after a drawing's last point adds a row that nobody wants."""
        if self.workspace.table.source is None:
            self.workspace.edit_table(lambda document: without_blank_last_row(document.table))

    def _type_over(self, field: Field, row: int, typed: str) -> None:
        ids = self._table.ids_of(np.array([row]))

        def edit(document: Document) -> Table:
            table = document.table
            for present in table.rows_of(ids).tolist():
                table = set_cell(table, present, table.find(str(field.title)), typed)
            return table

        try:
            self.workspace.edit_table(edit)
        except UserError as error:
            report_error(self, error)

    def _show(self, table: Table, sheet: Sheet, estimated: bool = False) -> None:
        self._table = table
        self._remark = tr("silhouettes are estimated from a sample") if estimated else ""
        self.grid.show_sheet(sheet)

    def _narrow(self) -> None:
        self._typing.stop()
        query = self.search.text().strip()
        selection = self.workspace.selection if self.selected_only.isChecked() else None

        self.workspace.choices.update({"search": query, "selected only": selection is not None})

        def keep(sheet: Sheet) -> Flags:
            kept = sheet.search(query) if query else np.ones(sheet.count, np.bool_)
            return kept if selection is None else kept & np.isin(np.arange(sheet.count), selection)

        self.grid.narrow(keep if query or selection is not None else None)

    def _follow_selection(self) -> None:
        # A click must not hide the other lines.
        if self.selected_only.isChecked() and not self.grid.hasFocus():
            self._narrow()
        self.grid.mark(self.workspace.selection, reveal=True)

    def _show_state(self) -> None:
        shown, count = len(self.grid.lines), self.grid.sheet.count
        narrowed = tr("{count} of {rows} rows", count=shown, rows=count) if shown < count else ""
        self.state.setText(" · ".join(filter(None, [narrowed, self._remark])))
        self.grid.mark(self.workspace.selection)
        if self._added is not None and self._added < count:
            added, self._added = self._added, None
            self._typed_ahead.hand_over(partial(self.grid.type_in, added))


class SchedulePage(AnalysisPage):
    title = Text("Agglomeration schedule")
    manual = "analysis.md#the-agglomeration-schedule"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid, self.hint = SheetGrid(tr("Agglomeration schedule")), hint_label()
        self.grid.picked.connect(self.grid.mark)
        self.lay_out(column(self.hint, self.grid))

    def applies(self) -> bool:
        return bool(self.workspace.latest and self.workspace.latest.result.tree is not None)

    def analyze(self, clustering: Clustering) -> None:
        if clustering.result.tree is not None:
            self.compute(lambda: schedule(clustering.result), self._show)

    def _show(self, found: Schedule) -> None:
        naming, advice = tr("A cluster is named after its first row."), tr("A jump suggests where to cut.")
        self.hint.setText(show((naming, found.meaning, advice)))
        self.grid.show_sheet(schedule_sheet(found))
