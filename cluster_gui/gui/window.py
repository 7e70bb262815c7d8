"""The main window. Its contents are built anew when the language or theme changes; its state is not."""

from importlib.metadata import version

from PySide6.QtCore import QByteArray, QCoreApplication, QLibraryInfo, QSize, Qt, QTimer, QTranslator
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMenuBar

from cluster_gui.core.text import language, set_language, tr
from cluster_gui.gui.actions import Actions, Menu
from cluster_gui.gui.bridge import follow, gui_thread
from cluster_gui.gui.dialogs.manual import ManualWindow
from cluster_gui.gui.dialogs.messages import message_box, open_messages
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.exports import export_menu
from cluster_gui.gui.lecture import Lecture
from cluster_gui.gui.menus import (
    FILE_TOOLBAR,
    TOOLBAR,
    TOOLBAR_END,
    cluster_menu,
    edit_menu,
    file_menu,
    help_menu,
    tools_menu,
    view_menu,
)
from cluster_gui.gui.opening import Opener
from cluster_gui.gui.panels.fields import Typing
from cluster_gui.gui.projects import Projects
from cluster_gui.gui.settings import chosen, preferred_language, recovery_folder, settings
from cluster_gui.gui.status import StatusBar
from cluster_gui.gui.theme import themed
from cluster_gui.gui.widgets.grid import TypedGrid
from cluster_gui.gui.workbench import WIDTHS, Workbench
from cluster_gui.workspace.topics import Topic
from cluster_gui.workspace.workspace import Workspace

_FIRST_SIZE = QSize(1400, 820)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = Workspace(gui_thread(), recovery_folder())
        self.exporter = Exporter(self, self.workspace)
        self.projects = Projects(self.exporter)
        self.opener = Opener(self, self.workspace, self.projects)
        self.folded: set[str] = set(str(settings().value("folded", "")).split())
        self._qt_texts = QTranslator(self)
        self.setAcceptDrops(True)
        self._build()
        geometry, room = settings().value("geometry"), self.screen().availableSize()
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_FIRST_SIZE.boundedTo(room * 0.9))
            if room.width() <= _FIRST_SIZE.width() or room.height() <= _FIRST_SIZE.height() + 40:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        shown = Topic.DOCUMENT | Topic.RESULT | Topic.VIEW | Topic.SELECTION | Topic.TOOL | Topic.SAVED
        follow(self, self.workspace, shown | Topic.PRACTICE, self._refresh)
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

    def lecture(self) -> None:
        Lecture(self.workspace, self).begin(self.screen())

    def show_manual(self, address: str) -> None:
        (self._open_manual() or ManualWindow(self)).open_at(address)

    def show_about(self) -> None:
        text = tr(
            "Cluster Workbench {version}, under the MIT license. "
            "Built on Qt for Python, pyqtgraph, NumPy and Numba.",
            version=version("cluster-gui"),
        )
        box = message_box(self, text)
        box.setWindowTitle(tr("About Cluster Workbench"))
        box.setIconPixmap(self.windowIcon().pixmap(64))
        box.open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        mime = event.mimeData()
        if any(url.isLocalFile() for url in mime.urls()) or mime.text().strip() or mime.hasImage():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # After a move, a spreadsheet would delete its cells.
        event.accept()
        self.opener.open_mime(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        self._take_typed()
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
        self.workspace.shut_down()
        self.projects.shut_down()

    def _open_manual(self) -> ManualWindow | None:
        return next((each for each in self.findChildren(ManualWindow) if each.isVisible()), None)

    def _close_again(self) -> None:
        """Unless the export has left a message to read."""
        if not open_messages(self):
            QTimer.singleShot(0, self, self.close)

    def _menus(self) -> list[Menu]:
        exports = export_menu(self.exporter, lambda: self.workbench.page)
        return [
            file_menu(self.opener, self.projects, exports, self.close),
            edit_menu(self.workspace, self.opener),
            tools_menu(self.workspace),
            cluster_menu(self.exporter, lambda: self.workbench.suggest()),
            view_menu(
                self.workspace, self.fit_plots, self.folded, self.toggle_part, self.prefer, self.lecture
            ),
            help_menu(self.show_manual, lambda: self.workbench.manual_address(), self.show_about),
        ]

    def _build(self) -> None:
        set_language(preferred_language())
        self._qt_texts.load(
            f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        )
        QCoreApplication.installTranslator(self._qt_texts)
        with themed(chosen("theme"), chosen("text_size")):
            self.setMenuBar(QMenuBar())
            self.commands = Actions(self.menuBar(), self.workspace, self._menus())
            self.commands.starting.connect(self._take_typed)
            self.toolbar = self.commands.toolbar()
            self._tools: list[list[str]] = []
            self.addToolBar(self.toolbar)
            self.workbench = Workbench(self.workspace, self.commands, self.opener.open_sheet)
            self.setCentralWidget(self.workbench)
            self.workbench.focus_center()
            self.status = StatusBar(self.workspace, self.commands)
            self.setStatusBar(self.status)
        self._refresh()

    def _rebuild(self) -> None:
        self._take_typed()
        sizes, figure = self.workbench.sizes(), self.workbench.plot_page.canvas.figure
        self.removeToolBar(self.toolbar)
        self.toolbar.deleteLater()
        self._build()
        self.workspace.restate_problem()
        self.workbench.setSizes([size or usual for size, usual in zip(sizes, WIDTHS, strict=True)])
        self.workbench.plot_page.canvas.show_figure(figure)
        if manual := self._open_manual():
            manual.renew()

    def _take_typed(self) -> None:
        """Commit what is still being typed, so that a command sees it."""
        QGuiApplication.inputMethod().commit()
        for grid in self.workbench.findChildren(TypedGrid):
            grid.take_typed()
        for typing in self.workbench.findChildren(Typing):
            typing.hurry()

    def _fold(self) -> None:
        folded = self.folded if self.workspace.table.columns else self.folded | {"right_panel"}
        if self.workspace.practice.is_on:  # The questions are on the right, and a chart would answer them.
            folded = folded - {"right_panel"} | {"charts"}
        self.workbench.left_panel.setVisible("left_panel" not in folded)
        self.workbench.right_panel.setVisible("right_panel" not in folded)
        self.workbench.plot_page.charts.setVisible("charts" not in folded)

    def _refresh(self) -> None:
        self._fold()
        if self._tools is not (tools := FILE_TOOLBAR if self.workspace.table.source else TOOLBAR):
            self._tools = tools
            self.commands.fill_toolbar(self.toolbar, tools, TOOLBAR_END)
        self.commands.update_states()
        keeper = self.workspace.keeper
        name = f"{keeper.name}*" if keeper.shown.unsaved else keeper.name
        self.setWindowTitle(" – ".join(filter(None, [name, tr("Cluster Workbench")])))
