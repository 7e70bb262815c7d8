"""What can be done to some columns, and the menus that offer it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QMenu, QWidget

from cluster_gui.core.table import Column, Measure, Role
from cluster_gui.core.text import tr
from cluster_gui.data.settings import TRANSFORM, WEIGHT
from cluster_gui.gui.dialogs.ordering import OrderDialog
from cluster_gui.gui.widgets.column_model import MEASURE_NAMES, ROLE_NAMES, Aspect
from cluster_gui.workspace.workspace import Workspace


class _Option(NamedTuple):
    name: object
    choose: Callable[[], object]
    is_present: bool
    is_possible: bool = True


class ColumnChanges:
    """The columns go by name, since the document may change while a menu or a dialog is open."""

    def __init__(self, parent: QWidget, workspace: Workspace, names: Sequence[str]) -> None:
        self._parent, self._workspace, self._names = parent, workspace, names

    @property
    def _chosen(self) -> list[Column]:
        present = self._workspace.table.by_name
        return [present[name] for name in self._names if name in present]

    def set_role(self, role: Role, *, only: bool = False) -> None:
        document = self._workspace.document
        table = document.table.with_role(self._chosen, role, only=only or role is Role.NAME)
        self._workspace.change(document.with_table(table))

    def set_measure(self, measure: Measure, order: Sequence[str] = ()) -> None:
        document = self._workspace.document
        self._workspace.change(document.with_table(document.table.with_measure(self._chosen, measure, order)))

    def set_transform(self, transform: str) -> None:
        document = self._workspace.document
        preparation = document.preparation.with_transform(document.table, self._amounts(), transform)
        self._workspace.change(document.prepared_by(preparation))

    def set_weight(self, typed: str) -> None:
        document, weight = self._workspace.document, WEIGHT.coerce(str(WEIGHT.label), typed)
        self._workspace.change(document.prepared_by(document.preparation.with_weight(self._chosen, weight)))

    def menu(self, aspect: Aspect) -> QMenu:
        options = {
            Aspect.ROLE: self._roles,
            Aspect.MEASURE: self._measures,
            Aspect.TRANSFORM: self._transforms,
        }
        return _filled(QMenu(self._parent), options[aspect]())

    def whole_menu(self) -> QMenu:
        menu = QMenu(self._parent)
        _filled(menu.addMenu(tr("Role")), self._roles())
        _filled(menu.addMenu(tr("Measure")), self._measures())
        _filled(menu.addMenu(str(TRANSFORM.label)), self._transforms()).setEnabled(bool(self._amounts()))
        menu.addSeparator()
        menu.addAction(
            tr("Cluster on the selected columns only"), partial(self.set_role, Role.FEATURE, only=True)
        )
        return menu

    def _amounts(self) -> list[Column]:
        return [column for column in self._chosen if column.measure is Measure.NUMBER]

    def _roles(self) -> Iterator[_Option]:
        present = {column.role for column in self._chosen}
        for role, name in ROLE_NAMES.items():
            is_possible = len(self._names) == 1 or role is not Role.CLASS
            yield _Option(name, partial(self.set_role, role), present == {role}, is_possible)

    def _measures(self) -> Iterator[_Option]:
        chosen = self._chosen
        present = {column.measure for column in chosen}
        possible = set(Measure).intersection(*(column.measures for column in chosen))
        for measure, name in MEASURE_NAMES.items():
            if measure is Measure.ORDINAL and any(column.numbers is None for column in chosen):
                yield _Option(f"{name}…", self._ask_for_order, present == {measure})
            else:
                yield _Option(
                    name, partial(self.set_measure, measure), present == {measure}, measure in possible
                )

    def _transforms(self) -> Iterator[_Option]:
        present = set(map(self._workspace.document.preparation.transform_of, self._amounts()))
        for transform, name in TRANSFORM.options.items():
            yield _Option(name, partial(self.set_transform, transform), present == {transform})

    def _ask_for_order(self) -> None:
        OrderDialog(self._parent, self._chosen, partial(self.set_measure, Measure.ORDINAL)).open()


def _filled(menu: QMenu, options: Iterator[_Option]) -> QMenu:
    for option in options:
        action = menu.addAction(str(option.name), option.choose)
        action.setCheckable(True)
        action.setChecked(option.is_present)
        action.setEnabled(option.is_possible)
    return menu
