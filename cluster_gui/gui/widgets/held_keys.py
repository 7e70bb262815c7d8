"""Keys that are typed ahead, before the field that they are meant for is there."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QWidget


class HeldKeys(QObject):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        self._keys: list[QEvent] = []

    def hold(self) -> None:
        """Keep the keys that the widget gets from now on, for as long as it has the focus."""
        self._widget.setFocus()
        self._widget.installEventFilter(self)

    def hand_over(self, open_field: Callable[[], object]) -> None:
        """Send them to the field that takes the focus within the widget."""
        keys = self._let_go()
        open_field()
        for key in keys:
            QCoreApplication.sendEvent(self._widget.focusWidget() or self._widget, key)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress:
            self._keys.append(event.clone())
            return True
        if event.type() == QEvent.Type.FocusOut:
            self._let_go()
        return False

    def _let_go(self) -> list[QEvent]:
        self._widget.removeEventFilter(self)
        keys = self._keys
        self._keys = []
        return keys
