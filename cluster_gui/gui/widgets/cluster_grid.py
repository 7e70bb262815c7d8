"""A grid with a line for each cluster, linked to the window's selection."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from cluster_gui.charts.figure import Style
from cluster_gui.charts.lettering import BADGE, draw_badge
from cluster_gui.core.arrays import NOISE, UNREAD, Ints
from cluster_gui.core.text import tr
from cluster_gui.gui.bridge import follow, worker_of
from cluster_gui.gui.widgets.grid import LINE_HEIGHT, SheetGrid
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_INSTANT_ROWS = 200_000  # The clusters of more selected rows are found in a worker.
_MOST_LINES = 8
_WRAPPED_LINES = 60
_BADGE_ROOM, _BADGE_GAP, _CELL_MARGINS = 18, 6, 14
_FIGURE_ROOM = 18  # Around a size or share.
_TALLEST_NAME = 60


class ClusterGrid(SheetGrid):
    """A grid whose line i is cluster i. A line after the last cluster is the noise."""

    marks_changed = Signal()

    def __init__(self, workspace: Workspace, name: object, **shape: Any) -> None:
        super().__init__(name, **shape)
        self._workspace = workspace
        self._finder = worker_of(self)
        self.selected_clusters: Ints = np.arange(0)  # With NOISE, if it holds a selected row.
        self.picked.connect(self._select_lines)
        self.arranged.connect(self._follow_selection)
        follow(self, workspace, Topic.SELECTION, self._follow_selection)

    def _select_lines(self, lines: Ints) -> None:
        if clustering := self._workspace.clustering:
            select_clusters(self._workspace, np.where(lines < clustering.result.cluster_count, lines, NOISE))

    def _follow_selection(self) -> None:
        selection = self._workspace.selection
        find = partial(_clusters_among, self._workspace.clustering, selection)
        if len(selection) > _INSTANT_ROWS:
            self._finder.start(find, self._mark_clusters)
        else:
            self._finder.cancel()
            self._mark_clusters(find())

    def _mark_clusters(self, clusters: Ints) -> None:
        clustering = self._workspace.clustering
        count = clustering.result.cluster_count if clustering else 0
        self.selected_clusters = clusters
        self.mark(np.where(clusters == NOISE, count, clusters), reveal=True)
        self.marks_changed.emit()


class ClusterList(ClusterGrid):
    """The clusters with their badges, names and sizes. A few have no heading, and their names wrap."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Clusters"), most_lines=_MOST_LINES, stretch=0)
        self.setWordWrap(True)
        self.setIconSize(QSize(_BADGE_ROOM, _BADGE_ROOM))
        self.setItemDelegateForColumn(0, _BadgeDelegate(self))
        self.arranged.connect(lambda: self._fit_lines(self.columnWidth(0)))
        self.horizontalHeader().sectionResized.connect(self._follow_width)

    def _follow_width(self, place: int, _: int, width: int) -> None:
        """A stretched column still answers with its old width while it signals the new one."""
        if place == 0:
            self._fit_lines(width)

    def _fit_fields(self) -> None:
        super()._fit_fields()
        if self.sheet.count <= _MOST_LINES:  # Without headings, the figures alone decide the widths.
            for place, field in enumerate(self.sheet.fields[1:], 1):
                cells = map(field.cell, range(self.sheet.count))
                self.setColumnWidth(
                    place, max(map(self.fontMetrics().horizontalAdvance, cells), default=0) + _FIGURE_ROOM
                )

    def _fit_lines(self, width: int) -> None:
        count = len(self.lines)
        self.horizontalHeader().setVisible(count > _MOST_LINES)
        room = QRect(0, 0, width - _BADGE_ROOM - _CELL_MARGINS - _BADGE_GAP, 0)
        for row, line in enumerate(self.lines[:_WRAPPED_LINES].tolist()):
            text = self.fontMetrics().boundingRect(
                room, Qt.TextFlag.TextWordWrap, self.sheet.fields[0].cell(line)
            )
            self.setRowHeight(row, max(LINE_HEIGHT + 2, min(text.height(), _TALLEST_NAME) + 6))
        heading = self.horizontalHeader().height() if count > _MOST_LINES else 0
        lines = sum(map(self.rowHeight, range(min(count, _MOST_LINES))))
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policy.ScrollBarAsNeeded if heading else policy.ScrollBarAlwaysOff)
        self.setFixedHeight(heading + max(lines, LINE_HEIGHT) + 2 * self.frameWidth())


class _BadgeDelegate(QStyledItemDelegate):
    def __init__(self, grid: ClusterList) -> None:
        super().__init__(grid)
        self._grid = grid

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        field, line = self._grid.sheet.fields[0], int(self._grid.lines[index.row()])
        if field.numbers is not None and field.color and field.numbers[line] != NOISE:
            option.icon = _badge(line + 1, field.color(line))
            option.decorationSize = self._grid.iconSize()


@lru_cache(maxsize=256)
def _badge(number: int, ink: int) -> QIcon:
    side = 4 * _BADGE_ROOM  # Sharp on any screen.
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_badge(
            painter, Style(font_pixels=0.95 * side / BADGE), str(number), ink, QPointF(side / 2, side / 2)
        )
    return QIcon(pixmap)


def select_clusters(workspace: Workspace, clusters: Ints) -> None:
    if clustering := workspace.clustering:
        workspace.select_found(lambda: np.flatnonzero(np.isin(clustering.row_labels, clusters)))


def _clusters_among(clustering: Clustering | None, rows: Ints) -> Ints:
    if not clustering:
        return np.arange(0)
    touched = np.flatnonzero(np.bincount(clustering.row_labels[rows] - UNREAD)) + UNREAD
    return np.asarray(touched[touched != UNREAD])
