"""Menus and the toolbar, built from a table of commands."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QSizePolicy, QToolBar, QToolButton, QWidget

from cluster_gui.gui.theme import icon
from cluster_gui.gui.widgets.controls import plain_tip

SEPARATOR = None


@dataclass(frozen=True)
class Command:
    id: str
    text: str
    act: Callable[[], object]
    _: KW_ONLY
    icon: str = ""
    keys: str | QKeySequence.StandardKey = ""
    tip: str = ""
    enabled: Callable[[], object] | None = None
    checked: Callable[[], bool] | None = None


@dataclass(frozen=True)
class Menu:
    """With a function for `items`, the menu is filled each time that it opens."""

    id: str
    text: str
    items: "Sequence[Entry] | Callable[[], Sequence[Entry]]"
    _: KW_ONLY
    icon: str = ""
    tip: str = ""


Entry = Command | Menu | None


class Actions(QObject):
    starting = Signal()  # Just before any command.

    def __init__(self, bar: QMenuBar, menus: Sequence[Menu]) -> None:
        super().__init__(bar)
        self.by_id: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._commands: list[Command] = []
        for menu in menus:
            bar.addMenu(self._menu(bar, menu))
        self.update_states()

    def update_states(self) -> None:
        for command in self._commands:
            _update_state(self.by_id[command.id], command)

    def toolbar(self, labeled: Sequence[str | None], trailing: Sequence[str]) -> QToolBar:
        bar = QToolBar(
            movable=False, iconSize=QSize(18, 18), toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        )
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        for action_id in labeled:
            if action_id is SEPARATOR:
                bar.addSeparator()
            else:
                self._button(bar, action_id).setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        for action_id in trailing:
            self._button(bar, action_id).setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        return bar

    def _button(self, bar: QToolBar, action_id: str) -> QToolButton:
        bar.addAction(self.by_id[action_id])
        button = bar.widgetForAction(self.by_id[action_id])
        assert isinstance(button, QToolButton)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if menu := self.menus.get(action_id):  # The menu takes the mouse, so the button never sees it leave.
            menu.aboutToHide.connect(lambda: button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
        return button

    def _menu(self, parent: QWidget, spec: Menu) -> QMenu:
        menu = self.menus[spec.id] = QMenu(spec.text, parent)
        self.by_id[spec.id] = _decorated(menu.menuAction(), spec)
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
        self._fill(menu, items)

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
        _update_state(action, command)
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
    action.setToolTip(plain_tip((spec.tip or action.iconText()) + f" ({keys})" * bool(keys), wrap=False))
    return action


def _update_state(action: QAction, command: Command) -> None:
    if command.enabled:
        action.setEnabled(bool(command.enabled()))
    if command.checked:
        action.setChecked(command.checked())
