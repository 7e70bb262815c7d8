"""Finding rows by where they are on the page."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage

from cluster_gui.charts.figure import Frame
from cluster_gui.charts.pinning import placeable_marks, plotted
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.marks import Highlight
from cluster_gui.data.projection import Plane
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.placing import given_points

PICK_RADIUS = 9
_RING_RADIUS = 16  # Takes in the ring of a center.


@dataclass(frozen=True, eq=False)
class Placement:
    """A document as it lies on the page. A plain value, so that a worker can search it."""

    document: Document
    plane: Plane
    frame: Frame

    def is_current(self, document: Document) -> bool:
        """Whether this placement's row numbers hold for `document`."""
        return self.document.table is document.table

    def on_page(self, rows: Ints) -> tuple[Floats, Floats]:
        return self.frame.x(self.plane.x.values[rows]), self.frame.y(self.plane.y.values[rows])

    def nearest_row(self, position: QPointF, among: Ints | None = None) -> Ints:
        """The row under the mouse, or none."""
        if among is None:
            left, top = self.frame.data_at(position - QPointF(PICK_RADIUS, PICK_RADIUS))
            right, bottom = self.frame.data_at(position + QPointF(PICK_RADIUS, PICK_RADIUS))
            among = self.plane.rows_within(left, right, bottom, top)
        x, y = self.on_page(among)
        distances = np.hypot(x - position.x(), y - position.y())
        near = np.flatnonzero(distances <= PICK_RADIUS)
        return among[near[[distances[near].argmin()]]] if len(near) else near

    def nearest_group(self, position: QPointF, groups: Sequence[Floats]) -> int | None:
        """Which group of encoded points has one under the mouse, if any."""
        owners = np.repeat(np.arange(len(groups)), list(map(len, groups)))
        for mark in placeable_marks([Highlight(np.vstack(groups))], self.plane):
            assert isinstance(mark, Highlight)
            x, y = plotted(mark.positions, self.plane)
            distances = np.hypot(self.frame.x(x) - position.x(), self.frame.y(y) - position.y())
            if (near := np.flatnonzero(distances <= _RING_RADIUS * self.frame.style.scale)).size:
                return int(owners[near[distances[near].argmin()]])
        return None

    def rows_under(self, mask: QImage) -> Ints:
        """The visible rows that lie on the painted part of a page-sized, 8-bit mask."""
        painted = np.frombuffer(mask.constBits(), np.uint8).reshape(mask.height(), mask.bytesPerLine())
        rows = self.plane.rows_within(*self.frame.limits)
        x, y = self.on_page(rows)
        down = y.astype(np.int64).clip(0, mask.height() - 1)
        across = x.astype(np.int64).clip(0, mask.width() - 1)
        return np.compress(painted[down, across], rows)

    def given_places(self, document: Document) -> dict[str, Floats]:
        """Where on the page the points of `document`'s parameters are."""
        if self.plane.data is None or self.plane.weights is None or not self.is_current(document):
            return {}
        places = {}
        for name, points in given_points(document).items():
            with suppress(UserError):  # The run says what is wrong with them.
                x, y = self.plane.place(self.plane.data.encoding.encode_cells(points)).T
                places[name] = np.column_stack([self.frame.x(x), self.frame.y(y)])
        return places
