"""Choosing how a chart is exported, beside a preview of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRect, QRectF, QSignalBlocker, QSizeF, Qt
from PySide6.QtGui import QBrush, QGuiApplication, QImage, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QSizePolicy, QWidget

from cluster_gui.charts.drawing import color, pen
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.images import picture, save_image
from cluster_gui.charts.looks import LIGHT
from cluster_gui.charts.paper import DPIS, FONT_POINTS, SIDES, ImageSettings, Paper, hides_names, paper_for
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text, tr
from cluster_gui.gui.bridge import worker_of
from cluster_gui.gui.dialogs.dialog import Dialog
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.theme import theme
from cluster_gui.gui.widgets.controls import (
    Picker,
    describe,
    label,
    named,
    push_button,
    show_text,
    text_button,
)
from cluster_gui.gui.widgets.layouts import STRETCH, column, form, holding, row
from cluster_gui.workspace.workspace import Workspace

KINDS = {".png": Text("PNG image"), ".svg": Text("SVG vector drawing"), ".pdf": Text("PDF vector drawing")}
_UNITS = {"cm": Text("cm"), "in": Text("inches"), "px": Text("pixels")}
_MARGIN, _CHECK = 14, 8


class ImageDialog(Dialog):
    """The settings of an image. A field that the user has not touched goes on following the chart."""

    def __init__(self, exporter: Exporter, figures: Sequence[Figure]) -> None:
        super().__init__(exporter.window, tr("Export image"))
        self._exporter, self._figures = exporter, figures
        self.settings, suffix = last_style(exporter.workspace)
        self.preview = ImagePreview()
        self.chart = Picker(tr("Chart"), lambda _: self._change())
        self.chart.offer(enumerate(figure.name for figure in figures), 0)
        self.kind = Picker(tr("Format"))
        self.kind.offer(KINDS.items(), suffix)
        self.unit = Picker(tr("Unit"), lambda _: self._change())
        self.unit.offer(_UNITS.items(), "cm")
        self.sides = _number(tr("Width")), _number(tr("Height"))
        for side, field in enumerate(self.sides):
            field.valueChanged.connect(partial(self._resize, side))
        self.dpi, self.font_size = _number("DPI", DPIS, 0, 50), _number(tr("Font size"), FONT_POINTS, 1, 0.5)
        self.dpi.valueChanged.connect(self._set_dpi)
        self.font_size.setSuffix(" pt")
        self.font_size.valueChanged.connect(lambda points: self._change(font_points=points))
        self.title = named(QLineEdit(placeholderText=tr("None")), tr("Title"))
        self.title.textChanged.connect(lambda text: self._change(title=text.strip()))
        self.flags = {
            "legend": QCheckBox(tr("Legend")),
            "transparent": QCheckBox(tr("Transparent background")),
            "for_print": QCheckBox(tr("Marker shapes for grayscale print")),
        }
        for name, box in self.flags.items():
            box.setChecked(getattr(self.settings, name))
            box.toggled.connect(lambda checked, name=name: self._change(**{name: checked}))
        self.refit = text_button("link", tr("Fit size and font to the chart"))
        self.refit.clicked.connect(lambda: self._change(size=None, font_points=None))
        self.summary, self.warning = label(kind="muted"), label(kind="warning", wrap=True)
        self.copy, self.save = push_button(tr("Copy"), self._copy), push_button(tr("Save…"), self._save)
        describe(self.copy, tr("Copy"), tr("Copy the picture, to paste it into a document"))
        self._lay_out()
        self._change()

    @property
    def figure(self) -> Figure:
        return self._figures[self.chart.currentIndex()]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a number applies it to the preview, and does not yet save."""
        enters = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (enters and isinstance(self.focusWidget(), QDoubleSpinBox)):
            super().keyPressEvent(event)

    def accept(self) -> None:
        """Close, and keep the style but not size or title, so that the figures of one paper match."""
        style = replace(self.settings, size=None, title="")
        self._exporter.workspace.choices["image"] = style, self.kind.currentData()
        super().accept()

    def _save(self) -> None:
        kinds = {each: KINDS[each] for each in (self.kind.currentData(), *KINDS)}
        if path := self._exporter.ask_path(tr("Export image"), self.figure.name, kinds):
            self._exporter.write(path, partial(save_image, figure=self.figure, paper=self.paper))
            self.accept()

    def _copy(self) -> None:
        copy_image(self._exporter, self.figure, self.paper)
        self.accept()

    def _lay_out(self) -> None:
        fields = form(self.chart, self.kind, self.title, self.unit, *self.sides, self.dpi, self.font_size)
        refit = row(self.refit, STRETCH)
        side = holding(column(fields, *self.flags.values(), refit, self.warning, STRETCH, spacing=9))
        side.setFixedWidth(290)
        buttons = row(self.summary, STRETCH, self.copy, self.save, self.cancel_button())
        self.lay_out(row(self.preview, side, spacing=16), buttons)
        self.save.setDefault(True)
        self.save.setFocus()
        self.resize(1020, 560)

    def _pixels_in_unit(self) -> float:
        return {"cm": self.paper.dpi / 2.54, "in": self.paper.dpi, "px": 1.0}[self.unit.currentData()]

    def _resize(self, side: int, length: float) -> None:
        size = [self.paper.width, self.paper.height]
        size[side] = min(max(round(length * self._pixels_in_unit()), SIDES[0]), SIDES[1])
        self._change(size=tuple(size), dpi=self.settings.dpi if self._in_pixels() else self.paper.dpi)

    def _set_dpi(self, dpi: float) -> None:
        """The size stays what the fields say, in their unit."""
        size, growth = self.settings.size, dpi / self.paper.dpi
        if self._in_pixels():
            size = self.paper.width, self.paper.height
        elif size:
            size = round(size[0] * growth), round(size[1] * growth)
        self._change(size=size, dpi=round(dpi))

    def _in_pixels(self) -> bool:
        return bool(self.unit.currentData() == "px")

    def _change(self, **changes: Any) -> None:
        problem = ""
        try:
            self.settings = replace(self.settings, **changes)
        except UserError as error:
            problem = str(error)
        self.paper = paper = paper_for(self.figure, self.settings)
        if not problem and hides_names(self.figure, paper):
            problem = tr(
                "The names on the axis do not fit. Enlarge the image, use a smaller font, or zoom in first."
            )
        show_text(self.warning, problem)
        self.flags["legend"].setEnabled(bool(self.figure.legend))
        unit = self._pixels_in_unit()
        for field, pixels in zip(self.sides, (paper.width, paper.height), strict=True):
            with QSignalBlocker(field):
                field.setDecimals(0 if self._in_pixels() else 2)
                field.setSingleStep(100 if self._in_pixels() else 0.5)
                field.setRange(SIDES[0] / unit, SIDES[1] / unit)
                field.setValue(pixels / unit)
        for field, value in ((self.dpi, paper.dpi), (self.font_size, paper.font_points)):
            with QSignalBlocker(field):
                field.setValue(value)
        self.refit.setVisible(bool(self.settings.size or self.settings.font_points))
        across, up = (f"{inches * 2.54:.1f}" for inches in paper.inches)
        self.summary.setText(
            f"{paper.width} × {paper.height} {_UNITS['px']} · {across} × {up} {_UNITS['cm']}"
        )
        self.preview.show_figure(self.figure, paper)


def last_style(workspace: Workspace) -> tuple[ImageSettings, str]:
    """The settings and suffix of the last image."""
    return workspace.choices.get("image") or (ImageSettings(), ".png")


def copy_image(exporter: Exporter, figure: Figure, paper: Paper) -> None:
    def put(image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        exporter.workspace.say(tr("Copied as a picture: {name}", name=figure.name))

    exporter.run(tr("Drawing the chart…"), partial(picture, figure, paper), put)


def _number(
    name: str, limits: tuple[float, float] = SIDES, decimals: int = 0, step: float = 1
) -> QDoubleSpinBox:
    field = QDoubleSpinBox(decimals=decimals, minimum=limits[0], maximum=limits[1], singleStep=step)
    field.setKeyboardTracking(False)
    field.setCorrectionMode(QDoubleSpinBox.CorrectionMode.CorrectToNearestValue)
    return named(field, name)


class ImagePreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self._shown: tuple[Figure, Paper] | None = None
        self._worker = worker_of(self)
        self.setAccessibleName(tr("Preview"))
        self.setMinimumSize(360, 260)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_figure(self, figure: Figure, paper: Paper) -> None:
        self._shown = figure, paper
        magnified = (
            self._place(QSizeF(paper.width, paper.height)).width() * self.devicePixelRatioF() / paper.width
        )
        self._worker.start(lambda: picture(figure, paper, magnified), self._take)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._shown:
            self.show_figure(*self._shown)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), color(theme().panel))
            if self.image is None:
                return
            place = self._place(QSizeF(self.image.size())).toRect()
            painter.fillRect(place, _checkers())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place, self.image)
            painter.setPen(pen(theme().border))
            painter.drawRect(place.adjusted(-1, -1, 0, 0))

    def _take(self, image: QImage) -> None:
        self.image = image
        self.update()

    def _place(self, size: QSizeF) -> QRectF:
        room = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        place = QRectF(room.topLeft(), size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(room.center())
        return place


def _checkers() -> QBrush:
    """What shows through a transparent background."""
    tile = QImage(2 * _CHECK, 2 * _CHECK, QImage.Format.Format_RGB32)
    tile.fill(LIGHT.surface)
    with QPainter(tile) as painter:
        for corner in (0, _CHECK):
            painter.fillRect(QRect(corner, corner, _CHECK, _CHECK), color(LIGHT.grid))
    return QBrush(tile)
