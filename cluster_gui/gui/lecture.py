"""Lecture mode: the replay alone, on the whole screen, in type that the back row can read."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QSizePolicy, QWidget

from cluster_gui.charts.catalog import chart_figure, charts_at
from cluster_gui.charts.curves import criterion_figure
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.scatter import Scatter, scatter_figure, scene_slots
from cluster_gui.core.text import show, tr
from cluster_gui.gui.bridge import follow
from cluster_gui.gui.canvas.answering import Answering
from cluster_gui.gui.canvas.gliding import GlidingView
from cluster_gui.gui.canvas.picking import Placement
from cluster_gui.gui.canvas.view import PlotView
from cluster_gui.gui.panels.practice import PracticePanel
from cluster_gui.gui.widgets.controls import hint_label, label, text_button
from cluster_gui.gui.widgets.layouts import card, column, holding, row
from cluster_gui.gui.widgets.lazy import LiveWidget
from cluster_gui.gui.widgets.legend_strip import LegendStrip
from cluster_gui.gui.widgets.phase_slider import PhaseSlider
from cluster_gui.gui.widgets.pseudocode import Pseudocode
from cluster_gui.gui.widgets.step_grid import StepGrid
from cluster_gui.methods.arrangements import arrangements
from cluster_gui.methods.captions import unbroken
from cluster_gui.methods.questions import TypePoint
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Scene, StepTable
from cluster_gui.summary.settings import stated_settings
from cluster_gui.workspace.clustering import Clustering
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
_WORTH_REARRANGING = 1.4  # A table is folded or turned only for type this much larger.
_MOST_BESIDE_A_CURVE = 6  # Columns. A wider table sends the criterion under the plot.
_OPTION_EMS = 34  # A row of a question's buttons.
_CAPTION_SHARE, _CODE_SHARE = 0.22, 0.36  # Of the height, at most.
_WITHIN_A_WORD = re.compile(r"(?<=[\u4e00-\u9fff])(?=[\u4e00-\u9fff])")  # Where Chinese would break a line.


class Lecture(LiveWidget):
    """A window of its own, so that the workbench is just as it was afterwards."""

    follows = Topic.SCENE | Topic.RESULT | Topic.VIEW | Topic.PLACES | Topic.PRACTICE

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
        self.table_title, self.table = label(kind="muted", wrap=True), StepGrid()
        self.criterion = label(kind="strong")
        self.code = Pseudocode()
        self._fitted_code: object = None
        self._step_table: StepTable | None = None
        self.slider = PhaseSlider(workspace.player)
        self.position = label(kind="muted")
        self.question = PracticePanel(workspace, _OPTION_EMS)
        self.question.refreshed.connect(self._take_keys)
        self.question.refreshed.connect(self._fit_type)
        self._answering = Answering(workspace, self.plot)
        self.plot.clicked.connect(self._answer)
        self.your_turn = text_button("link", tr("Your turn"), "Ctrl+T")
        self.your_turn.clicked.connect(lambda: workspace.toggle_practice())
        self.leave = text_button("link", tr("Esc to leave"))
        self.leave.clicked.connect(self.close)
        self._lay_out()
        for part in self.findChildren(QWidget):
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # A clicker's keys must always reach the lecture.
        self.question.typed.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        follow(self, workspace, Topic.REPLAY, self._show_place)

    def begin(self, screen: QScreen) -> None:
        """At the step on show, or else at the first."""
        if self.workspace.scene is None:
            self.workspace.player.go(0)
        self.setGeometry(screen.geometry())
        self.showFullScreen()
        self.activateWindow()
        self._take_keys()
        self._show_place()

    def refresh(self) -> None:
        workspace, player, clustering = self.workspace, self.workspace.player, self.workspace.clustering
        if clustering is None:
            self.close()
            return
        result, scene, view = clustering.result, workspace.scene, workspace.view
        self.method.setText(str(result.algorithm.about.name))
        self.settings.setText(_settings(result))
        self._show_practice()
        self._figures.setVisible(player.replay is not None)
        if player.replay is None:
            self.title.setText(tr("Recording…"))
            return
        self._tell(scene or player.replay[-1], clustering)
        is_asking = workspace.practice.is_on  # A chart would give the answer away.
        criterion = None if is_asking else criterion_figure(player.replay, player.step)
        below: Figure | None = None
        if criterion and self._step_table and min(self._step_table.values.shape) > _MOST_BESIDE_A_CURVE:
            below, criterion = replace(criterion, note=criterion.name), None
        charts = [] if is_asking else charts_at(result, scene)
        # A step without a table leaves that half of the screen to the chart.
        is_beside = bool(charts) and not (criterion or self._step_table)
        self._curve_card.setVisible(criterion is not None or is_beside)
        if not is_beside:
            self._show_card(criterion)
        self.chart.setVisible(bool(charts or below) and not is_beside)
        plot_tells_less = result.data.is_matrix or len(result.data.axes) == 1
        self._pictures.setStretchFactor(self.chart, 5 if plot_tells_less else 3)
        self._fit_type()

        def draw() -> tuple[Scatter, Figure | None]:
            chart = chart_figure(clustering, charts[0], scene) if charts else below
            return scatter_figure(clustering.document, clustering, view, scene, wait=False), chart

        self.rebuild(
            draw, partial(self._show_figures, self._show_card if is_beside else self.chart.show_figure)
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, player, practice = event.key(), self.workspace.player, self.workspace.practice
        if practice.is_on and _MOVES.get(key) == 1:
            practice.advance()
        elif key in _MOVES:
            player.move(_MOVES[key])
        elif key in _ENDS:
            player.go(_ENDS[key])
        elif key == Key.Key_F6:
            player.toggle()
        elif key == Key.Key_T and event.modifiers() == Qt.KeyboardModifier.ControlModifier:
            self.workspace.toggle_practice()
        elif key in (Key.Key_Return, Key.Key_Enter):
            self.question.keyPressEvent(event)
        elif key == Key.Key_Escape and practice.is_on:
            practice.stop()
        elif key in (Key.Key_Escape, Key.Key_F11):
            self.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_type()

    def _lay_out(self) -> None:
        heading = row(self.method, 16, self.settings, margins=(30, 16, 16, 0))
        heading.setStretchFactor(self.settings, 1)
        pictures = self._pictures = column(heading, self.plot, self.legend, self.chart)
        pictures.setStretchFactor(self.plot, 4)
        self.curve.setMinimumWidth(1)  # On a small screen its card is narrower than a plot's usual least.
        self._curve_card = card(self.criterion, self.curve)
        self._tabled = holding(column(self.table_title, self.table))
        figures = row(self._tabled, self._curve_card, spacing=16)
        figures.setStretchFactor(self._tabled, 2)
        figures.setStretchFactor(self._curve_card, 1)
        self._figures = holding(figures)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        notes = column(
            self.question,
            self.title,
            self.caption,
            self._figures,
            self.code,
            margins=(32, 20, 32, 16),
            spacing=14,
        )
        notes.setStretchFactor(self._figures, 1)
        self._notes, left = holding(notes), holding(pictures)
        self._notes.setObjectName("notes")
        for part in (left, self._notes, self._figures, self._tabled, self._curve_card):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._footer = holding(
            row(self.slider, self.position, self.your_turn, self.leave, margins=(30, 10, 30, 10), spacing=24)
        )
        halves = row(left, self._notes, spacing=0)
        layout = column(halves, self._footer, spacing=0)
        layout.setStretchFactor(halves, 1)
        self.setLayout(layout)

    def _show_practice(self) -> None:
        """A question stands in for the words of the step that it hides."""
        practice = self.workspace.practice
        self._take_keys()
        self.question.setVisible(practice.is_on)
        self.your_turn.setVisible(practice.is_possible)
        self.code.setVisible(not practice.is_on)
        for words in (self.title, self.caption):
            words.setVisible(practice.scene is None)

    def _take_keys(self) -> None:
        """Unless an answer is to be typed. A button would take a clicker's arrows and Space for itself."""
        practice = self.workspace.practice
        is_typing = practice.is_open and isinstance(practice.question, TypePoint)
        (self.question.typed if is_typing else self).setFocus()

    def _answer(self, x: float, y: float) -> None:
        figure, frame = self.plot.figure, self.plot.frame
        if isinstance(figure, Scatter) and frame:
            self._answering.click(Placement(figure.document, figure.plane, frame), x, y)

    def _tell(self, scene: Scene, clustering: Clustering) -> None:
        self.title.setText(str(scene.title))
        self.caption.setText(unbroken(str(scene.caption)))
        self.code.show_code(clustering.result.pseudocode, scene.line)
        self._tabled.setVisible(scene.table is not None)
        self._step_table = scene.table
        self.table.slots = scene_slots(clustering, scene)
        self.table_title.setText(str(scene.table.title) if scene.table else "")

    def _show_figures(
        self, show_chart: Callable[[Figure | None], None], figures: tuple[Scatter, Figure | None]
    ) -> None:
        scatter, chart = figures
        self.plot.show_figure(replace(scatter, legend=(), keeps_legend_room=False))
        self.legend.explain(scatter)
        show_chart(chart)

    def _show_card(self, figure: Figure | None) -> None:
        self.criterion.setText(str(figure.name) if figure else "")
        self.curve.show_figure(figure)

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
            (self.question, 0.75),
            (self.question.prompt, 1),
        ]:
            _set_type(part, round(size * em))
        self.question.end.setIconSize(QSize(em, em))
        self.slider.setFixedHeight(round(1.3 * em))
        self.legend.setFixedHeight(em)
        self.position.setMinimumWidth(3 * em)
        for view, size in [(self.plot, 0.8), (self.chart, 0.7), (self.curve, 0.7)]:
            view.set_font_pixels(round(size * em))
        width, sizes = self.width() // 2 - 64, range(em, round(_SMALLEST * em) - 1, -2)
        tallest = _CAPTION_SHARE * self.height() / (2 if self.workspace.practice.is_on else 1)
        _shrink(self.caption, sizes, lambda: self.caption.heightForWidth(width) <= tallest)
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
        """In the largest type at which some arrangement of it fits; or else at its smallest, to scroll."""
        room, best, largest = self.table.size(), table, 0
        for arranged in arrangements(table):
            self.table.show_table(arranged)
            needs = {pixels: self.table.size_at(pixels) for pixels in sizes}
            fitting = max(
                (pixels for pixels in sizes if needs[pixels].boundedTo(room) == needs[pixels]), default=0
            )
            if fitting > _WORTH_REARRANGING * largest:
                best, largest = arranged, fitting
            elif not largest and needs[sizes[-1]].width() <= room.width():
                best = arranged
            if _WORTH_REARRANGING * largest >= sizes[0]:
                break
        self.table.set_type(largest or sizes[-1])
        self.table.show_table(best)


def _settings(result: Result) -> str:
    """Without the remark on estimates."""
    phrases = [
        each._replace(estimated=False).phrase()
        for each in stated_settings(result)
        if not (each.parameter.advanced and each.estimated)
    ]
    return _WITHIN_A_WORD.sub("\N{WORD JOINER}", unbroken(show(phrases)))


def _shrink(part: QWidget, sizes: range, fits: Callable[[], bool]) -> None:
    for pixels in sizes:
        _set_type(part, pixels)
        if fits():
            return


def _set_type(part: QWidget, pixels: int) -> None:
    """By a style sheet, since under one a font does not reach a widget's children."""
    if part.styleSheet() != (sheet := f"QWidget {{ font-size: {pixels}px; }}"):
        part.setStyleSheet(sheet)
