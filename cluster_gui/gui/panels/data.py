"""The table's columns and roles, and how it is prepared."""

from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QFormLayout,
    QHeaderView,
    QMenu,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from cluster_gui.core.parameters import Choice
from cluster_gui.core.table import Column, ReadOptions, Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.data.settings import MISSING, SCALE
from cluster_gui.files.reading import encoding_name
from cluster_gui.gui.actions import literal
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.widgets.controls import (
    ElidedLabel,
    Picker,
    column,
    describe,
    label,
    plain_tip,
    row,
    set_kind,
    show_text,
)
from cluster_gui.gui.widgets.grid import LINE_HEIGHT

ROLE_NAMES = {
    Role.FEATURE: Text("feature"),
    Role.NAME: Text("name"),
    Role.CLASS: Text("class"),
    Role.IGNORED: Text("ignored"),
}
_SHOWN_COLUMNS = 6
_SHOWN_NOTES = 2
_HEADER_HEIGHT = LINE_HEIGHT + 2


class DataPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._table: Table | None = None
        self.title = ElidedLabel("strong")
        self.size_label = label(kind="muted")
        self.columns = _column_list()
        self.columns.itemChanged.connect(self._toggle)
        self.columns.itemClicked.connect(self._click)
        self.columns.customContextMenuRequested.connect(self._offer_roles)
        self.notes = label(kind="warning", wrap=True, selectable=True)
        self.scale, self.missing = self._picker("scale", SCALE), self._picker("missing", MISSING)
        self._form = QFormLayout(horizontalSpacing=8, verticalSpacing=5)
        self._form.addRow(str(SCALE.label), self.scale)
        self._form.addRow(str(MISSING.label), self.missing)
        self.import_link = QToolButton()
        self.import_link.setProperty("kind", "link")
        describe(self.import_link, tr("Import options…"))
        self.heading = row(label(tr("Data"), "heading"), None, self.import_link)
        self.setLayout(
            column(
                self.heading,
                row(self.title, self.size_label, None),
                self.columns,
                self.notes,
                self._form,
                spacing=5,
            )
        )
        controller.document_changed.connect(self._refresh)
        controller.result_changed.connect(self._show_notes)
        self._refresh()

    def _picker(self, name: str, choice: Choice) -> Picker:
        def pick(value: str) -> None:
            self._controller.change(self._controller.document.with_preparation(**{name: value}))

        return Picker(choice.label, pick, choice.help)

    def _refresh(self) -> None:
        document = self._controller.document
        table = document.table
        self.setEnabled(bool(table.columns))
        self.scale.offer(SCALE.options.items(), document.preparation.scale)
        self.missing.offer(MISSING.options.items(), document.preparation.missing)
        self.title.setText(table.title or tr("No data yet"))
        self.title.setToolTip(plain_tip(table.title))
        self.import_link.setVisible(table.unedited_source is not None)
        self.import_link.setText(literal(_how_read(table.source.used)) if table.source else "")
        features = len(table.having(Role.FEATURE))
        size = tr(
            "{rows} {rows:row|rows} · {features} {features:feature|features}",
            rows=len(table),
            features=features,
        )
        self.size_label.setText(size if table.columns else "")
        if table is not self._table:
            self._table = table
            self._list_columns(table)
        self._show_notes()

    def _show_notes(self) -> None:
        document, clustering = self._controller.document, self._controller.clustering
        notes = list(document.table.notes)
        if clustering:
            notes[:0] = clustering.result.data.notes
        if document.preparation.row_order:
            notes.insert(0, Text("The rows are read in shuffled order."))
        is_credit = document.table.source is None and notes == list(document.table.notes)
        set_kind(self.notes, "muted" if is_credit else "warning")
        more = [tr("{count} more", count=len(notes) - _SHOWN_NOTES)] * (len(notes) > _SHOWN_NOTES)
        show_text(self.notes, "\n".join([*map(str, notes[:_SHOWN_NOTES]), *more]))
        self.notes.setToolTip(plain_tip("\n".join(map(str, notes[:30]))) if more else "")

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
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                item.setCheckState(
                    0, Qt.CheckState.Checked if each.role is Role.FEATURE else Qt.CheckState.Unchecked
                )
                usable = (
                    Qt.ItemFlag.ItemIsUserCheckable if each.numbers is not None else Qt.ItemFlag.NoItemFlags
                )
                item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | usable)
        tree.setFixedHeight(
            max(2, min(len(table.columns), _SHOWN_COLUMNS)) * LINE_HEIGHT + _HEADER_HEIGHT + 3
        )

    def _column(self, item: QTreeWidgetItem) -> Column:
        return self._controller.document.table.columns[self.columns.indexOfTopLevelItem(item)]

    def _toggle(self, item: QTreeWidgetItem) -> None:
        self._set_role(
            [self._column(item)],
            Role.FEATURE if item.checkState(0) == Qt.CheckState.Checked else Role.IGNORED,
        )

    def _click(self, item: QTreeWidgetItem, section: int) -> None:
        if section == 1:
            self._offer_roles(self.columns.visualItemRect(item).bottomRight() - QPoint(70, 0))

    def _offer_roles(self, position: QPoint) -> None:
        chosen = [self._column(item) for item in self.columns.selectedItems()]
        if not chosen:
            return
        numeric = all(each.numbers is not None for each in chosen)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for role, name in ROLE_NAMES.items():
            action = menu.addAction(str(name), partial(self._set_role, chosen, role))
            action.setEnabled(
                (numeric or role is not Role.FEATURE) and (len(chosen) == 1 or role is not Role.CLASS)
            )
        menu.addSeparator()
        only = menu.addAction(
            tr("Cluster on the selected columns only"),
            partial(self._set_role, chosen, Role.FEATURE, only=True),
        )
        only.setEnabled(numeric)
        menu.popup(self.columns.viewport().mapToGlobal(position))

    def _set_role(self, chosen: list[Column], role: Role, *, only: bool = False) -> None:
        document = self._controller.document
        self._controller.change(
            document.with_table(document.table.with_role(chosen, role, only=only or role is Role.NAME))
        )


def _how_read(used: ReadOptions) -> str:
    if used.sheet:
        return used.sheet if len(used.sheet) <= 12 else used.sheet[:11] + "…"
    return encoding_name(used.encoding) if used.encoding else tr("Options")


def _column_list() -> QTreeWidget:
    tree = QTreeWidget()
    tree.setRootIsDecorated(False)
    tree.setUniformRowHeights(True)
    tree.setHeaderLabels([tr("Column"), tr("Role")])
    tree.headerItem().setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
    tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    tree.header().setFixedHeight(_HEADER_HEIGHT)
    tree.header().setStretchLastSection(False)
    tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    tree.setColumnWidth(1, 76)
    describe(tree, tr("Columns"), tr("Tick the columns to cluster on. Click a role to change it."))
    return tree
