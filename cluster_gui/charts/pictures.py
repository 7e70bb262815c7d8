"""A picture beside its class map, or beside itself in its clusters' colors."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from cluster_gui.analysis.pixels import Paint, cluster_colors, mean_colors, own_colors, paint_pixels
from cluster_gui.charts.drawing import draw_text
from cluster_gui.charts.figure import Figure, Frame, LegendEntry, Limits, Style
from cluster_gui.charts.scatter import NO_ROWS, scene_slots
from cluster_gui.core.arrays import NOISE, UNREAD, Ints, as_ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import PixelGrid, Table
from cluster_gui.core.text import Text
from cluster_gui.files.saving import replacing
from cluster_gui.kernels.drawing.raster import Pixels
from cluster_gui.methods.steps import Scene
from cluster_gui.workspace.clustering import Clustering

_GAP = 0.03  # Between two pictures, as a share of the width of one.
_HEADROOM = 0.09  # For their captions, as a share of the longer side.
_PIXELS_AT_ONCE = 500_000
_FADED = 0x3F3F3F3F  # What is left of a premultiplied color at a quarter of its strength.


@dataclass(frozen=True, eq=False, kw_only=True)
class PictureFigure(Figure):
    """Its unit is a pixel, and it lies below the x axis, so that line y of a picture is at -y."""

    table: Table
    grid: PixelGrid
    panels: Sequence[tuple[Text | str, Paint]]

    def needs_raster(self, style: Style) -> bool:
        return True

    def raster(self, frame: Frame) -> Pixels:
        port = frame.viewport()
        x = port.left + (np.arange(port.width) + 0.5) / port.x_zoom
        y = -(port.top + (np.arange(port.height) + 0.5) / port.y_zoom)
        image, lines = np.zeros((port.height, port.width), np.uint32), (y >= 0) & (y < self.grid.height)
        for place, (_, paint) in enumerate(self.panels):
            checkpoint()
            across = x - self._left(place)
            columns = (across >= 0) & (across < self.grid.width)
            image[np.ix_(lines, columns)] = paint_pixels(
                self.table, paint, as_ints(across[columns]), as_ints(y[lines])
            )
        return image

    def draw(self, painter: QPainter, frame: Frame) -> None:
        for place, (caption, _) in enumerate(self.panels):
            at = frame.point(self._left(place) + self.grid.width / 2, 0) - QPointF(0, 4 * frame.style.scale)
            draw_text(painter, frame.style, str(caption), at, (0.5, 1))

    def row_at(self, x: float, y: float) -> Ints:
        """The table row of the pixel there, if there is one."""
        across = x % self._left(1)
        inside = (
            0 <= x < self._left(len(self.panels)) and across < self.grid.width and 0 <= -y < self.grid.height
        )
        return self.table.rows_of(as_ints([int(-y) * self.grid.width + int(across)] if inside else []))

    def _left(self, place: int) -> float:
        return place * (1 + _GAP) * self.grid.width


def picture_figure(
    table: Table,
    clustering: Clustering | None,
    scene: Scene | None = None,
    selection: Ints = NO_ROWS,
    *,
    as_classes: bool,
    with_original: bool = True,
) -> PictureFigure | None:
    """For workers; None if the table is no picture. With a `scene`, it shows the clusters of that step."""
    if not (grid := table.picture):
        return None
    name = Text("Class map") if as_classes else Text("Clusters' colors")
    paint: Paint = cluster_colors(np.broadcast_to(UNREAD, len(table)), NO_ROWS)
    legend: list[LegendEntry] = []
    if clustering:
        labels = clustering.row_labels
        if scene:
            labels = np.full(len(table), UNREAD)
            labels[clustering.result.rows] = scene.labels
        paint = (
            cluster_colors(labels, scene_slots(clustering, scene))
            if as_classes
            else mean_colors(table, labels)
        )
        if as_classes and not with_original:
            clusters = [
                *range(clustering.result.cluster_count),
                *([NOISE] if clustering.result.noise_count else []),
            ]
            legend = [LegendEntry(clustering.name(each), clustering.color(each)) for each in clusters]
    panels: list[tuple[Text | str, Paint]] = [("", paint)]
    if with_original:
        panels = [
            (Text("Original"), own_colors(table)),
            (name, _fading_all_but(selection, len(table), paint)),
        ]
    right = (len(panels) * (1 + _GAP) - _GAP) * grid.width
    headroom = _HEADROOM * max(grid.width, grid.height) if with_original else 0
    return PictureFigure(
        name=name,
        bounds=Limits(0, right, -grid.height, headroom),
        legend=legend,
        equal_units=True,
        bare=True,
        subject=grid,
        table=table,
        grid=grid,
        panels=panels,
    )


def save_pixels(figure: PictureFigure, path: Path) -> None:
    """Write the figure's last picture as a PNG, pixel for pixel."""
    from PIL import Image

    height, width, _ = figure.grid
    image, step = np.empty((height, width), "<u4"), max(1, _PIXELS_AT_ONCE // width)
    for top in range(0, height, step):
        checkpoint(top / height / 2)
        lines = np.arange(top, min(top + step, height))
        image[lines] = paint_pixels(figure.table, figure.panels[-1][1], np.arange(width), lines)
    written = Image.frombytes("RGBA", (width, height), image.tobytes(), "raw", "BGRA")
    with replacing(path) as temporary:
        (written.convert("RGB") if image.all() else written).save(temporary, "PNG", compress_level=3)


def _fading_all_but(selection: Ints, count: int, paint: Paint) -> Paint:
    if len(selection) < 2:  # One pixel alone could not be found.
        return paint
    chosen = np.zeros(count, np.bool_)
    chosen[selection] = True
    return lambda rows: np.where(chosen[rows], colors := paint(rows), colors >> 2 & _FADED)
