"""The Export menu's tables, trees and scripts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication

from cluster_gui.core.table import Table
from cluster_gui.core.text import tr
from cluster_gui.files.writing.newick import write_newick
from cluster_gui.gui.actions import SEPARATOR, Command, Entry
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.summary.script import (
    DataFile,
    command_line,
    find_data,
    fits_inline,
    python_script,
    write_data,
)
from cluster_gui.summary.tables import save_labels, save_table
from cluster_gui.workspace.document import Document


def table_entries(exporter: Exporter) -> list[Entry]:
    controller = exporter.controller

    def entry(
        action_id: str,
        text: str,
        act: Callable[[Exporter], None],
        icon: str,
        enabled: Callable[[], object],
        keys: str = "",
    ) -> Command:
        return Command(action_id, text, partial(act, exporter), icon=icon, enabled=enabled, keys=keys)

    def has_result() -> object:
        return controller.clustering

    def has_tree() -> object:
        return controller.clustering and controller.clustering.result.tree is not None

    return [
        entry(
            "export_labels",
            tr("Table with clusters…"),
            _labels,
            "table-arrow-right",
            has_result,
            "Ctrl+Shift+E",
        ),
        entry("export_data", tr("Data alone…"), _data, "table", lambda: len(controller.document.table)),
        entry("export_newick", tr("Tree as Newick…"), _newick, "file-tree-outline", has_tree),
        SEPARATOR,
        entry("copy_script", tr("Copy as a Python script"), _script, "language-python", has_result),
        entry("copy_command", tr("Copy as a command line"), _command, "console-line", has_result),
    ]


def _table_kinds(table: Table) -> dict[str, str]:
    """Who opened a workbook is offered one first."""
    text, workbook = {".csv": "CSV"}, {".xlsx": tr("Excel workbook")}
    return workbook | text if table.title.lower().endswith((".xlsx", ".xls", ".ods")) else text | workbook


def _labels(exporter: Exporter) -> None:
    if clustering := exporter.controller.clustering:
        exporter.save(
            tr("Export the table with its clusters"),
            tr("clusters"),
            _table_kinds(clustering.document.table),
            partial(save_labels, clustering),
        )


def _data(exporter: Exporter) -> None:
    table = exporter.controller.document.table
    exporter.save(tr("Export the data"), tr("data"), _table_kinds(table), partial(save_table, table))


def _newick(exporter: Exporter) -> None:
    if clustering := exporter.controller.clustering:
        write = partial(write_newick, clustering.result, clustering.document.table)
        exporter.save(tr("Export the tree"), tr("tree"), {".nwk": "Newick"}, write)


def _script(exporter: Exporter) -> None:
    document = exporter.controller.document
    inline = partial(python_script, document, None) if fits_inline(document.table) else None
    _copy(exporter, document, partial(python_script, document), inline)


def _command(exporter: Exporter) -> None:
    document = exporter.controller.document
    _copy(exporter, document, partial(command_line, document), None)


def _copy(
    exporter: Exporter,
    document: Document,
    from_file: Callable[[DataFile], str],
    inline: Callable[[], str] | None,
) -> None:
    """Data that no file holds, and that cannot go `inline`, is saved first."""

    def compose() -> str | None:
        data = find_data(document.table)
        return from_file(data) if data else inline() if inline else None

    def save_data() -> None:
        if path := exporter.ask_path(
            tr("To be read again, the data needs a file"), tr("data"), {".csv": "CSV"}
        ):
            exporter.run(
                tr("Saving “{name}”…", name=path.name),
                lambda: from_file(write_data(document.table, path)),
                take,
            )

    def take(text: str | None) -> None:
        if text is None:
            QTimer.singleShot(0, exporter, save_data)  # Once the progress dialog has gone.
        else:
            QGuiApplication.clipboard().setText(text)
            exporter.controller.said.emit(tr("Copied to the clipboard"))

    exporter.run(tr("Checking that the file still holds this data…"), compose, take)
