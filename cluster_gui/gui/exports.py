"""The commands that take work away: images, reports, animations, tables and scripts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtGui import QGuiApplication

from cluster_gui.analysis.assignment import assign_table
from cluster_gui.charts.catalog import CHARTS
from cluster_gui.charts.course import save_replay, save_solution
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.paper import paper_for
from cluster_gui.charts.pictures import PictureFigure, save_pixels
from cluster_gui.charts.scatter import scatter_figure
from cluster_gui.core.table import Table
from cluster_gui.core.text import tr
from cluster_gui.files.reading.opening import read_table
from cluster_gui.gui.actions import SEPARATOR, Command, Menu
from cluster_gui.gui.dialogs.assignment import AssignmentDialog
from cluster_gui.gui.dialogs.exercises import ExerciseDialog
from cluster_gui.gui.dialogs.image import ImageDialog, copy_image, last_style
from cluster_gui.gui.dialogs.memberships import MembershipDialog
from cluster_gui.gui.dialogs.report import REPORT_KINDS, ReportDialog
from cluster_gui.gui.dialogs.saving import Exporter
from cluster_gui.gui.opening import ask_table_path
from cluster_gui.gui.pages.page import Page
from cluster_gui.gui.widgets.lazy import LazyWidget
from cluster_gui.summary.script import (
    DataFile,
    command_line,
    find_data,
    fits_inline,
    python_script,
    write_data,
)
from cluster_gui.summary.standalone_script import equivalent_of, save_standalone_script
from cluster_gui.summary.tables import save_labels, save_memberships, save_newick, save_table
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import View
from cluster_gui.workspace.exercises import require_exercisable
from cluster_gui.workspace.jobs import outwait

ChartExport = Callable[[Exporter, list[Figure]], None]
ResultExport = Callable[[Exporter, Clustering], None]


def export_menu(exporter: Exporter, shown_page: Callable[[], Page]) -> Menu:
    workspace = exporter.workspace

    def of_chart(key: str, text: str, use: ChartExport, icon: str, keys: str = "") -> Command:
        act = partial(_with_figures, exporter, shown_page, partial(use, exporter))
        return Command(key, text, act, icon, keys, needs="chart")

    def of_result(key: str, text: str, use: ResultExport, icon: str, keys: str = "") -> Command:
        act = partial(workspace.with_result, partial(use, exporter))
        return Command(key, text, act, icon, keys, needs="result")

    picture = of_result(
        "export_picture",
        tr("Picture in its clusters' colors…"),
        partial(_pixels, "picture"),
        "palette-outline",
    )
    class_map = of_result("export_class_map", tr("Class map…"), partial(_pixels, "class-map"), "map-outline")
    newick = of_result("export_newick", tr("Tree as Newick…"), _newick, "file-tree-outline")
    memberships = of_result(
        "export_memberships", tr("Clusters for each k…"), _memberships, "table-column-plus-after"
    )
    standalone = of_result(
        "export_sklearn", tr("Script for scikit-learn or SciPy…"), _standalone, "script-text-outline"
    )
    solution = of_result("export_solution", tr("Solution to hand in…"), _solution, "file-sign")
    exercises = of_result("export_exercises", tr("Exercise sheets…"), _exercises, "school-outline")
    entries = [
        of_chart("export_image", tr("Image…"), _image, "image-outline", "Ctrl+E"),
        of_chart("copy_image", tr("Copy image"), _copied_image, "content-copy", "Ctrl+Shift+C"),
        replace(picture, needs="picture", vanishes=True),
        replace(class_map, needs="picture", vanishes=True),
        of_result("export_report", tr("Report…"), _report, "file-document-outline"),
        of_result("export_animation", tr("Steps as a GIF or web page…"), _animation, "movie-outline"),
        replace(solution, needs="exercise", vanishes=True),
        replace(exercises, needs="exercise", vanishes=True),
        SEPARATOR,
        of_result("export_labels", tr("Table with clusters…"), _labels, "table-arrow-right", "Ctrl+Shift+E"),
        replace(memberships, needs="k"),
        Command("export_data", tr("Data alone…"), partial(_data, exporter), "table", needs="rows"),
        replace(newick, needs="tree"),
        SEPARATOR,
        of_result("copy_script", tr("Copy as a Python script"), _script, "language-python"),
        of_result("copy_command", tr("Copy as a command line"), _command, "console-line"),
        replace(standalone, needs="equivalent"),
    ]
    return Menu("export", tr("Export"), entries, "tray-arrow-down", tr("Save figures, tables and reports"))


def assign_file(exporter: Exporter, clustering: Clustering) -> None:
    if path := ask_table_path(exporter.window, tr("Assign another file")):
        exporter.workspace.loader.start(
            lambda: assign_table(clustering.result, read_table(path)),
            lambda found: AssignmentDialog(exporter, clustering, found, path).open(),
        )


def _with_figures(
    exporter: Exporter, shown_page: Callable[[], Page], use: Callable[[list[Figure]], None]
) -> None:
    """Use the figures on show, as zoomed, the one under the mouse first; never one that is out of date."""
    workspace, page = exporter.workspace, shown_page()
    workspace.player.stop()
    views = [view for view in (page, *page.findChildren(LazyWidget)) if view.isVisible()]
    workers = [
        workspace.editor,
        workspace.runner,
        workspace.embedder.worker,
        *(view.worker for view in views),
    ]
    if jobs := [worker.job for worker in workers if worker.job]:
        again = partial(_with_figures, exporter, shown_page, use)
        exporter.run(tr("Drawing the chart…"), partial(outwait, jobs), lambda _: again())
        return
    plots = sorted(page.plots(), key=lambda plot: (not plot.underMouse(), plot.mapTo(page, QPoint()).y()))
    figures = [
        replace(plot.figure, bounds=plot.limits or plot.figure.bounds) for plot in plots if plot.figure
    ]
    if figures:
        use(figures)
    else:
        draw = partial(scatter_figure, workspace.document, workspace.clustering, workspace.view)
        exporter.run(tr("Drawing the chart…"), draw, lambda figure: use([figure]))


def _image(exporter: Exporter, figures: list[Figure]) -> None:
    ImageDialog(exporter, figures).open()


def _copied_image(exporter: Exporter, figures: list[Figure]) -> None:
    settings, _ = last_style(exporter.workspace)
    copy_image(exporter, figures[0], paper_for(figures[0], settings))


def _pixels(chart: str, exporter: Exporter, clustering: Clustering) -> None:
    def write(path: Path) -> None:
        if isinstance(figure := CHARTS[chart](clustering, View()), PictureFigure):
            save_pixels(figure, path)

    exporter.save(tr("Export the picture, pixel for pixel"), chart, {".png": "PNG"}, write)


def _report(exporter: Exporter, clustering: Clustering) -> None:
    ReportDialog(exporter, clustering).open()


def _animation(exporter: Exporter, clustering: Clustering) -> None:
    write = partial(save_replay, clustering=clustering, view=exporter.workspace.view)
    kinds = {".gif": "GIF", ".html": tr("Web page")}
    exporter.save(tr("Export animation"), clustering.result.algorithm.about.name, kinds, write)


def _solution(exporter: Exporter, clustering: Clustering) -> None:
    if path := exporter.ask_path(tr("Export the solution"), tr("solution"), REPORT_KINDS):
        exporter.write(path, partial(save_solution, clustering=clustering, view=exporter.workspace.view))


def _exercises(exporter: Exporter, clustering: Clustering) -> None:
    require_exercisable(clustering.result)
    ExerciseDialog(exporter, clustering.result).open()


def _table_kinds(table: Table) -> dict[str, str]:
    """The kinds of file for a table. Who opened a workbook is offered one first."""
    text, workbook = {".csv": "CSV"}, {".xlsx": tr("Excel workbook")}
    return workbook | text if table.title.lower().endswith((".xlsx", ".xls", ".ods")) else text | workbook


def _labels(exporter: Exporter, clustering: Clustering) -> None:
    title, kinds = tr("Export the table with its clusters"), _table_kinds(clustering.document.table)
    view = exporter.workspace.view

    def write(path: Path) -> None:
        save_labels(clustering, path, clustering.document.plane(view).columns())

    exporter.save(title, tr("clusters"), kinds, write)


def _memberships(exporter: Exporter, clustering: Clustering) -> None:
    def export(ks: range) -> None:
        title, kinds = tr("Export the clusters for each k"), _table_kinds(clustering.document.table)
        exporter.save(title, f"k={ks[0]}-{ks[-1]}", kinds, partial(save_memberships, clustering.result, ks))

    MembershipDialog(exporter.window, clustering.result, export).open()


def _standalone(exporter: Exporter, clustering: Clustering) -> None:
    equivalent_of(clustering.result)  # A refusal comes before the file is asked for.
    write = partial(save_standalone_script, clustering.result)
    exporter.save(tr("Export a script"), clustering.result.algorithm.id(), {".py": "Python"}, write)


def _data(exporter: Exporter) -> None:
    table = exporter.workspace.table
    exporter.save(tr("Export the data"), tr("data"), _table_kinds(table), partial(save_table, table))


def _newick(exporter: Exporter, clustering: Clustering) -> None:
    exporter.save(
        tr("Export the tree"), tr("tree"), {".nwk": "Newick"}, partial(save_newick, clustering.result)
    )


def _script(exporter: Exporter, clustering: Clustering) -> None:
    script = partial(
        python_script, clustering.result, recipes=clustering.document.recipes(exporter.workspace.view)
    )
    _copy(exporter, script, partial(script, None) if fits_inline(clustering.document.table) else None)


def _command(exporter: Exporter, clustering: Clustering) -> None:
    _copy(exporter, partial(command_line, clustering.result, axes=exporter.workspace.axes), None)


def _copy(exporter: Exporter, from_file: Callable[[DataFile], str], inline: Callable[[], str] | None) -> None:
    """Copy a program. Data that no file holds, and that cannot go `inline`, is saved first."""
    table = exporter.workspace.table

    def compose() -> str | None:
        data = find_data(table)
        return from_file(data) if data else inline() if inline else None

    def save_data() -> None:
        title = tr("To be read again, the data needs a file")
        if path := exporter.ask_path(title, tr("data"), {".csv": "CSV"}):
            exporter.write(path, lambda path: from_file(write_data(table, path)), take)

    def take(text: str | None) -> None:
        if text is None:
            QTimer.singleShot(0, exporter.window, save_data)  # Once the progress dialog has gone.
        else:
            QGuiApplication.clipboard().setText(text)
            exporter.workspace.say(tr("Copied to the clipboard"))

    exporter.run(tr("Checking that the file still holds this data…"), compose, take)
