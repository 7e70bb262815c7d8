"""Lecture mode: the replay alone, on the whole screen, in type that the back row can read."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QSizePolicy, QWidget

from cluster_gui.charts.catalog import chart_figure, charts_at
from cluster_gui.charts.curves import criterion_figure
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.scatter import Scatter, scatter_figure
from cluster_gui.core.text import Text, show, tr
from cluster_gui.gui.bridge import follow
from cluster_gui.gui.canvas.gliding import GlidingView
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.widgets.controls import ElidedLabel, hint_label, label, text_button
from cluster_gui.gui.widgets.layouts import card, column, holding, row
from cluster_gui.gui.widgets.lazy import LiveWidget
from cluster_gui.gui.widgets.legend_strip import LegendStrip
from cluster_gui.gui.widgets.phase_slider import PhaseSlider
from cluster_gui.gui.widgets.pseudocode import Pseudocode
from cluster_gui.gui.widgets.step_grid import StepGrid, folded
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Scene, StepTable
from cluster_gui.summary.settings import settings_of
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

Key = Qt.Key
_MOVES: dict[int, int] = {
    **dict.fromkeys([Key.Key_PageDown, Key.Key_Right, Key.Key_Down, Key.Key_Space, Key.Key_F8], 1),
    **dict.fromkeys([Key.Key_PageUp, Key.Key_Left, Key.Key_Up, Key.Key_Backspace, Key.Key_F7], -1),
}
_ENDS: dict[int, int] = {Key.Key_Home: 0, Key.Key_End: -1}
_EMS_ACROSS, _EMS_DOWN = 56, 32  # The screen, in sizes of the caption's type.
_SMALLEST = 0.6  # Of that size. A table that needs less scrolls instead.
_MOST_FOLDS = 4
_CAPTION_SHARE, _CODE_SHARE = 0.22, 0.36  # Of the height, at most.


class Lecture(LiveWidget):
    """A window of its own, so that the workbench is just as it was afterwards."""

    follows = Topic.SCENE | Topic.RESULT | Topic.VIEW | Topic.PLACES

    def __init__(self, workspace: Workspace, owner: QWidget) -> None:
        super().__init__(workspace)
        self.setParent(owner, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setObjectName("slide")
        self.setWindowTitle(tr("Lecture mode"))
        self.method, self.settings = label(kind="strong"), hint_label()
        self.plot, self.chart, self.curve = GlidingView(), PlotView(), PlotView()
        self.legend = LegendStrip()
        self.title, self.caption = label(kind="strong", wrap=True), label(wrap=True)
        self.table_title, self.table = ElidedLabel("muted"), StepGrid()
        self.criterion = label(kind="strong")
        self.code = Pseudocode()
        self._fitted_code: object = None
        self._step_table: StepTable | None = None
        self.slider = PhaseSlider(workspace.player)
        self.position = label(kind="muted")
        self.leave = text_button("link", tr("Esc to leave"))
        self.leave.clicked.connect(self.close)
        self._lay_out()
        for part in self.findChildren(QWidget):
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # A clicker's keys must always reach the lecture.
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        follow(self, workspace, Topic.REPLAY, self._show_place)

    def begin(self, screen: QScreen) -> None:
        """At the step on show, or else at the first."""
        self.workspace.practice.stop()
        if self.workspace.scene is None:
            self.workspace.player.go(0)
        self.setGeometry(screen.geometry())
        self.showFullScreen()
        self.activateWindow()
        self.setFocus()
        self._show_place()

    def refresh(self) -> None:
        workspace, player, clustering = self.workspace, self.workspace.player, self.workspace.clustering
        if clustering is None:
            self.close()
            return
        result, scene, view = clustering.result, workspace.scene, workspace.view
        self.method.setText(str(result.algorithm.about.name))
        self.settings.setText(_settings(result))
        self._figures.setVisible(player.replay is not None)
        if player.replay is None:
            self.title.setText(tr("Recording…"))
            return
        self._tell(scene or player.replay[-1])
        criterion = criterion_figure(player.replay, player.step)
        self.criterion.setText(str(criterion.name) if criterion else "")
        self._curve_card.setVisible(criterion is not None)
        self.curve.show_figure(criterion)
        charts = charts_at(result, scene)
        self.chart.setVisible(bool(charts))
        self._fit_type()

        def draw() -> tuple[Scatter, Figure | None]:
            chart = chart_figure(clustering, charts[0], scene) if charts else None
            return scatter_figure(clustering.document, clustering, view, scene, wait=False), chart

        self.rebuild(draw, self._show_figures)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, player = event.key(), self.workspace.player
        if key in _MOVES:
            player.move(_MOVES[key])
        elif key in _ENDS:
            player.go(_ENDS[key])
        elif key == Key.Key_F6:
            player.toggle()
        elif key in (Key.Key_Escape, Key.Key_F11):
            self.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_type()

    def _lay_out(self) -> None:
        heading = row(self.method, 16, self.settings, margins=(30, 16, 16, 0))
        heading.setStretchFactor(self.settings, 1)
        pictures = column(heading, self.plot, self.legend, self.chart)
        pictures.setStretchFactor(self.plot, 4)
        pictures.setStretchFactor(self.chart, 3)
        self._curve_card = card(self.criterion, self.curve)
        self._tabled = holding(column(self.table_title, self.table))
        figures = row(self._tabled, self._curve_card, spacing=16)
        figures.setStretchFactor(self._tabled, 2)
        figures.setStretchFactor(self._curve_card, 1)
        self._figures = holding(figures)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        notes = column(
            self.title, self.caption, self._figures, self.code, margins=(32, 20, 32, 16), spacing=14
        )
        notes.setStretchFactor(self._figures, 1)
        self._notes, left = holding(notes), holding(pictures)
        self._notes.setObjectName("notes")
        for part in (left, self._notes, self._figures, self._tabled, self._curve_card):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._footer = holding(
            row(self.slider, self.position, self.leave, margins=(30, 10, 30, 10), spacing=24)
        )
        halves = row(left, self._notes, spacing=0)
        layout = column(halves, self._footer, spacing=0)
        layout.setStretchFactor(halves, 1)
        self.setLayout(layout)

    def _tell(self, scene: Scene) -> None:
        self.title.setText(str(scene.title))
        self.caption.setText(str(scene.caption))
        self.code.show_code(self.workspace.document.algorithm.about.pseudocode, scene.line)
        self._tabled.setVisible(scene.table is not None)
        self._step_table = scene.table
        self.table_title.setText(str(scene.table.title) if scene.table else "")

    def _show_figures(self, figures: tuple[Scatter, Figure | None]) -> None:
        scatter, chart = figures
        self.plot.show_figure(replace(scatter, legend=(), keeps_legend_room=False, note=""))
        self.legend.explain(scatter)
        self.chart.show_figure(chart)

    def _show_place(self) -> None:
        player = self.workspace.player
        self.slider.follow_player()
        self.position.setText(f"{player.step + 1} / {len(player.replay)}" if player.replay else "")

    def _fit_type(self) -> None:
        """As large as the screen allows; a long caption or a large table is set smaller until it fits."""
        em = max(12, min(self.width() // _EMS_ACROSS, self.height() // _EMS_DOWN))
        for part, size in [
            (self.method, 1.1),
            (self.title, 1.25),
            (self.settings, 0.7),
            (self.legend, 0.65),
            (self.table_title, 0.75),
            (self.criterion, 0.8),
            (self._footer, 0.7),
        ]:
            _set_type(part, round(size * em))
        self.slider.setFixedHeight(round(1.3 * em))
        self.legend.setFixedHeight(em)
        self.position.setMinimumWidth(3 * em)
        for view, size in [(self.plot, 0.8), (self.chart, 0.7), (self.curve, 0.7)]:
            view.set_font_pixels(round(size * em))
        width, sizes = self.width() // 2 - 64, range(em, round(_SMALLEST * em) - 1, -2)
        _shrink(
            self.caption, sizes, lambda: self.caption.heightForWidth(width) <= _CAPTION_SHARE * self.height()
        )
        if self._fitted_code != (em, self.code.lines):
            self._fitted_code = em, self.code.lines
            _shrink(
                self.code,
                sizes[3:],
                lambda: (
                    sum(line.heightForWidth(width) for line in self.code.lines) <= _CODE_SHARE * self.height()
                ),
            )
        for holder in (self, self._notes, self._figures, self._tabled):
            if layout := holder.layout():
                layout.activate()
        if self._step_table:
            self._fit_table(self._step_table, sizes[1:])

    def _fit_table(self, table: StepTable, sizes: range) -> None:
        """A long one is folded while it has room across, until it fits."""
        room, best = self.table.size(), (table, sizes[-1])
        for parts in range(1, _MOST_FOLDS + 1):
            self.table.show_table(shown := folded(table, parts))
            needs = {pixels: self.table.size_at(pixels) for pixels in sizes}
            narrow = [pixels for pixels in sizes if needs[pixels].width() <= room.width()]
            if not narrow:
                break
            best = shown, next((each for each in narrow if needs[each].height() <= room.height()), sizes[-1])
            if needs[sizes[-1]].height() <= room.height():
                break
        _set_type(self.table, best[1])
        self.table.show_table(best[0])


def _settings(result: Result) -> str:
    """The main ones, with numbers as short as in the captions."""
    return show(
        [
            Text("{name} = {value}", name=each.parameter.label, value=each.value)
            if isinstance(each.value, float)
            else each.phrase()
            for each in settings_of(result)
            if not each.parameter.advanced
        ]
    )


def _shrink(part: QWidget, sizes: range, fits: Callable[[], bool]) -> None:
    for pixels in sizes:
        _set_type(part, pixels)
        if fits():
            return


def _set_type(part: QWidget, pixels: int) -> None:
    """By a style sheet, since under one a font does not reach a widget's children."""
    if part.styleSheet() != (sheet := f"QWidget {{ font-size: {pixels}px; }}"):
        part.setStyleSheet(sheet)
