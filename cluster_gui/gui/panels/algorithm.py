"""The algorithm list, and a form built from the chosen algorithm's declaration."""

from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QFormLayout, QPushButton, QToolButton, QWidget

from cluster_gui.algorithms import all_algorithms, find_algorithm
from cluster_gui.charts.looks import font
from cluster_gui.core.table import Role
from cluster_gui.core.text import tr
from cluster_gui.gui.controller import Controller
from cluster_gui.gui.panels.fields import AnyField, PointsField, make_field
from cluster_gui.gui.theme import icon, theme
from cluster_gui.gui.widgets.controls import (
    STRETCH,
    Picker,
    column,
    describe,
    label,
    plain_tip,
    row,
    show_text,
)
from cluster_gui.methods.algorithm import Algorithm


class AlgorithmPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._remembered: dict[tuple[object, str], Algorithm] = {}
        self.fields: dict[str, AnyField] = {}
        self._kind: type[Algorithm] | None = None
        self.picker = Picker(tr("Algorithm"), self._pick)
        with QSignalBlocker(self.picker):
            self.picker.setModel(_algorithms_by_family(self))
        self.summary = label(kind="muted", wrap=True)
        self._form = QFormLayout(horizontalSpacing=8, verticalSpacing=5)
        self.more = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.more.setCheckable(True)
        self.more.setProperty("kind", "fold")
        self.more.setText(tr("More settings"))
        self.more.toggled.connect(self._refresh)
        self.refusal = label(kind="warning", wrap=True)
        self.automatic = QCheckBox(tr("Run on change"))
        self.automatic.setChecked(controller.runs_on_change)
        self.automatic.toggled.connect(controller.set_runs_on_change)
        describe(
            self.automatic, tr("Run on change"), tr("Cluster again whenever the data or a setting changes.")
        )
        self.run = QPushButton(tr("Run"))
        self.run.setProperty("kind", "primary")
        self.run.clicked.connect(controller.run)
        self.suggest = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.suggest.setText(tr("Suggest"))
        self.suggest.setIcon(icon("lightbulb-on-outline", theme().accent))
        self.suggest.setProperty("kind", "link")
        describe(
            self.suggest, tr("Suggest"), tr("Try several methods and settings, and use the most convincing.")
        )
        self.heading = row(label(tr("Algorithm"), "heading"), STRETCH, self.suggest)
        self.footer = QWidget()  # For the owner to place where a long form cannot push it out of sight.
        self.footer.setObjectName("footer")
        self.footer.setLayout(
            column(self.refusal, row(self.automatic, STRETCH, self.run), margins=(10, 6, 10, 6))
        )
        self.setLayout(column(self.heading, self.picker, self.summary, self._form, self.more, spacing=5))
        controller.document_changed.connect(self._refresh)
        controller.result_changed.connect(self._show_values)
        self._refresh()

    def _pick(self, algorithm_id: str) -> None:
        """Settings come back when the user returns to an algorithm, and a chosen k carries over."""
        document = self._controller.document
        data = document.lineage, tuple(each.name for each in document.table.having(Role.FEATURE))
        self._remembered[data, document.algorithm.id()] = document.algorithm
        algorithm = self._remembered.get((data, algorithm_id)) or find_algorithm(algorithm_id)()
        changed = replace(document, algorithm=algorithm)
        if (k := document.algorithm.values().get("k")) and "k" in algorithm.parameters():
            changed = changed.with_values(k=k)
        self._controller.change(changed)

    def _refresh(self) -> None:
        algorithm = self._controller.document.algorithm
        if type(algorithm) is not self._kind:
            self._build_form(algorithm)
        self.run.setEnabled(bool(len(self._controller.document.table)))
        self.suggest.setEnabled(self.run.isEnabled())
        self.more.setIcon(icon("chevron-down" if self.more.isChecked() else "chevron-right"))
        defaults, folded = type(algorithm)().values(), False
        for name, parameter in algorithm.parameters().items():
            foldable = parameter.advanced and algorithm.applies(name)
            hidden = foldable and not self.more.isChecked() and getattr(algorithm, name) == defaults[name]
            self._form.setRowVisible(self.fields[name], algorithm.applies(name) and not hidden)
            folded |= foldable
        self.more.setVisible(folded)
        self._refuse("")
        self._show_values()

    def _show_values(self) -> None:
        clustering = self._controller.clustering
        estimates = clustering.result.model.estimates if clustering else {}
        for name, value in self._controller.document.algorithm.values().items():
            self.fields[name].show_value(value, estimates.get(name))

    def _build_form(self, algorithm: Algorithm) -> None:
        self._kind = kind = type(algorithm)
        with QSignalBlocker(self.picker):
            self.picker.setCurrentIndex(self.picker.findData(algorithm.id()))
        self.summary.setText(str(algorithm.about.summary))
        self.summary.setToolTip(plain_tip(algorithm.about.source))
        while self._form.rowCount():
            taken = self._form.takeRow(0)
            for widget in filter(None, [taken.labelItem.widget(), taken.fieldItem.widget()]):
                widget.hide()
                widget.deleteLater()  # Not now: it may be the one whose signal led here.
        self.fields = {}
        previous: QWidget = self.picker
        for name, parameter in sorted(algorithm.parameters().items(), key=lambda item: item[1].advanced):
            field = make_field(
                self._controller, name, parameter, partial(self._set, kind, name), self._refuse
            )
            self._form.addRow(str(parameter.label), field)
            self.fields[name] = field
            for stop in [field.line, field.button] if isinstance(field, PointsField) else [field]:
                QWidget.setTabOrder(previous, stop)
                previous = stop

    def _set(self, kind: type[Algorithm], name: str, value: Any) -> None:
        document = self._controller.document
        if type(document.algorithm) is kind:
            changed = document.with_values(**{name: getattr(kind(), name) if value is None else value})
            if changed.algorithm != document.algorithm:
                self._controller.change(changed)

    def _refuse(self, reason: str) -> None:
        show_text(self.refusal, reason)


def _algorithms_by_family(parent: QWidget) -> QStandardItemModel:
    model = QStandardItemModel(parent)
    for family, kinds in groupby(all_algorithms(), lambda kind: kind.about.family):
        heading = QStandardItem(str(family.value))
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setFont(font(12, bold=True))
        heading.setForeground(QColor(theme().accent))
        model.appendRow(heading)
        for kind in kinds:
            item = QStandardItem(str(kind.about.name))
            item.setData(kind.id(), Qt.ItemDataRole.UserRole)
            item.setToolTip(plain_tip(kind.about.summary))
            model.appendRow(item)
    return model
