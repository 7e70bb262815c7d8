"""The window's present theme: its style sheet, palette and icons."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from string import Template

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QMenu

from cluster_gui.charts.looks import DARK, FONT_PIXELS, LIGHT, Theme, font
from cluster_gui.core.resources import RESOURCES
from cluster_gui.gui.glyphs import Glyph

_TEXT_SIZES = {"large": 15, "larger": 17}
_theme = LIGHT
_text_pixels = FONT_PIXELS


def theme() -> Theme:
    return _theme


def text_pixels() -> int:
    return _text_pixels


@contextmanager
def themed(choice: str = "system", text_size: str = "system") -> Iterator[None]:
    """Change the theme, for the widgets that are built inside and all others.

    `choice` is "light", "dark" or "system"; `text_size` is "large", "larger" or "system".
    """
    global _theme, _text_pixels
    _text_pixels = _TEXT_SIZES.get(text_size, FONT_PIXELS)
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _theme = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    # Under a sheet, a new font would not reach the widgets, and each would be styled anew for every parent.
    application.setStyleSheet("")
    application.setStyle("Fusion")
    application.setFont(font(_text_pixels))
    application.setPalette(_palette(_theme))
    for window in application.topLevelWidgets():  # Qt tells only those that have been shown.
        window.setFont(QFont())
        window.setPalette(QPalette())
    yield
    QDir.setSearchPaths("icons", [str(RESOURCES / "icons")])
    template = Template((RESOURCES / "style.qss").read_text("utf-8"))
    sizes = {"small_text": _text_pixels - 1, "field_height": _text_pixels + 7}
    sheet = template.substitute(asdict(_theme) | sizes)
    application.setStyleSheet(sheet)
    # On Windows, a first sheet gives menus, tables and the status bar the system's own font back.
    if application.font(QMenu()) != application.font():
        application.setFont(font(_text_pixels))
        application.setStyleSheet(sheet)


def icon(name: str, color: str | None = None) -> QIcon:
    """A Material Design icon by name."""
    return QIcon(Glyph(name, color or _theme.muted, _theme.faint))


def _palette(colors: Theme) -> QPalette:
    palette, role = QPalette(QColor(colors.panel)), QPalette.ColorRole
    for color, roles in [
        (colors.surface, [role.Base, role.Button, role.ToolTipBase]),
        (colors.panel, [role.Window, role.AlternateBase]),
        (colors.text, [role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText]),
        (colors.muted, [role.PlaceholderText]),
        (colors.accent, [role.Link, role.Accent]),
        (colors.tint, [role.Highlight]),
    ]:
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colors.faint))
    return palette
