"""The list of clusters, what sets the selected one apart, and the result's notes."""

import numpy as np

from cluster_gui.analysis.profiles import Profiles, profile
from cluster_gui.analysis.scores import silhouettes_of
from cluster_gui.core.sheet import Sheet
from cluster_gui.core.table import Role
from cluster_gui.core.text import format_point, show, tr
from cluster_gui.gui.widgets.cluster_grid import ClusterGrid
from cluster_gui.gui.widgets.controls import label, plain_tip, show_text
from cluster_gui.gui.widgets.layouts import card, column
from cluster_gui.gui.widgets.lazy import PatientWidget
from cluster_gui.methods.result import Result
from cluster_gui.summary.sheets import cluster_sheet
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.workspace import Workspace

_MOST_LINES = 7
_MOST_COORDINATES = 4
_MOST_MEMBERS, _NAMED_ROWS = 12, 1000


class ClusterPanel(PatientWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._profiles: Profiles | None = None
        self.list = ClusterGrid(workspace, tr("Clusters"), most_lines=_MOST_LINES, stretch=0)
        self.list.allow_renaming(self._rename)
        self.list.setToolTip(plain_tip(tr("Click a cluster to highlight it; double-click to rename it.")))
        self.name, self.sentence = label(kind="strong", wrap=True), label(wrap=True, selectable=True)
        self.center = label(kind="muted", wrap=True, selectable=True)
        self.members = label(kind="muted", wrap=True, selectable=True)
        self._card = card(self.name, self.sentence, self.center, self.members, spacing=1)
        self.notes = label(kind="warning", wrap=True)
        self.setLayout(column(label(tr("Clusters"), "heading"), self.list, self._card, self.notes, spacing=5))
        self.list.marks_changed.connect(self._describe)

    def refresh(self) -> None:
        clustering = self.workspace.clustering
        self._profiles = None
        show_text(self.notes, "\n".join(_run_notes(clustering.result)) if clustering else "")
        if clustering is None:
            self.worker.cancel()
            self.list.show_sheet(Sheet(0, self.list.sheet.fields))
            self._card.hide()
            return
        result = clustering.result
        self.wait_for(
            lambda: (cluster_sheet(clustering, silhouettes_of(result)), profile(result)),
            lambda found: self._show(*found),
        )

    def show_waiting(self) -> None:
        if clustering := self.workspace.clustering:
            self.list.show_sheet(cluster_sheet(clustering, None))
        for line in (self.name, self.sentence, self.center, self.members):
            line.setText("…")

    def _show(self, sheet: Sheet, profiles: Profiles) -> None:
        self._profiles = profiles
        self.list.show_sheet(sheet)
        self._describe()

    def _describe(self) -> None:
        """The first selected cluster, or else the first of all."""
        clustering, profiles = self.workspace.clustering, self._profiles
        if not (clustering and profiles and len(profiles.sizes) == clustering.result.cluster_count):
            return
        self._card.setVisible(bool(len(profiles.sizes)))
        if len(profiles.sizes):
            marked = (each for each in self.list.selected_clusters[:2] if 0 <= each < len(profiles.sizes))
            cluster = int(next(marked, 0))
            self.name.setText(clustering.name(cluster))
            self.sentence.setText(profiles.statement(cluster))
            center = format_point(
                [each.values[cluster] for each in profiles.centers[:_MOST_COORDINATES]], _MOST_COORDINATES
            )
            brief = len(profiles.centers) <= _MOST_COORDINATES
            show_text(self.center, tr("Center {point}", point=center) if brief else "")
            show_text(self.members, _members(clustering, cluster))

    def _rename(self, cluster: int, name: str) -> None:
        clustering = self.workspace.clustering
        if clustering and cluster < clustering.result.cluster_count:
            self.workspace.change(clustering.naming({cluster: " ".join(name.split())}))


def _run_notes(result: Result) -> list[str]:
    """The result's notes, apart from those on its data, which stand beside the columns."""
    on_data = set(map(str, (*result.data.table.notes, *result.data.notes)))
    return [note for note in result.notes if note not in on_data]


def _members(clustering: Clustering, cluster: int) -> str:
    """In a small table whose rows have names, those say most about a cluster."""
    table = clustering.document.table
    if len(table) > _NAMED_ROWS or not any(column.numbers is None for column in table.having(Role.NAME)[:1]):
        return ""
    rows = np.flatnonzero(clustering.row_labels == cluster).tolist()
    names = [table.row_name(row)[:30] for row in rows[:_MOST_MEMBERS]]
    return show([*names, "…"] if len(rows) > _MOST_MEMBERS else names)
