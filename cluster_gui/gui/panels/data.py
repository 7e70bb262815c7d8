"""The table's columns and roles, and how it is prepared."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QTreeWidget, QTreeWidgetItem

from cluster_gui.core.parameters import Choice
from cluster_gui.core.table import Column, ReadOptions, Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.data.settings import MISSING, SCALE
from cluster_gui.files.reading import encoding_name
from cluster_gui.gui.actions import Actions
from cluster_gui.gui.panels.layout_choices import LayoutChoices
from cluster_gui.gui.widgets.controls import (
    ALIGN_RIGHT,
    ElidedLabel,
    Picker,
    describe,
    label,
    plain_tip,
    set_kind,
    show_text,
    text_button,
)
from cluster_gui.gui.widgets.grid import PairList, height_of
from cluster_gui.gui.widgets.layouts import STRETCH, column, form, row
from cluster_gui.gui.widgets.lazy import LazyWidget
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

ROLE_NAMES = {
    Role.FEATURE: Text("feature"),
    Role.NAME: Text("name"),
    Role.CLASS: Text("class"),
    Role.IGNORED: Text("ignored"),
}
_SHOWN_COLUMNS = 6


class DataPanel(LazyWidget):
    follows = Topic.DOCUMENT | Topic.RESULT

    def __init__(self, workspace: Workspace, actions: Actions, open_sheet: Callable[[str], None]) -> None:
        super().__init__(workspace)
        self._open_sheet = open_sheet
        self._table: Table | None = None
        self.title = ElidedLabel("strong")
        self.size_label = label(kind="muted")
        self.columns = _column_list()
        self.columns.itemChanged.connect(self._toggle)
        self.columns.itemClicked.connect(self._click)
        self.columns.customContextMenuRequested.connect(self._offer_roles)
        self.notes = label(kind="warning", wrap=True, selectable=True)
        self.scale, self.missing = self._picker("scale", SCALE), self._picker("missing", MISSING)
        self.sheet = Picker(
            tr("Sheet"), self._pick_sheet, tr("The file has other sheets. Choose one to open it.")
        )
        self._form = form(self.sheet, self.scale, self.missing, gaps=(8, 5))
        self.import_link = text_button("link", tr("Import options…"), tr("Import options…"))
        heading = row(label(tr("Data"), "heading"), STRETCH, self.import_link)
        title = row(self.title, self.size_label, STRETCH)
        self.layout_choices = LayoutChoices(workspace, actions)
        self.setLayout(
            column(heading, title, self.columns, self.notes, self.layout_choices, self._form, spacing=5)
        )

    def _pick_sheet(self, sheet: str) -> None:
        self._open_sheet(sheet)
        self.refresh()  # It names the sheet on show, in case the other cannot be read.

    def _picker(self, name: str, choice: Choice) -> Picker:
        def pick(value: str) -> None:
            self.workspace.change(self.workspace.document.with_preparation(**{name: value}))

        return Picker(choice.label, pick, choice.help)

    def refresh(self) -> None:
        document = self.workspace.document
        table = document.table
        self.setEnabled(bool(table.columns))
        self._offer_preparation()
        self.title.setText(table.title or tr("No data yet"))
        self.title.setToolTip(plain_tip(table.title))
        self.import_link.setVisible(table.unedited_source is not None)
        used, sheets = (table.source.used, table.source.sheets) if table.source else (ReadOptions(), ())
        self.import_link.setText(encoding_name(used.encoding) if used.encoding else tr("Options"))
        self.sheet.offer(zip(sheets, sheets, strict=True), used.sheet)
        self._form.setRowVisible(self.sheet, len(sheets) > 1)
        features = len(table.having(Role.FEATURE))
        size = tr(
            "{rows} {rows:row|rows} · {features} {features:feature|features}",
            rows=len(table),
            features=features,
        )
        is_matrix = table.layout.is_matrix
        if is_matrix:
            size = f"{len(table)} × {len(table)}"
        self.columns.setVisible(not is_matrix)
        self._form.setRowVisible(self.missing, not is_matrix)
        self._form.setRowVisible(self.scale, not table.layout.has_own_units)
        self.size_label.setText(size if table.columns else "")
        if table is not self._table and not is_matrix:
            self._table = table
            self._list_columns(table)
        self._show_notes()

    def _offer_preparation(self) -> None:
        """Auto says what it came to, and gaps can be skipped only where Gower's distance is in use."""
        preparation, clustering = self.workspace.document.preparation, self.workspace.clustering
        scales, ways = dict(SCALE.options), dict(MISSING.options)
        data = clustering.result.data if clustering else None
        if data and data.preparation.scale == preparation.scale == "auto":
            scales["auto"] = Text("Auto ({value})", value=scales[data.applied_scale])
        if preparation.missing != "keep" and not (data and data.distance and data.distance.skips_gaps):
            del ways["keep"]
        self.scale.offer(scales.items(), preparation.scale)
        self.missing.offer(ways.items(), preparation.missing)

    def _show_notes(self) -> None:
        document, clustering = self.workspace.document, self.workspace.clustering
        table = document.table
        changes = list(clustering.result.data.notes) if clustering else list(filter(None, [table.edit_note]))
        if document.preparation.row_order:
            changes.insert(0, Text("The rows are read in shuffled order."))
        set_kind(self.notes, "warning" if table.source or changes else "muted")  # An example's is a credit.
        show_text(self.notes, "\n".join(map(str, [*changes, *table.notes])))

    def _list_columns(self, table: Table) -> None:
        """Items are reused, so that the scroll position and the focus stay where they are."""
        tree = self.columns
        with QSignalBlocker(tree):
            if tree.topLevelItemCount() != len(table.columns):
                tree.clear()
                tree.addTopLevelItems([QTreeWidgetItem() for _ in table.columns])
            for index, each in enumerate(table.columns):
                item = tree.topLevelItem(index)
                assert item is not None
                item.setText(0, each.name)
                item.setToolTip(0, plain_tip(each.name))
                item.setText(1, f"{ROLE_NAMES[each.role]} ▾")
                item.setTextAlignment(1, ALIGN_RIGHT)
                ticked = each.role is Role.FEATURE
                item.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
                flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
                item.setFlags(flags | Qt.ItemFlag.ItemIsUserCheckable)
        tree.setFixedHeight(height_of(max(2, min(len(table.columns), _SHOWN_COLUMNS))))

    def _column(self, item: QTreeWidgetItem) -> Column:
        return self.workspace.table.columns[self.columns.indexOfTopLevelItem(item)]

    def _toggle(self, item: QTreeWidgetItem) -> None:
        ticked = item.checkState(0) == Qt.CheckState.Checked
        self._set_role([self._column(item)], Role.FEATURE if ticked else Role.IGNORED)

    def _click(self, item: QTreeWidgetItem, section: int) -> None:
        if section == 1:
            self._offer_roles(self.columns.visualItemRect(item).bottomRight() - QPoint(70, 0))

    def _offer_roles(self, position: QPoint) -> None:
        chosen = [self._column(item) for item in self.columns.selectedItems()]
        if not chosen:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for role, name in ROLE_NAMES.items():
            action = menu.addAction(str(name), partial(self._set_role, chosen, role))
            action.setEnabled(len(chosen) == 1 or role is not Role.CLASS)
        menu.addSeparator()
        keep_only = partial(self._set_role, chosen, Role.FEATURE, only=True)
        menu.addAction(tr("Cluster on the selected columns only"), keep_only)
        menu.popup(self.columns.viewport().mapToGlobal(position))

    def _set_role(self, chosen: list[Column], role: Role, *, only: bool = False) -> None:
        document = self.workspace.document
        self.workspace.change(
            document.with_table(document.table.with_role(chosen, role, only=only or role is Role.NAME))
        )


def _column_list() -> QTreeWidget:
    tree = PairList(tr("Column"), tr("Role"))
    tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
    tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    tree.setColumnWidth(1, 76)
    describe(tree, tr("Columns"), tr("Tick the columns to cluster on. Click a role to change it."))
    return tree
