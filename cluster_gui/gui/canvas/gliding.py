"""A plot whose centers glide from one step of a replay to the next."""

from dataclasses import replace

from PySide6.QtCore import QEasingCurve, QVariantAnimation

from cluster_gui.charts.figure import Figure
from cluster_gui.charts.scatter import Scatter
from cluster_gui.core.marks import Centers
from cluster_gui.gui.canvas.view import PlotView

_GLIDE_MS = 350


class GlidingView(PlotView):
    def __init__(self) -> None:
        super().__init__()
        self._left: Centers | None = None
        self.glide = QVariantAnimation(self)
        self.glide.setStartValue(0.0)
        self.glide.setEndValue(1.0)
        self.glide.setDuration(_GLIDE_MS)
        self.glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.glide.valueChanged.connect(self._repaint)

    def show_figure(self, figure: Figure | None) -> None:
        old, new = _centers(self.figure and self.in_motion(self.figure)), _centers(figure)
        is_same_view = self.figure and figure and self.figure.subject == figure.subject
        self.glide.stop()
        if (
            is_same_view
            and old
            and new
            and old.positions.shape == new.positions.shape
            and (old.positions != new.positions).any()
        ):
            self._left = old
            self.glide.start()
        super().show_figure(figure)

    def in_motion(self, figure: Figure) -> Figure:
        goal = _centers(figure)
        if not (
            isinstance(figure, Scatter)
            and goal
            and self._left
            and self.glide.state() is self.glide.State.Running
        ):
            return figure
        start = self._left.positions
        moving = replace(goal, positions=start + self.glide.currentValue() * (goal.positions - start))
        return replace(figure, marks=[moving if mark is goal else mark for mark in figure.marks])

    def _repaint(self) -> None:
        self.scene().update()


def _centers(figure: Figure | None) -> Centers | None:
    """Those of a step, in a view where the way between two places is a straight line."""
    if not (isinstance(figure, Scatter) and figure.is_step and figure.plane.weights is not None):
        return None
    return next((mark for mark in figure.marks if isinstance(mark, Centers)), None)
