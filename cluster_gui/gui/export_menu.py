"""The Export menu, as a table."""

from functools import partial
from typing import TYPE_CHECKING

from cluster_gui.charts.animation import save_animation
from cluster_gui.core.text import tr
from cluster_gui.gui.actions import SEPARATOR, Command, Entry, Menu
from cluster_gui.gui.dialogs.report import ReportDialog
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.exports import table_entries

if TYPE_CHECKING:
    from cluster_gui.gui.window import MainWindow


def export_menu(window: "MainWindow") -> Menu:
    controller = window.controller

    def has_chart() -> bool:
        return bool(len(controller.document.table)) and not controller.runner.busy

    entries: list[Entry] = [
        Command(
            "export_image",
            tr("Image…"),
            window.chart_exporter.ask,
            icon="image-outline",
            keys="Ctrl+E",
            enabled=has_chart,
        ),
        Command(
            "copy_image",
            tr("Copy image"),
            window.chart_exporter.copy,
            icon="content-copy",
            keys="Ctrl+Shift+C",
            enabled=has_chart,
        ),
        Command(
            "export_report",
            tr("Report…"),
            partial(_export_report, window.exporter),
            icon="file-document-outline",
            enabled=lambda: controller.clustering,
        ),
        Command(
            "export_animation",
            tr("Animation of the steps…"),
            partial(_export_animation, window.exporter),
            icon="movie-outline",
            enabled=lambda: controller.clustering,
        ),
        SEPARATOR,
        *table_entries(window.exporter),
    ]
    return Menu(
        "export", tr("Export"), entries, icon="tray-arrow-down", tip=tr("Save figures, tables and reports")
    )


def _export_report(exporter: Exporter) -> None:
    if clustering := exporter.controller.clustering:
        ReportDialog(exporter, clustering).open()


def _export_animation(exporter: Exporter) -> None:
    if clustering := exporter.controller.clustering:
        write = partial(save_animation, clustering=clustering, view=exporter.controller.view)
        exporter.save(tr("Export animation"), clustering.result.algorithm.about.name, {".gif": "GIF"}, write)
