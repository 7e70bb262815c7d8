"""The first tab: the scatter, with its axes above it and the charts and timeline below."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSplitter, QWidget

from cluster_gui.charts.regions import has_regions
from cluster_gui.charts.scatter import Scatter, scatter_figure
from cluster_gui.core.arrays import sample_rows
from cluster_gui.core.table import Role, Table
from cluster_gui.core.text import tr
from cluster_gui.data.lexicons import encode_classes
from cluster_gui.data.projection import STRIP, axis_choices, axis_name, choose_axes
from cluster_gui.gui.canvas.canvas import Canvas
from cluster_gui.gui.controller import Controller, Tool
from cluster_gui.gui.pages.charts import ChartPane
from cluster_gui.gui.pages.page import LiveWidget, Page
from cluster_gui.gui.pages.timeline import Timeline
from cluster_gui.gui.player import Player
from cluster_gui.gui.widgets import STRETCH, Item, Picker, column, label, row, show_text, tool_button

_MOST_CLASSES = 30


class PlotPage(Page, LiveWidget):
    def __init__(self, controller: Controller, player: Player) -> None:
        super().__init__(controller)
        self.canvas = Canvas(controller)
        self.charts = ChartPane(controller)
        self.timeline = Timeline(controller, player)
        self.x_axis = Picker(tr("X axis"), lambda key: self._set_axes(key, self.y_axis.currentData()))
        self.y_axis = Picker(tr("Y axis"), lambda key: self._set_axes(self.x_axis.currentData(), key))
        self.color = Picker(tr("Color by"), lambda name: controller.set_view(color=name))
        self.known_class = Picker(tr("Class of new points"), self._set_class)
        self._class_label = label(tr("Class"), "muted")
        self.regions = tool_button("texture-box", tr("Shade the region of each center"))
        self.regions.setCheckable(True)
        self.regions.clicked.connect(self._set_regions)
        self.fit = tool_button("fit-to-screen-outline", tr("Show all points"), self.canvas.fit)
        self.problem = label(kind="warning", wrap=True, selectable=True)
        self.problem.setMinimumWidth(340)
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._lay_out()
        for signal in (controller.view_changed, controller.selection_changed, controller.scene_changed):
            signal.connect(self.outdate)
        for signal in (controller.document_changed, controller.view_changed, controller.tool_changed):
            signal.connect(self._show_choices)
        self._show_choices()

    def title(self) -> str:
        return tr("Plot")

    def refresh(self) -> None:
        controller = self.controller
        show_text(self.problem, controller.problem)
        if not controller.document.table.columns:
            self.canvas.show_figure(None)
            return
        state = (
            controller.document,
            controller.clustering,
            controller.view,
            controller.scene,
            controller.selection,
        )
        self.rebuild(lambda: scatter_figure(*state), self._show)

    def _show(self, figure: Scatter) -> None:
        self.canvas.show_figure(figure)
        if clustering := self.controller.clustering:
            self.regions.setEnabled(figure.plane.shows_everything and has_regions(clustering.result))

    def _lay_out(self) -> None:
        pickers: list[Item] = [
            label("X", "muted"),
            self.x_axis,
            4,
            label("Y", "muted"),
            self.y_axis,
            4,
            label(tr("Color"), "muted"),
            self.color,
        ]
        choices = row(
            *pickers,
            4,
            self._class_label,
            self.known_class,
            STRETCH,
            self.regions,
            self.fit,
            margins=(12, 4, 10, 0),
        )
        for picker in (self.x_axis, self.y_axis, self.color, self.known_class):
            picker.setMaximumWidth(165)
            choices.setStretchFactor(picker, 10)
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
        table, view = self.controller.document.table, self.controller.view
        x, y = choose_axes(table, view.x, view.y)
        axes = [(key, axis_name(key)) for key in axis_choices(table)]
        self.x_axis.offer(axes, x)
        self.y_axis.offer([*axes, (STRIP, axis_name(STRIP))], y)
        columns = [
            *table.having(Role.CLASS),
            *(each for each in table.columns if each.role is not Role.CLASS),
        ]
        self.color.offer([(None, tr("Cluster")), *((each.name, each.name) for each in columns)], view.color)
        self.regions.setChecked(view.regions)
        drawing = self.controller.tool in (Tool.POINT, Tool.SPRAY)
        if drawing:
            self.known_class.offer(
                [(None, tr("None")), *((name, name) for name in _class_choices(table))],
                self.canvas.known_class,
            )
            self._set_class(self.known_class.currentData())
        self.known_class.setVisible(drawing)
        self._class_label.setVisible(drawing)

    def _set_axes(self, x: str | int, y: str | int) -> None:
        self.controller.set_view(x=x, y=y)

    def _set_regions(self, shaded: bool) -> None:
        self.controller.set_view(regions=shaded)

    def _set_class(self, name: str | None) -> None:
        self.canvas.known_class = name


def _class_choices(table: Table) -> list[str]:
    """The classes in use, and some numbers for new ones."""
    used = [encode_classes(each.take(sample_rows(len(table), 5000)))[1] for each in table.having(Role.CLASS)]
    return list(dict.fromkeys([*(used[0][:_MOST_CLASSES] if used else ()), *"123456"]))
