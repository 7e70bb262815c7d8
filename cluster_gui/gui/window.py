"""The main window. Its contents are built anew when the language or theme changes; its state is not."""

from importlib.metadata import version

from PySide6.QtCore import QByteArray, QCoreApplication, QLibraryInfo, QSize, Qt, QTimer, QTranslator
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMenuBar, QMessageBox

from cluster_gui.core.text import language, set_language, tr
from cluster_gui.gui.actions import Actions
from cluster_gui.gui.bridge import cancel_all
from cluster_gui.gui.chart_export import ChartExporter
from cluster_gui.gui.controller import Controller, Tool
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.menus import TOOLBAR, TOOLBAR_END, menu_table
from cluster_gui.gui.opening import Opener
from cluster_gui.gui.panels.fields import Typing
from cluster_gui.gui.player import Player
from cluster_gui.gui.projects import Projects
from cluster_gui.gui.settings import chosen, preferred_language, settings
from cluster_gui.gui.status import StatusBar
from cluster_gui.gui.theme import apply_theme
from cluster_gui.gui.workbench import WIDTHS, Workbench

_FIRST_SIZE = QSize(1400, 820)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.controller = controller = Controller(self)
        self.player = Player(controller)
        self.exporter = Exporter(self, controller)
        self.chart_exporter = ChartExporter(self)
        self.projects = Projects(self)
        self.opener = Opener(self, controller, self.projects)
        self.folded: set[str] = set(str(settings().value("folded", "")).split())
        self._qt_texts = QTranslator(self)
        self.setAcceptDrops(True)
        self._build()
        geometry, room = settings().value("geometry"), self.screen().availableSize()
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_FIRST_SIZE.boundedTo(room * 0.9))
            if room.width() <= _FIRST_SIZE.width() or room.height() <= _FIRST_SIZE.height() + 40:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        for signal in (
            controller.document_changed,
            controller.result_changed,
            controller.selection_changed,
            controller.tool_changed,
            self.projects.changed,
        ):
            signal.connect(self._refresh)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._rebuild)

    def prefer(self, key: str, value: str) -> None:
        settings().setValue(key, value)
        QTimer.singleShot(0, self, self._rebuild)  # Not while the menu that asked is still at work.

    def toggle_part(self, name: str) -> None:
        self.folded ^= {name}
        self._fold()

    def fit_plots(self) -> None:
        for plot in self.workbench.page.plots():
            plot.fit()

    def back_out(self) -> None:
        """Escape undoes the most recent kind of engagement: work, then replay, selection and tool."""
        controller = self.controller
        if self.status.working():
            self.status.stop_work()
        elif controller.scene:
            self.player.go(-1)
        elif len(controller.selection):
            controller.select(controller.selection[:0])
        else:
            controller.set_tool(Tool.MOVE)

    def show_about(self) -> None:
        text = tr(
            "Cluster Workbench {version}, under the MIT license. "
            "Built on Qt for Python, pyqtgraph, NumPy and Numba.",
            version=version("cluster-gui"),
        )
        box = QMessageBox(QMessageBox.Icon.NoIcon, tr("About Cluster Workbench"), text, parent=self)
        box.setIconPixmap(self.windowIcon().pixmap(64))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()) or event.mimeData().text().strip():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # After a move, a spreadsheet would delete its cells.
        event.accept()
        self.opener.open_mime(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if export := self.exporter.unfinished():
            event.ignore()
            export.destroyed.connect(self._close_again)
        elif self.projects.may_close():
            self.shut_down()
        else:
            event.ignore()

    def shut_down(self) -> None:
        settings().setValue("geometry", self.saveGeometry())
        settings().setValue("folded", " ".join(self.folded))
        self.player.stop()
        cancel_all()
        self.projects.shut_down()

    def _close_again(self) -> None:
        """Unless the export has left a message to read."""
        if not any(box.isVisible() for box in self.findChildren(QMessageBox)):
            QTimer.singleShot(0, self, self.close)

    def _build(self) -> None:
        set_language(preferred_language())
        self._qt_texts.load(
            f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        )
        QCoreApplication.installTranslator(self._qt_texts)
        apply_theme(chosen("theme"))
        self.setMenuBar(QMenuBar())
        self.commands = Actions(self.menuBar(), menu_table(self))
        self.commands.starting.connect(self._take_typed)
        self.toolbar = self.commands.toolbar(TOOLBAR, TOOLBAR_END)
        self.addToolBar(self.toolbar)
        self.workbench = Workbench(self.controller, self.player, self.commands)
        self.setCentralWidget(self.workbench)
        self.workbench.focus_center()
        self.status = StatusBar(self.controller, self.player)
        self.setStatusBar(self.status)
        self._refresh()

    def _rebuild(self) -> None:
        old = self.workbench
        sizes, tab, limits = old.sizes(), old.tabs.currentIndex(), old.plot_page.canvas.limits
        self.removeToolBar(self.toolbar)
        self.toolbar.deleteLater()
        self._build()
        self.controller.restate_problem()
        self.workbench.setSizes([size or usual for size, usual in zip(sizes, WIDTHS, strict=True)])
        self.workbench.tabs.setCurrentIndex(tab)
        self.workbench.plot_page.canvas.show_figure(old.plot_page.canvas.figure)
        self.workbench.plot_page.canvas.show_limits(limits)

    def _take_typed(self) -> None:
        for typing in self.workbench.findChildren(Typing):
            typing.hurry()

    def _fold(self) -> None:
        bench = self.workbench
        folded = self.folded if self.controller.document.table.columns else self.folded | {"right_panel"}
        for name, part in {
            "left_panel": bench.left_panel,
            "right_panel": bench.right_panel,
            "charts": bench.plot_page.charts,
        }.items():
            part.setVisible(name not in folded)

    def _refresh(self) -> None:
        self._fold()
        self.commands.update_states()
        self.setWindowTitle(" – ".join(filter(None, [self.projects.title, tr("Cluster Workbench")])))
