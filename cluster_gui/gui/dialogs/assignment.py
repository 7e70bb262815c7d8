"""Assigning the rows of another file to the present clusters."""

from pathlib import Path

import numpy as np

from cluster_gui.analysis.assignment import Assignment
from cluster_gui.core.arrays import UNREAD
from cluster_gui.core.text import show, tr
from cluster_gui.gui.dialogs.dialog import Dialog
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.widgets.controls import hint_label, label, push_button
from cluster_gui.gui.widgets.grid import SheetGrid
from cluster_gui.gui.widgets.layouts import STRETCH, column, row
from cluster_gui.methods.captions import listing
from cluster_gui.summary.sheets import cluster_field, table_sheet
from cluster_gui.summary.tables import assigned_table, save_table
from cluster_gui.workspace.clustering import Clustering


class AssignmentDialog(Dialog):
    def __init__(self, exporter: Exporter, clustering: Clustering, found: Assignment, source: Path) -> None:
        super().__init__(exporter.window, tr("Clusters of “{name}”", name=source.name))

        def save() -> None:
            if path := exporter.ask_path(tr("Save"), source.stem, {".csv": "CSV", ".xlsx": "Excel"}, source):
                exporter.write(path, lambda target: save_table(assigned_table(clustering, found), target))

        self.grid = SheetGrid(tr("Rows"))
        self.grid.picked.connect(self.grid.mark)
        self.grid.show_sheet(table_sheet(found.table, [cluster_field(clustering, found.row_labels)]))
        counts = np.bincount(found.row_labels - UNREAD)
        met = np.roll(np.arange(len(counts)), UNREAD)  # Noise and rows left out come last.
        shares = listing(
            met[counts[met] > 0], lambda code: f"{clustering.name(int(code) + UNREAD)}: {show(counts[code])}"
        )
        self.summary = label(" · ".join(map(str, shares)), "strong", wrap=True)
        hint = hint_label(
            tr("The rows were prepared like the clustered ones. The clusters themselves are unchanged.")
        )
        self.save = push_button(tr("Save…"), save)
        self.save.setDefault(True)
        buttons = row(STRETCH, self.save, push_button(tr("Close"), self.reject))
        self.setLayout(column(self.summary, hint, self.grid, buttons, margins=(14, 12, 14, 12)))
        self.resize(820, 520)
