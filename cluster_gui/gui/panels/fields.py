"""A form field for each kind of parameter."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QCheckBox, QLineEdit, QMenu, QToolButton, QWidget
from shiboken6 import isValid

from cluster_gui.core.arrays import Floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Choice, Flag, Integer, Labels, Number, Parameter, Points
from cluster_gui.core.table import Role
from cluster_gui.core.text import show, tr
from cluster_gui.gui.bridge import follow, worker_of
from cluster_gui.gui.widgets.controls import Picker, describe, set_kind, tool_button
from cluster_gui.gui.widgets.layouts import row
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.live_document import within_range
from cluster_gui.workspace.placing import centers_of, points_of_rows, with_points
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Tool, Workspace

Setter = Callable[[Any], None]
_TYPING_MS = 450


class Binding(NamedTuple):
    """A parameter, with where its field's values and refusals go."""

    parameter: Parameter
    set_value: Setter
    refuse: Callable[[str], None]


class Typing(QObject):
    """The taking of a line's text: on Enter, on leaving it, or after a pause. No text means the default."""

    def __init__(self, frame: QWidget, line: QLineEdit, binding: Binding) -> None:
        super().__init__(frame)
        self._frame, self._line = frame, line
        self._parameter, self._set_value, self._refuse = binding
        self._value: Any = None
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._pause.timeout.connect(self._take_quietly)
        line.textEdited.connect(lambda: self._pause.start())
        line.editingFinished.connect(self.take)

    def show_value(self, value: Any, estimate: Any) -> None:
        self._line.setPlaceholderText(
            tr("Auto") if estimate is None else tr("Auto ({value})", value=show(estimate))
        )
        if value != self._value or not (self._line.hasFocus() or self._frame.hasFocus()):
            self._value = value
            if not self._says(value):
                self._line.setText("" if value is None else self._parameter.format(value))
                self._line.setCursorPosition(0)
            set_kind(self._frame, False, "invalid")

    def take(self) -> None:
        if not isValid(self._line):  # A field loses the focus as it is destroyed.
            return
        self._pause.stop()
        try:
            value = self._typed()
        except UserError as error:
            set_kind(self._frame, True, "invalid")
            self._refuse(str(error))
        else:
            set_kind(self._frame, False, "invalid")
            self._refuse("")
            if value != self._value:
                self._set_value(value)
            if value is None and self._value is not None:  # The default, which it may have had already.
                self._line.setText(self._parameter.format(self._value))

    def hurry(self) -> None:
        """Take what was typed, for a command that should see it."""
        if self._line.isModified():
            self.take()

    def _take_quietly(self) -> None:
        """Text that is empty or not valid may just be unfinished."""
        try:
            if self._typed() is not None:
                self.take()
        except UserError:
            set_kind(self._frame, True, "invalid")

    def _typed(self) -> Any:
        # What the period key types under a Chinese keyboard.
        text = self._line.text().strip().replace("。", ".")
        return self._parameter.coerce(str(self._parameter.label), text) if text else None

    def _says(self, value: Any) -> bool:
        try:
            return bool(self._typed() == value)
        except UserError:
            return False


class NumberField(QAbstractSpinBox):
    """Takes any number of digits, and steps from the estimate while it is on Auto."""

    def __init__(self, parameter: Integer | Number, binding: Binding) -> None:
        super().__init__()
        self._parameter, self._set_value = parameter, binding.set_value
        self._start: float | None = None
        self.typing = Typing(self, self.lineEdit(), binding)
        self.editingFinished.connect(self.typing.take)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_value(self, value: Any, estimate: Any) -> None:
        self._start = next((each for each in (value, estimate, self._start) if each is not None), None)
        self.typing.show_value(value, estimate)

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        parameter = self._parameter
        start = max(parameter.minimum, 0) if self._start is None else self._start
        if isinstance(parameter, Integer):
            value = start + steps
        else:  # A unit of the second digit, or five where that would be too slight.
            digits = 1 - math.floor(math.log10(abs(start) + start * 1e-9 * steps)) if start else 1
            unit = 10.0**-digits * (5 if abs(start) * 10**digits > 50 - steps / 2 else 1)
            value = round((round(start / unit) + steps) * unit, digits)
        if (allowed := within_range(parameter, value)) is not None:
            self._set_value(allowed)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class ChoiceField(Picker):
    def __init__(self, parameter: Choice, set_value: Setter) -> None:
        super().__init__(parameter.label, set_value)
        self._options = parameter.options
        self.withheld: set[str] = set()  # Not offered for the present data.

    def show_value(self, value: Any, estimate: Any) -> None:
        """A choice that has an `estimate` may be left to the data."""
        auto = [(None, tr("Auto ({value})", value=self._options[estimate]))] if estimate else []
        offered = [
            (key, name) for key, name in self._options.items() if key == value or key not in self.withheld
        ]
        self.offer([*auto, *offered], value)


class FlagField(QCheckBox):
    def __init__(self, set_value: Setter) -> None:
        super().__init__()
        self.setMinimumHeight(self.fontMetrics().height() + 4)  # Level with its label.
        self.clicked.connect(lambda: set_value(self.isChecked()))

    def show_value(self, value: Any, estimate: Any) -> None:
        self.setChecked(value)


class PointsField(QWidget):
    """Typed, placed on the plot, or taken from rows or from a result."""

    def __init__(self, workspace: Workspace, name: str, parameter: Points, binding: Binding) -> None:
        super().__init__()
        self._workspace, self._name = workspace, name
        self._parameter, self._set_value = parameter, binding.set_value
        self._worker = worker_of(self)
        self.line = QLineEdit()
        describe(self.line, parameter.label, parameter.help)
        self.typing = Typing(self.line, self.line, binding)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.button = tool_button("target", tr("Choose on the plot, from rows or from a result"))
        self.button.setMenu(self.menu)
        self.button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setLayout(row(self.line, self.button, spacing=2))
        follow(self, workspace, Topic.DOCUMENT, self._worker.cancel)

    def show_value(self, value: Any, estimate: Any) -> None:
        self.typing.show_value(value, None)

    def _fill_menu(self) -> None:
        workspace, menu = self._workspace, self.menu
        menu.clear()
        menu.addAction(tr("Place on the plot"), lambda: workspace.set_tool(Tool.CENTERS, self._name))
        selected = partial(points_of_rows, workspace.document, workspace.selection)
        rows = menu.addAction(tr("Use the selected rows"), lambda: self._use(selected()))
        rows.setEnabled(bool(len(workspace.selection)))
        rows.setEnabled(bool(len(workspace.selection)))
        features = tuple(column.name for column in workspace.table.having(Role.FEATURE))
        for source in filter(None, [workspace.clustering, workspace.previous]):
            related = source.document.lineage is workspace.document.lineage
            fits = related and source.result.data.features == features
            if fits and source.result.cluster_count and not self._parameter.single:
                self._offer_centers(source)
        menu.addSeparator()
        menu.addAction(tr("Auto"), lambda: self._set_value(None))

    def _offer_centers(self, source: Clustering) -> None:
        result = source.result
        text = tr(
            "Use the {count} {count:center|centers} from {name}",
            count=result.cluster_count,
            name=result.algorithm.about.name,
        )
        self.menu.addAction(text, lambda: self._worker.start(lambda: centers_of(result), self._use))

    def _use(self, points: Floats) -> None:
        self._workspace.change(with_points(self._workspace.document, self._name, points))


class LabelsField(QLineEdit):
    def __init__(self, binding: Binding) -> None:
        super().__init__(maxLength=2**31 - 1)
        self.typing = Typing(self, self, binding)

    def show_value(self, value: Any, estimate: Any) -> None:
        self.typing.show_value(value, None)


AnyField = NumberField | ChoiceField | FlagField | PointsField | LabelsField


def make_field(workspace: Workspace, name: str, binding: Binding) -> AnyField:
    parameter, set_value, _ = binding
    field: AnyField
    match parameter:
        case Integer() | Number():
            field = NumberField(parameter, binding)
        case Choice():
            field = ChoiceField(parameter, set_value)
        case Flag():
            field = FlagField(set_value)
        case Points():
            field = PointsField(workspace, name, parameter, binding)
        case Labels():
            field = LabelsField(binding)
        case _:
            raise TypeError(parameter)
    scaled = isinstance(parameter, Number) and parameter.data_units
    units = [tr("Under scaling, it is in scaled units.")] if scaled else []
    describe(field, parameter.label, show((parameter.help, *units)))
    return field
