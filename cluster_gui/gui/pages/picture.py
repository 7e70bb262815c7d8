"""The tab of a picture: the original beside its clusters, and a scatter of its colors."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from cluster_gui.charts.pictures import PictureFigure, picture_figure
from cluster_gui.charts.scatter import scatter_figure
from cluster_gui.core.text import Text, tr
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.pages.page import Page
from cluster_gui.gui.pages.timeline import Timeline
from cluster_gui.gui.widgets.controls import Picker, label, pills, show_text
from cluster_gui.gui.widgets.layouts import STRETCH, column, row
from cluster_gui.gui.widgets.lazy import LiveWidget
from cluster_gui.workspace.document import View
from cluster_gui.workspace.positions import position_share, with_position_share
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_POSITION_SHARES = (0.1, 0.25, 0.5, 1.0, 2.0)
_AS_CLASSES = "picture as classes"
_SHOWN = Topic.DOCUMENT | Topic.RESULT | Topic.SELECTION | Topic.SCENE


class PicturePage(Page, LiveWidget):
    title = Text("Picture")
    manual = "guide.md#pictures"
    follows = _SHOWN

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.pictures, self.colors = PlotView(), _Colors(workspace)
        self.pictures.clicked.connect(self._select)
        self.kind = pills(tr("Picture"))
        for name in (tr("Clusters' colors"), tr("Class map")):
            self.kind.addTab(name)
        self.kind.setCurrentIndex(workspace.choices.get(_AS_CLASSES, 0))
        self.kind.currentChanged.connect(partial(self.choose, _AS_CLASSES))
        tip = tr(
            "Cluster on where a pixel is too. At 100%, the longer side counts as much as black to white."
        )
        self.position = Picker(tr("Position"), self._weigh_position, tip)
        self.problem = label(kind="warning", wrap=True)
        self.timeline = Timeline(workspace)
        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=4)
        splitter.addWidget(self.pictures)
        splitter.addWidget(self.colors)
        splitter.setContentsMargins(12, 0, 12, 0)
        splitter.setCollapsible(0, False)
        splitter.setSizes([3400, 2100])
        choices = row(
            self.kind, STRETCH, label(tr("Position"), "muted"), self.position, margins=(12, 6, 12, 0)
        )
        layout = column(choices, self.problem, splitter, self.timeline, spacing=2)
        layout.setStretchFactor(splitter, 1)
        self.setLayout(layout)

    def applies(self) -> bool:
        return self.workspace.table.picture is not None

    def refresh(self) -> None:
        if not self.applies():
            return
        workspace, as_classes = self.workspace, bool(self.kind.currentIndex())
        document, clustering, scene = workspace.document, workspace.clustering, workspace.scene
        selection, share = workspace.selection, position_share(document)
        shares = [(each, f"{each:.0%}") for each in sorted({*_POSITION_SHARES, share} - {0})]
        self.position.offer([(0.0, tr("Not used")), *shares], share)
        show_text(self.problem, workspace.problem)
        draw = partial(picture_figure, document.table, clustering, scene, selection, as_classes=as_classes)
        self.rebuild(draw, self.pictures.show_figure)

    def _select(self, x: float, y: float) -> None:
        if isinstance(figure := self.pictures.figure, PictureFigure) and figure.table is self.workspace.table:
            self.workspace.select(figure.row_at(x, y))

    def _weigh_position(self, share: float) -> None:
        self.workspace.change(with_position_share(self.workspace.document, share))


class _Colors(LiveWidget):
    """The scatter has a worker of its own, so that the picture need not wait for it."""

    follows = _SHOWN

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot = PlotView()
        self.setLayout(column(self.plot))

    def refresh(self) -> None:
        shown = self.workspace
        draw = partial(scatter_figure, shown.document, shown.clustering, View(), shown.scene, shown.selection)
        self.rebuild(draw, lambda figure: self.plot.show_figure(replace(figure, equal_units=False)))
