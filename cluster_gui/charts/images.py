"""A figure as PNG, SVG or PDF. All of it is safe in a worker."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from cluster_gui.charts.figure import Figure
from cluster_gui.charts.looks import font
from cluster_gui.charts.page import render
from cluster_gui.charts.paper import POINTS_PER_INCH, Paper
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import printable
from cluster_gui.files.saving import replacing

if TYPE_CHECKING:
    from PIL.Image import Image

_INCHES_PER_METER = 1 / 0.0254


def picture(figure: Figure, paper: Paper, magnified: float = 1.0) -> QImage:
    """With `magnified`, the same layout in more or fewer pixels, as for a preview."""
    width, height = (max(1, round(side * magnified)) for side in (paper.width, paper.height))
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    if image.isNull():
        raise MemoryError
    image.fill(Qt.GlobalColor.transparent if paper.style.transparent else paper.style.theme.surface)
    _paint(image, figure, paper, paper.zoom * magnified, paper.zoom * magnified)
    image.setDotsPerMeterX(round(paper.dpi * _INCHES_PER_METER))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def as_pillow(image: QImage, mode: str) -> "Image":
    """Pillow lets other threads run while it encodes."""
    from PIL import Image

    plain = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (plain.width(), plain.height()), plain.constBits()).convert(mode)


def png(figure: Figure, paper: Paper) -> bytes:
    image = as_pillow(picture(figure, paper), "RGBA" if paper.style.transparent else "RGB")
    encoded = io.BytesIO()
    image.save(encoded, "PNG", dpi=(paper.dpi, paper.dpi))
    return encoded.getvalue()


def small_png(figure: Figure, paper: Paper) -> bytes:
    """In 256 colors, which takes under half the bytes, for a file that holds hundreds of pictures."""
    from PIL import Image

    encoded = io.BytesIO()
    image = as_pillow(picture(figure, paper), "RGB")
    image.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(encoded, "PNG")
    return encoded.getvalue()


def svg(figure: Figure, paper: Paper) -> bytes:
    written, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny 1.2 cannot clip.
    generator.setOutputDevice(written)
    generator.setResolution(paper.dpi)
    generator.setSize(QSizeF(paper.width, paper.height).toSize())
    generator.setViewBox(QRectF(paper.page))
    generator.setTitle(printable(paper.style.title or str(figure.name)))
    generator.setDescription("Cluster Workbench")
    _paint(generator, figure, paper, 1.0, paper.zoom)
    # Qt names only the first family, which the viewer's system may lack.
    families = ", ".join(f"'{family}'" for family in font().families()) + ", sans-serif"
    text = re.sub(r'font-family="[^"]*"', f'font-family="{families}"', bytes(written.data().data()).decode())
    return text.encode()


def pdf(figure: Figure, paper: Paper) -> bytes:
    written = QBuffer()
    written.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(written)
    points = (QSizeF(*paper.inches) * POINTS_PER_INCH).toSize()  # Qt's pages are whole points.
    writer.setPageSize(QPageSize(points, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(printable(paper.style.title or str(figure.name)))
    writer.setCreator("Cluster Workbench")
    zoom = min(writer.width() / paper.page.width(), writer.height() / paper.page.height())
    _paint(writer, figure, paper, zoom, paper.zoom)
    return bytes(written.data().data())


FORMATS: dict[str, Callable[[Figure, Paper], bytes]] = {".png": png, ".svg": svg, ".pdf": pdf}


def save_image(path: Path, figure: Figure, paper: Paper) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(FORMATS[path.suffix.lower()](figure, paper))


def _paint(device: QPaintDevice, figure: Figure, paper: Paper, zoom: float, pixel_ratio: float) -> None:
    with QPainter(device) as painter:
        painter.scale(zoom, zoom)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        style = replace(paper.style, pixel_ratio=pixel_ratio)
        render(painter, figure, paper.page.width(), paper.page.height(), style)
    checkpoint()
