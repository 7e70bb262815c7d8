"""The light and dark colors, and the font, that figures and the window share."""

from dataclasses import dataclass

from PySide6.QtGui import QFont

from cluster_gui.core.text import language

# Without these, Windows draws Chinese in the thin SimSun, and Linux may pick Japanese forms.
_CHINESE_FAMILIES = ["Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC"]
_LATIN_FAMILIES = ["Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans"]
FONT_PIXELS = 13


@dataclass(frozen=True)
class Theme:
    surface: str
    panel: str
    border: str
    grid: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    tint: str
    warning: str
    warning_tint: str


LIGHT = Theme(
    surface="#ffffff",
    panel="#f5f6f8",
    border="#d8dce2",
    grid="#eef0f3",
    text="#1c2128",
    muted="#59616d",
    faint="#a4abb5",
    accent="#0b62c4",
    on_accent="#ffffff",
    tint="#e1edfb",
    warning="#7a4a00",
    warning_tint="#fff4dc",
)
DARK = Theme(
    surface="#1b1e23",
    panel="#24282e",
    border="#3c424b",
    grid="#292d34",
    text="#e7eaee",
    muted="#a6aeb9",
    faint="#69717c",
    accent="#62a9f7",
    on_accent="#0c1724",
    tint="#243a55",
    warning="#f3cd85",
    warning_tint="#40341c",
)


def font(pixels: float = FONT_PIXELS, *, bold: bool = False) -> QFont:
    """Sized in pixels, so that it is the same on screen, in an image and on a page."""
    chosen = QFont()
    latin = _LATIN_FAMILIES if language() == "en" else []  # Chinese fonts set quotation marks full-width.
    chosen.setFamilies([*latin, *_CHINESE_FAMILIES, chosen.defaultFamily()])
    chosen.setPixelSize(max(1, round(pixels)))
    chosen.setBold(bold)
    return chosen
