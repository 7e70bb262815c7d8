"""The list of clusters, what sets the selected one apart, and the result's notes."""

import numpy as np

from cluster_gui.analysis.profiles import center_columns, profile
from cluster_gui.core.coordinates import format_place
from cluster_gui.core.sheet import Field, Sheet
from cluster_gui.core.table import Role
from cluster_gui.core.text import format_point, show, tr
from cluster_gui.gui.widgets.cluster_grid import ClusterList
from cluster_gui.gui.widgets.controls import ElidedLabel, label, link, plain_tip, show_text
from cluster_gui.gui.widgets.layouts import STRETCH, card, column, row
from cluster_gui.gui.widgets.lazy import PatientWidget
from cluster_gui.methods.result import Result
from cluster_gui.summary.portraits import traits_in_words, typical_names
from cluster_gui.summary.sheets import size_sheet
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.workspace import Workspace

_MOST_COORDINATES = 4
_MOST_MEMBERS, _NAMED_ROWS = 12, 20_000
_LONGEST_NAME = 30
_LONGEST_CENTER = 42  # In characters. Coordinates that fill more than a line say less than the traits do.


class ClusterPanel(PatientWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.list = ClusterList(workspace)
        self.list.allow_typing(self._rename)
        self.list.setToolTip(plain_tip(tr("Click a cluster to highlight it; double-click to rename it.")))
        self.name, self.sentence = label(kind="strong", wrap=True), label(wrap=True, selectable=True)
        self.center = label(kind="muted", wrap=True, selectable=True)
        self.members = label(kind="muted", wrap=True, selectable=True)
        self._described = 0
        self.only_these = link(tr("Cluster only these"), lambda: workspace.cluster_only(self._described))
        lines = self.name, self.sentence, self.center, self.members, row(self.only_these, STRETCH)
        self._card = card(*lines, spacing=1)
        self.back = link(tr("Back up"), workspace.go_up)
        self.notes = label(kind="warning", wrap=True)
        self._heading = ElidedLabel("heading")
        self.setLayout(
            column(row(self._heading, STRETCH, self.back), self.list, self._card, self.notes, spacing=5)
        )
        self.list.marks_changed.connect(self._describe)

    def refresh(self) -> None:
        clustering, subsets = self.workspace.clustering, self.workspace.document.preparation.subsets
        self._heading.setText(
            tr("Clusters in “{name}”", name=subsets[-1].name) if subsets else tr("Clusters")
        )
        self.back.setVisible(bool(subsets))
        show_text(self.notes, "\n".join(_run_notes(clustering.result)) if clustering else "")
        if clustering is None:
            self.worker.cancel()
            self.list.show_sheet(Sheet(0, self.list.sheet.fields))
            self._card.hide()
            return
        self.list.show_sheet(size_sheet(clustering))
        self._describe()

    def show_waiting(self) -> None:
        self.name.setText("…")
        self.sentence.setText("…")
        self.center.hide()
        self.members.hide()

    def _describe(self) -> None:
        """The first selected cluster, or else the first of all."""
        clustering = self.workspace.clustering
        self._card.setVisible(bool(clustering and clustering.result.cluster_count))
        if clustering and clustering.result.cluster_count:
            count = clustering.result.cluster_count
            cluster = int(next((each for each in self.list.selected_clusters[:2] if 0 <= each < count), 0))
            self._described = cluster
            self.only_these.setVisible(
                clustering.result.cluster_count > 1 and not self.workspace.table.picture
            )
            self.wait_for(self.behind_the_plot(lambda: _card_texts(clustering, cluster)), self._show)

    def _show(self, texts: list[str]) -> None:
        for line, text in zip((self.name, self.sentence, self.center, self.members), texts, strict=True):
            show_text(line, text)

    def _rename(self, _: Field, cluster: int, name: str) -> None:
        clustering = self.workspace.clustering
        if clustering and cluster < clustering.result.cluster_count:
            self.workspace.change(clustering.naming({cluster: " ".join(name.split())}))


def _run_notes(result: Result) -> list[str]:
    """The result's notes, apart from those on its data, which stand beside the columns."""
    on_data = set(map(str, (*result.data.table.notes, *result.data.notes)))
    return [note for note in result.notes if note not in on_data]


def _card_texts(clustering: Clustering, cluster: int) -> list[str]:
    """The name, traits, center and members. For workers."""
    result, profiles = clustering.result, profile(clustering.result)
    center = ""
    if 0 < len(profiles.features) <= _MOST_COORDINATES:
        values = [each.values[cluster] for each in center_columns(result)]
        center = tr(
            "Center {point}", point=format_place(values) if result.data.sphere else format_point(values)
        )
    traits = "\n".join(map(str, traits_in_words(profiles, cluster)))
    return [
        clustering.name(cluster),
        traits,
        center if len(center) <= _LONGEST_CENTER else "",
        _members(clustering, cluster),
    ]


def _members(clustering: Clustering, cluster: int) -> str:
    """Where rows have names, those say most about a cluster: all of a few, or else the most typical."""
    table = clustering.document.table
    has_names = any(column.numbers is None for column in table.having(Role.NAME)[:1])
    if len(table) > _NAMED_ROWS or not (has_names or table.layout.is_matrix):
        return ""
    rows = np.flatnonzero(clustering.row_labels == cluster).tolist()
    if len(rows) <= _MOST_MEMBERS:
        return show([table.row_name(row)[:_LONGEST_NAME] for row in rows])
    names = [name[:_LONGEST_NAME] for name in typical_names(clustering.result, cluster)]
    return tr("Most typical: {names}", names=names)
