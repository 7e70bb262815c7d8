"""The algorithm list, and a form built from the chosen algorithm's declaration."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from cluster_gui.core.parameters import Purpose
from cluster_gui.core.text import tr
from cluster_gui.data.distances import DISTANCES, misfit
from cluster_gui.gui.bridge import follow
from cluster_gui.gui.panels.fields import AnyField, Binding, ChoiceField, PointsField, make_field
from cluster_gui.gui.theme import icon, theme
from cluster_gui.gui.widgets.algorithm_picker import AlgorithmPicker
from cluster_gui.gui.widgets.controls import hint_label, label, plain_tip, show_text, text_button
from cluster_gui.gui.widgets.layouts import STRETCH, column, form, holding, row
from cluster_gui.gui.widgets.lazy import LazyWidget
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace


class AlgorithmPanel(LazyWidget):
    follows = Topic.DOCUMENT

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.fields: dict[str, AnyField] = {}
        self._kind: type[Algorithm] | None = None
        self.picker = AlgorithmPicker(workspace.choose_algorithm)
        self.summary = hint_label()
        self._form = form(gaps=(8, 5))
        self.more = text_button("fold", tr("More settings"))
        self.keep("more settings", self.more)
        self.refusal = label(kind="warning", wrap=True)
        self.automatic = QCheckBox(tr("Run on change"))
        self.automatic.setChecked(workspace.runs_on_change)
        self.automatic.toggled.connect(workspace.set_runs_on_change)
        self.automatic.setToolTip(plain_tip(tr("Cluster again whenever the data or a setting changes.")))
        self.run = QPushButton(tr("Run"))
        self.run.setProperty("kind", "primary")
        tip = tr("Try several methods and settings, and use the most convincing.")
        self.suggest = text_button("link", tr("Suggest"), tip)
        self.suggest.setIcon(icon("lightbulb-on-outline", theme().accent))
        self.heading = row(label(tr("Algorithm"), "heading"), STRETCH, self.suggest)
        # For the owner to place where a long form cannot push it out of sight.
        self.footer = holding(
            column(self.refusal, row(self.automatic, STRETCH, self.run), margins=(10, 6, 10, 6))
        )
        self.footer.setObjectName("footer")
        self.setLayout(column(self.heading, self.picker, self.summary, self._form, self.more, spacing=5))
        follow(self, workspace, Topic.RESULT, self._show_values)

    def refresh(self) -> None:
        algorithm = self.workspace.document.algorithm
        self.picker.show_for(self.workspace.document)
        if type(algorithm) is not self._kind:
            self._build_form(algorithm)
        self.more.setIcon(icon("chevron-down" if self.more.isChecked() else "chevron-right"))
        is_matrix = self.workspace.table.layout.is_matrix
        defaults, folded = type(algorithm)().values(), False
        suited = algorithm.suited_to(self.workspace.document.usual_distance)
        for name, parameter in algorithm.parameters().items():
            foldable = parameter.advanced and suited.applies(name)
            hidden = foldable and not self.more.isChecked() and getattr(algorithm, name) == defaults[name]
            hidden |= parameter.purpose is Purpose.DISTANCE and is_matrix and not getattr(algorithm, name)
            self._form.setRowVisible(self.fields[name], suited.applies(name) and not hidden)
            folded |= foldable
        self.more.setVisible(folded)
        show_text(self.refusal, "")
        self._show_values()

    def _show_values(self) -> None:
        if type(self.workspace.document.algorithm) is not self._kind:  # It is hidden, and behind.
            return
        clustering = self.workspace.clustering
        estimates: Mapping[str, object] = clustering.result.model.estimates if clustering else {}
        algorithm = self.workspace.document.algorithm
        reason = self.workspace.document.reason
        self.summary.setText(
            tr("Suggested: {reason}", reason=reason) if reason else str(algorithm.about.summary)
        )
        usual = self.workspace.document.usual_distance
        estimates = {**algorithm.implied(), **estimates, **algorithm.usual_choices(usual)}
        for name, value in algorithm.values().items():
            field = self.fields[name]
            if isinstance(field, ChoiceField) and name == algorithm.name_for(Purpose.DISTANCE):
                field.withheld = _unsuited_distances(usual)
            field.show_value(value, estimates.get(name))

    def _build_form(self, algorithm: Algorithm) -> None:
        self._kind = kind = type(algorithm)
        self.summary.setToolTip(plain_tip(algorithm.about.source))
        while self._form.rowCount():
            taken = self._form.takeRow(0)
            for widget in filter(None, [taken.labelItem.widget(), taken.fieldItem.widget()]):
                widget.hide()
                widget.deleteLater()  # Not now: it may be the one whose signal led here.
        self.fields = {}
        previous: QWidget = self.picker
        for name, parameter in sorted(algorithm.parameters().items(), key=lambda item: item[1].advanced):
            binding = Binding(parameter, partial(self._set, kind, name), partial(show_text, self.refusal))
            field = make_field(self.workspace, name, binding)
            self._form.addRow(str(parameter.label), field)
            self.fields[name] = field
            for stop in [field.line, field.button] if isinstance(field, PointsField) else [field]:
                QWidget.setTabOrder(previous, stop)
                previous = stop

    def _set(self, kind: type[Algorithm], name: str, value: Any) -> None:
        if type(self.workspace.document.algorithm) is kind:
            self.workspace.set_values({name: getattr(kind(), name) if value is None else value})


def _unsuited_distances(usual: str) -> set[str]:
    """A matrix is chosen as the table's layout, not here."""
    return {name for name, kind in DISTANCES.items() if kind.is_given or misfit(kind(), usual)}
