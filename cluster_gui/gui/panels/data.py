"""The table in short: the columns in use, and their scaling."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt

from cluster_gui.core.parameters import Choice
from cluster_gui.core.table import Column, ReadOptions, Role
from cluster_gui.core.text import Text, tr
from cluster_gui.data.settings import MISSING, SCALE
from cluster_gui.files.reading import encoding_name
from cluster_gui.files.reading.workbooks import OTHER_SHEETS
from cluster_gui.gui.actions import Actions
from cluster_gui.gui.bridge import follow
from cluster_gui.gui.columns.view import ColumnList
from cluster_gui.gui.panels.layout_choices import LayoutChoices
from cluster_gui.gui.theme import icon, theme
from cluster_gui.gui.widgets.column_model import Aspect
from cluster_gui.gui.widgets.controls import (
    ElidedLabel,
    Picker,
    describe,
    label,
    plain_tip,
    set_kind,
    show_text,
    text_button,
)
from cluster_gui.gui.widgets.grid import LINE_HEIGHT
from cluster_gui.gui.widgets.layouts import STRETCH, column, form, row
from cluster_gui.gui.widgets.lazy import LazyWidget
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_SHOWN_COLUMNS = 6


class DataPanel(LazyWidget):
    follows = Topic.DOCUMENT | Topic.RESULT

    def __init__(self, workspace: Workspace, actions: Actions, open_sheet: Callable[[str], None]) -> None:
        super().__init__(workspace)
        self._open_sheet = open_sheet
        self._lineage: object = None
        self.title = ElidedLabel("strong")
        self.size_label = label(kind="muted")
        self.columns = ColumnList(workspace, (Aspect.NAME, Aspect.REMARK), LINE_HEIGHT)
        self.columns.horizontalHeader().hide()
        self.columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.all_columns, self.to_check = text_button("link"), text_button("alert")
        self.to_check.setIcon(icon("alert-circle-outline", theme().warning))
        follow(self, workspace, Topic.ADVICE, self._count_checks)
        self.notes = label(kind="warning", wrap=True, selectable=True)
        self.scale, self.missing = self._picker("scale", SCALE), self._picker("missing", MISSING)
        self.sheet = Picker(
            tr("Sheet"), self._pick_sheet, tr("The file has other sheets. Choose one to open it.")
        )
        self._form = form(self.sheet, self.scale, self.missing, gaps=(8, 5))
        self.import_link = text_button("link", tr("Import options…"), tr("Import options…"))
        heading = row(label(tr("Data"), "heading"), STRETCH, self.to_check, self.import_link)
        title = row(self.title, self.size_label, STRETCH)
        self.layout_choices = LayoutChoices(workspace, actions)
        self.setLayout(
            column(
                heading,
                title,
                self.columns,
                row(self.all_columns, STRETCH),
                self.notes,
                self.layout_choices,
                self._form,
                spacing=5,
            )
        )

    def _pick_sheet(self, sheet: str) -> None:
        self._open_sheet(sheet)
        self.refresh()  # It names the sheet on show, in case the other cannot be read.

    def _picker(self, name: str, choice: Choice) -> Picker:
        def pick(value: str) -> None:
            self.workspace.set_preparation(**{name: value})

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
        self._form.setRowVisible(self.missing, not (is_matrix or table.picture))
        self._form.setRowVisible(self.scale, not table.layout.has_own_units)
        self.size_label.setText(size if table.columns else "")
        self._list_columns(() if is_matrix else table.columns)
        self._count_checks()
        self._show_notes()

    def _list_columns(self, columns: Sequence[Column]) -> None:
        self.columns.show_columns(columns)
        lines = max(2, min(len(columns), _SHOWN_COLUMNS))
        self.columns.setFixedHeight(lines * LINE_HEIGHT + 2 * self.columns.frameWidth())
        if self._lineage is not self.workspace.document.lineage:
            self._lineage = self.workspace.document.lineage
            first = next((place for place, each in enumerate(columns) if each.role is Role.FEATURE), 0)
            top = self.columns.listed.index(first if first >= lines else 0, 0)
            self.columns.scrollTo(top, self.columns.ScrollHint.PositionAtTop)
        used = len(self.workspace.table.having(Role.FEATURE))
        self.all_columns.setText(tr("All {count} columns, {used} in use…", count=len(columns), used=used))
        self.all_columns.setAccessibleName(self.all_columns.text())
        self.all_columns.setVisible(len(columns) > _SHOWN_COLUMNS and not self.workspace.table.picture)
        self.size_label.setVisible(self.all_columns.isHidden())

    def _count_checks(self) -> None:
        checks = self.workspace.adviser.checks
        self.to_check.setText(tr("{count} to check", count=len(checks)))
        describe(self.to_check, self.to_check.text(), "\n".join(str(check.sentence) for check in checks))
        self.to_check.setVisible(bool(checks))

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
        """During a run the last result's stay, so that the form below holds still."""
        document, latest = self.workspace.document, self.workspace.latest
        table = document.table
        is_rerun = self.workspace.runner.busy and latest and latest.document.lineage is document.lineage
        clustering = latest if is_rerun else self.workspace.clustering
        changes = list(clustering.result.data.notes) if clustering else list(filter(None, [table.edit_note]))
        if document.preparation.row_order:
            changes.insert(0, Text("The rows are read in shuffled order."))
        set_kind(self.notes, "warning" if table.source or changes else "muted")  # An example's is a credit.
        # The Sheet list says as much, and each line here pushes the algorithm's settings down.
        notes = [note for note in table.notes if note.template != OTHER_SHEETS.template]
        show_text(self.notes, "\n".join(map(str, [*changes, *notes])))
