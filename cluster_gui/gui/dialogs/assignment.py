"""Assigning the rows of another file to the present clusters."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton

from cluster_gui.analysis.assignment import Assignment, assign_table
from cluster_gui.core.arrays import UNREAD
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import show, tr
from cluster_gui.files.reading import read_table
from cluster_gui.files.saving import same_file
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.opening import ask_table_path
from cluster_gui.gui.widgets.controls import STRETCH, column, label, row
from cluster_gui.gui.widgets.grid import SheetGrid
from cluster_gui.methods.captions import listing
from cluster_gui.summary.sheets import cluster_field, table_sheet
from cluster_gui.summary.tables import assigned_table, save_table
from cluster_gui.workspace.clustering import Clustering


def assign_file(exporter: Exporter) -> None:
    if not (clustering := exporter.controller.clustering):
        return
    if path := ask_table_path(exporter.window, tr("Assign another file")):
        exporter.controller.loader.start(
            lambda: assign_table(clustering.result, read_table(path)),
            lambda found: AssignmentDialog(exporter, clustering, found, path).open(),
        )


class AssignmentDialog(QDialog):
    def __init__(self, exporter: Exporter, clustering: Clustering, found: Assignment, source: Path) -> None:
        super().__init__(exporter.window)
        self._exporter, self._clustering, self._found, self._source = exporter, clustering, found, source
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Clusters of “{name}”", name=source.name))
        self.grid = SheetGrid(tr("Rows"))
        self.grid.picked.connect(self.grid.mark)
        self.grid.show_sheet(table_sheet(found.table, [cluster_field(clustering, found.row_labels)]))
        counts = np.bincount(found.row_labels - UNREAD)
        met = np.roll(np.arange(len(counts)), UNREAD)  # Noise and rows left out come last.
        shares = listing(
            met[counts[met] > 0], lambda code: f"{clustering.name(int(code) + UNREAD)}: {show(counts[code])}"
        )
        self.summary = label(" · ".join(map(str, shares)), "strong", wrap=True)
        hint = label(
            tr("The rows were prepared like the clustered ones. The clusters themselves are unchanged."),
            "muted",
            wrap=True,
        )
        self.save, close = QPushButton(tr("Save…"), default=True), QPushButton(tr("Close"))
        self.save.clicked.connect(self._save)
        close.clicked.connect(self.reject)
        self.setLayout(
            column(self.summary, hint, self.grid, row(STRETCH, self.save, close), margins=(14, 12, 14, 12))
        )
        self.resize(820, 520)

    def _save(self) -> None:
        clustering, found = self._clustering, self._found
        if path := self._exporter.ask_path(tr("Save"), self._source.stem, {".csv": "CSV", ".xlsx": "Excel"}):
            if same_file(path, self._source):
                raise UserError(
                    tr("“{name}” is the file that the data came from. Choose another name.", name=path.name)
                )
            self._exporter.write(path, lambda target: save_table(assigned_table(clustering, found), target))
