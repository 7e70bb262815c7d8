"""Answering a question of practice by a click on a plot."""

from functools import partial

from PySide6.QtCore import QObject

from cluster_gui.gui.bridge import follow, worker_of
from cluster_gui.gui.canvas.picking import Placement
from cluster_gui.methods.questions import Pick
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace


class Answering(QObject):
    def __init__(self, workspace: Workspace, plot: QObject) -> None:
        super().__init__(plot)
        self._practice = workspace.practice
        self._finder = worker_of(self)
        follow(self, workspace, Topic.PRACTICE, self._finder.cancel)

    def click(self, placement: Placement, x: float, y: float) -> None:
        """Choose the option that lies at these coordinates of the plot, if one does."""
        if isinstance(question := self._practice.question, Pick):
            groups = [option.positions for option in question.options]
            position = placement.frame.point(x, y)
            self._finder.start(partial(placement.nearest_group, position, groups), self._choose)

    def _choose(self, option: int | None) -> None:
        if option is not None:
            self._practice.choose(option)
