"""The first tab: the scatter, with its axes above it and the charts and timeline below."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSplitter, QWidget

from cluster_gui.charts.regions import has_regions
from cluster_gui.charts.scatter import Scatter, scatter_figure
from cluster_gui.core.arrays import sample_rows
from cluster_gui.core.table import Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.data.lexicons import encode_classes
from cluster_gui.data.projection import STRIP, AxisKey, EmbeddedAxis, axis_choices, axis_name
from cluster_gui.gui.bridge import follow
from cluster_gui.gui.canvas.canvas import Canvas
from cluster_gui.gui.pages.charts import ChartPane
from cluster_gui.gui.pages.page import Page
from cluster_gui.gui.pages.timeline import Timeline
from cluster_gui.gui.widgets.controls import Picker, label, show_text, tool_button
from cluster_gui.gui.widgets.layouts import STRETCH, column, row
from cluster_gui.gui.widgets.lazy import LiveWidget
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import SNAPPING_TOOLS, Tool, Workspace

_MOST_CLASSES = 30


class PlotPage(Page, LiveWidget):
    title = Text("Plot")
    manual = "guide.md#the-plot"
    follows = Topic.RESULT | Topic.VIEW | Topic.PLACES | Topic.SELECTION | Topic.SCENE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.canvas = Canvas(workspace)
        self.charts = ChartPane(workspace)
        self.timeline = Timeline(workspace)
        self.x_axis = Picker(tr("X axis"), partial(workspace.set_axis, 0))
        self.y_axis = Picker(tr("Y axis"), partial(workspace.set_axis, 1))
        self.z_axis = Picker(tr("Z axis"), partial(workspace.set_axis, 2))
        self._z_label = label("Z", "muted")
        self.color = Picker(tr("Color by"), lambda name: workspace.set_view(color=name))
        self.known_class = Picker(tr("Class of new points"), self._set_class)
        self._class_label = label(tr("Class"), "muted")
        self.regions = tool_button("texture-box", tr("Shade the region of each center"))
        self.regions.setCheckable(True)
        self.regions.clicked.connect(lambda: workspace.set_view(regions=self.regions.isChecked()))
        self.snap = tool_button("dots-grid", tr("Snap new points to a grid"))
        self.snap.setCheckable(True)
        self.snap.clicked.connect(workspace.set_snapping)
        self.fit = tool_button("fit-to-screen-outline", tr("Show all points"), self.canvas.fit)
        self.problem = label(kind="warning", wrap=True, selectable=True)
        self.problem.setMinimumWidth(340)
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._offered: object = None
        self._lay_out()
        follow(self, workspace, Topic.DOCUMENT | Topic.VIEW | Topic.TOOL, self._show_choices)
        self._show_choices()

    def refresh(self) -> None:
        workspace = self.workspace
        show_text(self.problem, workspace.problem)
        if not workspace.table.columns:
            self.canvas.show_figure(None)
            return
        if workspace.embedder.is_starting:
            return
        draw = partial(scatter_figure, workspace.document, workspace.clustering, workspace.view, wait=False)
        self.rebuild(partial(draw, workspace.scene, workspace.selection), self._show)

    def _show(self, figure: Scatter) -> None:
        self.canvas.show_figure(figure)
        if clustering := self.workspace.clustering:
            self.regions.setEnabled(figure.plane.shows_everything and has_regions(clustering.result))

    def _lay_out(self) -> None:
        choices = row(margins=(12, 4, 10, 0))
        labels = [
            label("X", "muted"),
            label("Y", "muted"),
            self._z_label,
            label(tr("Color"), "muted"),
            self._class_label,
        ]
        for name, picker in zip(
            labels, (self.x_axis, self.y_axis, self.z_axis, self.color, self.known_class), strict=True
        ):
            picker.setMaximumWidth(165)
            choices.addWidget(name)
            choices.addWidget(picker, 10)
            choices.addSpacing(4)
        choices.addLayout(row(STRETCH, self.snap, self.regions, self.fit), 1)
        upper = QWidget()
        overlaid = QGridLayout(upper)  # The message floats, so that the plot never moves under the mouse.
        overlaid.setContentsMargins(0, 0, 0, 0)
        overlaid.addWidget(self.canvas, 0, 0)
        overlaid.addWidget(self.problem, 0, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter)
        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=4)
        splitter.addWidget(upper)
        splitter.addWidget(self.charts)
        splitter.setCollapsible(0, False)
        splitter.setSizes([3800, 1700])
        layout = column(choices, splitter, self.timeline, spacing=2)
        layout.setStretchFactor(splitter, 1)
        self.setLayout(layout)

    def _show_choices(self) -> None:
        table, view = self.workspace.table, self.workspace.view
        if self._offered != self._offer_state():  # With thousands of columns it takes a while.
            self._offer_columns()
            self._offered = self._offer_state()
        self.regions.setChecked(view.regions)
        drawing = self.workspace.tool in (Tool.POINT, Tool.SPRAY)
        if drawing:
            classes = [(name, name) for name in _class_choices(table)]
            self.known_class.offer([(None, tr("None")), *classes], self.workspace.known_class)
            self._set_class(self.known_class.currentData())
        self.snap.setVisible(self.workspace.tool in SNAPPING_TOOLS)
        self.snap.setChecked(self.workspace.snaps)
        self.known_class.setVisible(drawing)
        self._class_label.setVisible(drawing)

    def _offer_state(self) -> object:
        """What the pickers of columns depend on, and what they show."""
        table, view = self.workspace.table, self.workspace.view
        picked = [each.currentIndex() for each in (self.x_axis, self.y_axis, self.z_axis, self.color)]
        return table.columns, table.feature_order, view.axes(table), view.color, picked

    def _offer_columns(self) -> None:
        table, view = self.workspace.table, self.workspace.view
        shown, choices = view.axes(table), axis_choices(table)
        self.x_axis.offer_values(_listed_axes(choices, shown, 0), shown[0], axis_name)
        is_solid = len(shown) == 3
        self.y_axis.offer_values(
            _listed_axes(choices if is_solid else [*choices, STRIP], shown, 1), shown[1], axis_name
        )
        if is_solid:
            self.z_axis.offer_values(_listed_axes(choices, shown, 2), shown[2], axis_name)
        self.z_axis.setVisible(is_solid)
        self._z_label.setVisible(is_solid)
        names = dict.fromkeys([*(each.name for each in table.having(Role.CLASS)), *table.by_name])
        self.color.offer_values([None, *names], view.color, lambda _: tr("Cluster"))

    def _set_class(self, name: str | None) -> None:
        self.workspace.known_class = name


def _listed_axes(choices: list[AxisKey], shown: tuple[AxisKey, ...], place: int) -> list[AxisKey]:
    """An embedding is listed once, by the axis that it has in this place."""
    return [
        key
        for key in choices
        if not isinstance(key, EmbeddedAxis) or key.number == place + 1 or key == shown[place]
    ]


def _class_choices(table: Table) -> list[str]:
    """The classes in use, and some numbers for new ones."""
    used = [encode_classes(each.take(sample_rows(len(table), 5000)))[1] for each in table.having(Role.CLASS)]
    return list(dict.fromkeys([*(used[0][:_MOST_CLASSES] if used else ()), *"123456"]))
