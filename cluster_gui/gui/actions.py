"""Menus and the toolbar, built from a table of commands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QMenu, QMenuBar, QSizePolicy, QToolBar, QToolButton, QWidget

from cluster_gui.core.parameters import Purpose
from cluster_gui.core.table import Layout
from cluster_gui.data.projection import are_components, usual_depth
from cluster_gui.gui.theme import icon
from cluster_gui.gui.widgets.controls import plain_tip
from cluster_gui.summary.solution import has_worked_solution
from cluster_gui.summary.standalone_script import has_equivalent
from cluster_gui.workspace.layouts import other_layout
from cluster_gui.workspace.workspace import Workspace

SEPARATOR = None


# What a command may need of the workspace, to be offered.
_NEEDS: dict[str, Callable[[Workspace], object]] = {
    "nothing": lambda _: True,
    "never": lambda _: False,
    "columns": lambda workspace: workspace.table.columns,
    "rows": lambda workspace: len(workspace.table),
    "chart": lambda workspace: len(workspace.table) and not workspace.runner.busy,
    "source": lambda workspace: workspace.table.unedited_source,
    "canvas": lambda workspace: not workspace.table.layout.is_matrix,
    "points": lambda workspace: (
        len(workspace.table) and workspace.table.layout in (Layout.POINTS, Layout.PLACES)
    ),
    "other layout": lambda workspace: other_layout(workspace.table),
    "shuffle": lambda workspace: workspace.document.preparation.row_order,
    "selection": lambda workspace: len(workspace.selection),
    "left out": lambda workspace: len(workspace.selection) and workspace.document.preparation.left_out,
    "subset": lambda workspace: workspace.document.preparation.subsets,
    "result": lambda workspace: workspace.clustering,
    "picture": lambda workspace: workspace.table.picture and _NEEDS["result"](workspace),
    "exercise": lambda workspace: workspace.clustering and has_worked_solution(workspace.clustering.result),
    "questions": lambda workspace: workspace.practice.is_possible,
    "tree": lambda workspace: workspace.clustering and workspace.clustering.result.tree is not None,
    "depth": lambda workspace: (
        len(workspace.axes) == 3 or usual_depth(workspace.table, *workspace.axes) is not None
    ),
    "components": lambda workspace: are_components(workspace.axes),
    "k": lambda workspace: (
        _NEEDS["result"](workspace) and workspace.document.algorithm.name_for(Purpose.CLUSTER_COUNT)
    ),
    "equivalent": lambda workspace: (
        _NEEDS["result"](workspace) and has_equivalent(workspace.document.algorithm)
    ),
    "undo": lambda workspace: workspace.history.can_undo,
    "redo": lambda workspace: workspace.history.can_redo,
}


@dataclass(frozen=True)
class Command:
    id: str
    text: str
    act: Callable[[], object]
    icon: str = ""
    keys: str | QKeySequence.StandardKey = ""
    tip: str = ""
    needs: str = "nothing"
    checked: Callable[[], bool] | None = None
    vanishes: bool = False  # Without what it needs, it is hidden rather than gray.


@dataclass(frozen=True)
class Menu:
    """A menu. With a function for `items`, the menu is filled each time that it opens."""

    id: str
    text: str
    items: "Sequence[Entry] | Callable[[], Sequence[Entry]]"
    icon: str = ""
    tip: str = ""
    needs: str = "nothing"
    checked: Callable[[], bool] | None = None
    vanishes: bool = True


Entry = Command | Menu | None


class Actions(QObject):
    starting = Signal()  # Just before any command.

    def __init__(self, bar: QMenuBar, workspace: Workspace, menus: Sequence[Menu]) -> None:
        super().__init__(bar)
        self._workspace = workspace
        self.by_id: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._commands: list[Command | Menu] = []
        for menu in menus:
            bar.addMenu(self._menu(bar, menu))
        self.update_states()

    def update_states(self, commands: Sequence[Command] = ()) -> None:
        for command in commands or self._commands:
            is_offered = bool(_NEEDS[command.needs](self._workspace))
            self.by_id[command.id].setVisible(is_offered or not command.vanishes)
            self.by_id[command.id].setEnabled(is_offered)
            if command.checked:
                self.by_id[command.id].setChecked(command.checked())

    def bind(self, action_id: str, button: QAbstractButton) -> None:
        """Have a button of its own look give a command."""
        button.clicked.connect(self.by_id[action_id].trigger)
        button.setEnabled(self.by_id[action_id].isEnabled())
        self.by_id[action_id].enabledChanged.connect(button.setEnabled)

    def toolbar(self) -> QToolBar:
        bar = QToolBar(
            movable=False, iconSize=QSize(18, 18), toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        )
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        return bar

    def fill_toolbar(self, bar: QToolBar, groups: Sequence[Sequence[str]], trailing: Sequence[str]) -> None:
        for action in bar.actions():
            bar.removeAction(action)
            if action.parent() is bar:  # A separator or the gap.
                action.deleteLater()
        for group in groups:
            if group is not groups[0]:
                bar.addSeparator()
            for action_id in group:
                self._button(bar, action_id).setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        for action_id in trailing:
            self._button(bar, action_id).setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def _button(self, bar: QToolBar, action_id: str) -> QToolButton:
        bar.addAction(self.by_id[action_id])
        button = bar.widgetForAction(self.by_id[action_id])
        assert isinstance(button, QToolButton)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if menu := self.menus.get(action_id):  # The menu takes the mouse, so the button never sees it leave.
            menu.aboutToHide.connect(partial(self._forget_mouse, bar, action_id))
        return button

    def _forget_mouse(self, bar: QToolBar, action_id: str) -> None:
        if button := bar.widgetForAction(self.by_id[action_id]):
            button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)

    def _menu(self, parent: QWidget, spec: Menu) -> QMenu:
        menu = self.menus[spec.id] = QMenu(spec.text, parent)
        self.by_id[spec.id] = _decorated(menu.menuAction(), spec)
        if spec.checked:
            self.by_id[spec.id].setCheckable(True)
            self._commands.append(spec)
        items = spec.items
        if callable(items):
            menu.aboutToShow.connect(lambda: self._refill(menu, items()))
        else:
            self._commands += self._fill(menu, items)
        return menu

    def _refill(self, menu: QMenu, items: Sequence[Entry]) -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        self.update_states(self._fill(menu, items))

    def _fill(self, menu: QMenu, items: Sequence[Entry]) -> list[Command]:
        for item in items:
            match item:
                case Menu():
                    menu.addMenu(self._menu(menu, item))
                case Command():
                    self.by_id[item.id] = self._action(menu, item)
                case None:
                    menu.addSeparator()
        return [item for item in items if isinstance(item, Command)]

    def _action(self, menu: QMenu, command: Command) -> QAction:
        action = menu.addAction(command.text)
        if isinstance(command.keys, str):
            action.setShortcuts(QKeySequence.listFromString(command.keys))
        else:
            action.setShortcuts(command.keys)
        action.setCheckable(command.checked is not None)
        action.triggered.connect(lambda: self._perform(command))
        return _decorated(action, command)

    def _perform(self, command: Command) -> None:
        self.starting.emit()
        command.act()
        self.update_states()


def literal(text: object) -> str:
    """A menu would take an ampersand in a user's text for a shortcut."""
    return str(text).replace("&", "&&")


def _decorated(action: QAction, spec: Command | Menu) -> QAction:
    if spec.icon:
        action.setIcon(icon(spec.icon))
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setIconText(action.iconText().removesuffix("…"))
    tip = spec.tip or action.iconText()
    action.setToolTip(plain_tip(f"{tip} ({keys})" if keys else tip, wrap=False))
    return action
