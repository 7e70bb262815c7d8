"""Exporting the charts on show: through the dialog, or straight to the clipboard."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage

from cluster_gui.charts.figure import Figure
from cluster_gui.charts.images import picture, save_image
from cluster_gui.charts.paper import ImageSettings, Paper, paper_for
from cluster_gui.charts.scatter import scatter_figure
from cluster_gui.core.text import tr
from cluster_gui.gui.dialogs.image import KINDS, ImageDialog
from cluster_gui.gui.pages.page import LazyWidget

if TYPE_CHECKING:
    from cluster_gui.gui.window import MainWindow

_WAIT_MS, _WAITS = 50, 40


class ChartExporter(QObject):
    """It remembers the last style, but not size or title, so that the figures of one paper match."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._settings, self._suffix = ImageSettings(), ".png"

    def ask(self) -> None:
        self._with_figures(self._open_dialog)

    def copy(self) -> None:
        self._with_figures(lambda figures: self._copy(figures[0], paper_for(figures[0], self._settings)))

    def _with_figures(self, use: Callable[[list[Figure]], object], waits: int = _WAITS) -> None:
        """Those on show, as zoomed, the one under the mouse first; never one that is out of date."""
        window, controller, page = self._window, self._window.controller, self._window.workbench.page
        window.player.stop()
        views = [view for view in (page, *page.findChildren(LazyWidget)) if view.isVisible()]
        if controller.runner.busy or controller.editing or any(view.worker.busy for view in views):
            if waits:
                QTimer.singleShot(_WAIT_MS, self, lambda: self._with_figures(use, waits - 1))
            else:
                controller.said.emit(tr("The chart is not ready yet. Export it once it has been drawn."))
            return
        plots = sorted(page.plots(), key=lambda plot: (not plot.underMouse(), plot.mapTo(page, QPoint()).y()))
        figures = [
            replace(plot.figure, bounds=plot.limits or plot.figure.bounds) for plot in plots if plot.figure
        ]
        if figures:
            use(figures)
        else:
            state = controller.document, controller.clustering, controller.view
            window.exporter.run(
                tr("Drawing the chart…"), lambda: scatter_figure(*state), lambda made: use([made])
            )

    def _open_dialog(self, figures: list[Figure]) -> None:
        dialog = ImageDialog(self._window, figures, self._settings, self._suffix)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def save() -> None:
            figure, paper, suffix = dialog.figure, dialog.paper, dialog.kind.currentData()
            kinds = {each: str(KINDS[each]) for each in (suffix, *KINDS)}
            if path := self._window.exporter.ask_path(tr("Export image"), figure.name, kinds):
                self._accept(dialog)
                self._window.exporter.write(path, lambda path: save_image(path, figure, paper))

        def copy() -> None:
            self._copy(dialog.figure, dialog.paper)
            self._accept(dialog)

        dialog.save_asked.connect(save)
        dialog.copy_asked.connect(copy)
        dialog.open()

    def _accept(self, dialog: ImageDialog) -> None:
        self._settings, self._suffix = (
            replace(dialog.settings, size=None, title=""),
            dialog.kind.currentData(),
        )
        dialog.accept()

    def _copy(self, figure: Figure, paper: Paper) -> None:
        def put(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._window.controller.said.emit(tr("Copied as a picture: {name}", name=figure.name))

        self._window.exporter.run(tr("Drawing the chart…"), lambda: picture(figure, paper), put)
