"""The replay as a GIF: each step's scatter, its tree if it has one, and its caption."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

from cluster_gui.charts.catalog import chart_figure, follows_steps
from cluster_gui.charts.drawing import color, text_font
from cluster_gui.charts.figure import Figure, Frame, Style
from cluster_gui.charts.images import as_pillow
from cluster_gui.charts.page import lay_out, paint_frame
from cluster_gui.charts.pictures import picture_figure
from cluster_gui.charts.scatter import scatter_figure
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.text import printable, tr
from cluster_gui.data.dataset import DETAILED_ROWS
from cluster_gui.files.saving import replacing
from cluster_gui.methods.steps import Scene
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import View
from cluster_gui.workspace.replay import Replay, record

if TYPE_CHECKING:
    from PIL.Image import Image

_STYLE = Style(font_pixels=16, animated=True)
_WIDTH, _MARGIN, _BAR = 960, 18, 4
_CHART_HEIGHTS = {1: [540], 2: [420, 230]}  # By the number of charts.
_MOST_FRAMES, _MOST_BATCH_FRAMES = 320, 100
_TALLEST_CAPTION = 140
_WRAPPED = Qt.TextFlag.TextWordWrap.value
_MS_A_LETTER, _STEP_MS, _LAST_MS, _WHOLE_MS = 25, (1200, 4000), 4000, 60_000


def save_animation(path: Path, clustering: Clustering, view: View) -> None:
    """Write the GIF, in a worker."""
    with replacing(path) as temporary:
        with portion(0, 0.2):
            replay = record(clustering.result)
        steps = kept_steps(replay)
        with portion(0.2, 1):
            frames = _Film(clustering, replace(view, color=None), replay).frames(steps)
            durations = _durations([replay[step] for step in steps])
            next(frames).save(
                temporary, "GIF", save_all=True, append_images=frames, duration=durations, loop=0
            )


def kept_steps(replay: Replay) -> list[int]:
    """A long replay keeps evenly spaced steps, with the first and last."""
    most = _MOST_FRAMES if len(replay.result.data) <= DETAILED_ROWS else _MOST_BATCH_FRAMES
    return [round(step) for step in np.linspace(0, len(replay) - 1, min(len(replay), most)).tolist()]


def step_figures(clustering: Clustering, view: View, replay: Replay, step: int) -> list[Figure]:
    """The step's scatter, and its tree or other chart if it has one."""
    scene = replay[step] if step < len(replay) - 1 else None
    if pictures := picture_figure(clustering.document.table, clustering, scene, as_classes=False):
        return [pictures]
    scatter = scatter_figure(clustering.document, clustering, view, scene)
    chart = next(filter(follows_steps, clustering.result.charts), None)
    return [scatter, chart_figure(clustering, chart, scene)] if chart else [scatter]


def _durations(scenes: Sequence[Scene]) -> list[int]:
    """Time to read each caption, unless the whole would then drag. A GIF counts in hundredths of a second."""
    reading = np.clip([_MS_A_LETTER * len(str(scene.caption).encode()) for scene in scenes], *_STEP_MS)
    hurried = reading * min(1, _WHOLE_MS / reading.sum())
    return [*(int(each) for each in hurried[:-1].round(-1)), _LAST_MS]


class _Film:
    """Every frame has one layout, so that nothing jumps as legends and captions grow."""

    def __init__(self, clustering: Clustering, view: View, replay: Replay) -> None:
        self._clustering, self._replay = clustering, replay
        self._figures = partial(step_figures, clustering, view, replay)
        self._layouts: list[Frame] = []
        top = 0
        samples = [self._figures(step) for step in (0, len(replay) // 2, len(replay) - 1)]
        for figures, height in zip(zip(*samples, strict=True), _CHART_HEIGHTS[len(samples[0])], strict=True):
            layouts = [lay_out(each, QRectF(0, top, _WIDTH, height), _STYLE, each.bounds) for each in figures]
            self._layouts.append(min(layouts, key=lambda frame: (frame.area.width(), frame.area.height())))
            top += height
        self._band_top = top

    def frames(self, steps: Sequence[int]) -> Iterator["Image"]:
        from PIL import Image

        room, measure = QRectF(0, 0, _WIDTH - 2 * _MARGIN, _TALLEST_CAPTION), QFontMetricsF(text_font(_STYLE))
        tallest = max(measure.boundingRect(room, _WRAPPED, self._caption(step)).height() for step in steps)
        band = QRectF(0, self._band_top, _WIDTH, round(min(tallest, _TALLEST_CAPTION) + 3.3 * _MARGIN))
        for place, step in enumerate(steps):
            checkpoint(place / len(steps))
            image = QImage(_WIDTH, round(band.bottom()), QImage.Format.Format_RGB32)
            with QPainter(image) as painter:
                for figure, frame in zip(self._figures(step), self._layouts, strict=True):
                    paint_frame(painter, figure, frame)
                self._draw_caption(painter, band, step)
            yield as_pillow(image, "RGB").quantize(method=Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)

    def _caption(self, step: int) -> str:
        return printable(str(self._replay[step].caption))

    def _draw_caption(self, painter: QPainter, band: QRectF, step: int) -> None:
        theme, count = _STYLE.theme, len(self._replay)
        painter.fillRect(band, color(theme.panel))
        painter.fillRect(QRectF(0, band.top(), _WIDTH * (step + 1) / count, _BAR), color(theme.accent))
        text = band.adjusted(_MARGIN, 0.8 * _MARGIN, -_MARGIN, 0)
        place = tr("Step {step} of {count}", step=step + 1, count=count)
        place = f"{self._clustering.result.algorithm.about.name} · {place}"
        painter.setFont(text_font(_STYLE))
        painter.setPen(color(theme.muted))
        taken = painter.drawText(text, Qt.AlignmentFlag.AlignRight.value, place).width()
        painter.setPen(color(theme.text))
        painter.drawText(text.adjusted(0, 1.6 * _MARGIN, 0, 0), _WRAPPED, self._caption(step))
        painter.setFont(bold := text_font(_STYLE, bold=True))
        title, room = printable(str(self._replay[step].title)), text.width() - taken - _MARGIN
        painter.drawText(text, 0, QFontMetricsF(bold).elidedText(title, Qt.TextElideMode.ElideRight, room))
