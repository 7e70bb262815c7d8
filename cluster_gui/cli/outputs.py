"""The files that `run` can write, as a table. Qt is imported only for those that have pictures."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

from cluster_gui.algorithms import find_algorithm
from cluster_gui.analysis.sweep import count_parameter, usual_ks
from cluster_gui.core.errors import Cancelled, UserError
from cluster_gui.core.text import tr
from cluster_gui.files.saving import replacing, same_file
from cluster_gui.files.writing.newick import NEWICK_SUFFIXES
from cluster_gui.summary.report import SECTIONS, find_sections
from cluster_gui.summary.script import save_script
from cluster_gui.summary.standalone_script import save_standalone_script
from cluster_gui.summary.tables import TABLE_SUFFIXES, save_labels, save_memberships, save_newick
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import View
from cluster_gui.workspace.exercises import POINTS, PROBLEMS, SERIES, Series, make_problems
from cluster_gui.workspace.project import PROJECT_SUFFIX, Project, save_project

Writer = Callable[[Path, Clustering, View], object]


@dataclass(frozen=True)
class Output:
    name: str  # Its flag, without the dashes.
    suffixes: Sequence[str]
    help: str
    prepare: Callable[[Namespace], Writer]  # It refuses bad options before the run starts.


def values_for(kind: type, options: Namespace) -> dict[str, Any]:
    """The options that are named like the fields of a dataclass."""
    return {field.name: getattr(options, field.name) for field in fields(kind)}


def _start_qt(options: Namespace) -> None:
    from cluster_gui.gui.application import application

    application(on_screen=options.show)


def _image(options: Namespace) -> Writer:
    from cluster_gui.charts.catalog import CHARTS
    from cluster_gui.charts.images import save_image
    from cluster_gui.charts.paper import ImageSettings, paper_for
    from cluster_gui.charts.pictures import PictureFigure, save_pixels

    if options.chart not in (None, *CHARTS):
        raise UserError(
            tr("There is no chart “{name}”. The charts are: {names}.", name=options.chart, names=list(CHARTS))
        )
    settings = ImageSettings(**values_for(ImageSettings, options))
    _start_qt(options)

    def write(path: Path, clustering: Clustering, view: View) -> None:
        name = options.chart or ("picture" if clustering.document.table.picture else "scatter")
        if (figure := CHARTS[name](clustering, view)) is None:
            raise UserError(
                tr(
                    "This result of {algorithm} has no chart “{name}”. Choose another chart or algorithm.",
                    algorithm=clustering.result.algorithm.about.name,
                    name=name,
                )
            )
        if (
            isinstance(figure, PictureFigure)
            and path.suffix.lower() == ".png"
            and settings == ImageSettings()
        ):
            save_pixels(figure, path)
        else:
            save_image(path, figure, paper_for(figure, settings))

    return write


def _report(options: Namespace) -> Writer:
    from cluster_gui.charts.illustrations import save_report

    sections = find_sections(options.sections)
    _start_qt(options)
    return partial(save_report, title=options.title, sections=sections)


def _animation(options: Namespace) -> Writer:
    from cluster_gui.charts.course import save_replay

    _start_qt(options)
    return partial(save_replay, title=options.title)


def _solution(options: Namespace) -> Writer:
    from cluster_gui.charts.course import save_solution

    _start_qt(options)
    return partial(save_solution, title=options.title)


def _exercises(options: Namespace, *, as_key: bool = False) -> Writer:
    from cluster_gui.charts.course import save_answer_key, save_exercises

    series = Series(options.problems, options.problem_points, options.series)
    save = save_answer_key if as_key else save_exercises
    _start_qt(options)
    return lambda path, clustering, view: save(
        path, make_problems(clustering.result, series), series.number, title=options.title
    )


def _labels(options: Namespace) -> Writer:
    def write(path: Path, clustering: Clustering, view: View) -> None:
        is_chosen = any(key is not None for key in (view.x, view.y, view.z))
        save_labels(clustering, path, clustering.document.plane(view).columns() if is_chosen else ())

    return write


def _memberships(options: Namespace) -> Writer:
    count_parameter(find_algorithm(options.algorithm)())

    def write(path: Path, clustering: Clustering, view: View) -> None:
        save_memberships(clustering.result, options.k_range or usual_ks(clustering.result), path)

    return write


def _newick(options: Namespace) -> Writer:
    return lambda path, clustering, view: save_newick(clustering.result, path)


def _script(options: Namespace) -> Writer:
    return lambda path, clustering, view: save_script(
        clustering.result, path, clustering.document.recipes(view)
    )


def _sklearn_script(options: Namespace) -> Writer:
    return lambda path, clustering, view: save_standalone_script(clustering.result, path)


def _project(options: Namespace) -> Writer:
    def write(path: Path, clustering: Clustering, view: View) -> None:
        for recipe in clustering.document.recipes(view):
            clustering.document.embedding(recipe)  # A project keeps those that are finished.
        save_project(Project(clustering.document, view, clustering), path)

    return write


OUTPUTS = [
    Output("image", [".png", ".svg", ".pdf"], "a chart", _image),
    Output("report", [".html", ".docx"], "a report, in the language of --language", _report),
    Output("animation", [".gif", ".html"], "the replay with its captions", _animation),
    Output("solution", [".html", ".docx"], "the problem, working and answer, to hand in", _solution),
    Output("exercises", [".html", ".docx"], "made-up problems for this method and settings", _exercises),
    Output("answer-key", [".html", ".docx"], "their answers and working", partial(_exercises, as_key=True)),
    Output("labels", TABLE_SUFFIXES, "every row and column, with its cluster", _labels),
    Output("memberships", TABLE_SUFFIXES, "the same, with its cluster for each k", _memberships),
    Output("newick", NEWICK_SUFFIXES, "the tree of a hierarchical method", _newick),
    Output("script", [".py"], "a Python script that repeats the run", _script),
    Output("sklearn-script", [".py"], "one that needs only scikit-learn or SciPy", _sklearn_script),
    Output("project", [PROJECT_SUFFIX], "the data, settings and result, for the window", _project),
]


def add_outputs(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("files to write")
    for output in OUTPUTS:
        shape = "OUT." + "|".join(suffix[1:] for suffix in output.suffixes)
        group.add_argument(f"--{output.name}", type=Path, metavar=shape, help=output.help)
    group.add_argument("--k-range", type=_k_range, metavar="A-B", help="for --memberships; 2-10 unless given")
    ids = ", ".join(section.id for section in SECTIONS)
    group.add_argument("--sections", default="usual", metavar="A,B", help=f"of the report: usual, all, {ids}")
    group = parser.add_argument_group("the exercises and their key")
    for flag, declared, usual in [
        ("--problems", PROBLEMS, Series.problems),
        ("--problem-points", POINTS, Series.points),
        ("--series", SERIES, Series.number),
    ]:
        group.add_argument(flag, type=int, default=usual, metavar="N", help=f"{declared.help} ({usual})")
    group = parser.add_argument_group("the image (size, resolution and font suit the chart unless given)")
    charts = "scatter (the default), dendrogram, ...; an unknown one lists them all"
    add = group.add_argument
    add("--chart", metavar="ID", help=charts)
    add("--size", type=_size, metavar="WxH", help="in pixels")
    add("--dpi", type=int, metavar="N", help="pixels to an inch")
    add("--font-size", dest="font_points", type=float, metavar="POINTS", help="markers and lines follow it")
    add("--title", default="", help="a heading for the chart and the report")
    add("--no-legend", dest="legend", action="store_false", help="leave the legend out")
    add("--transparent", action="store_true", help="no white background")
    add("--print-style", dest="for_print", action="store_true", help="marker shapes, for grayscale print")


def prepare_outputs(options: Namespace) -> dict[Path, Writer]:
    """The files to write, each with its writer. What can be known to fail does so here, before the run."""
    writers: dict[Path, Writer] = {}
    for output in OUTPUTS:
        if not (path := getattr(options, output.name.replace("-", "_"))):
            continue
        if path.suffix.lower() not in output.suffixes:
            raise UserError(
                tr(
                    "The name after --{flag} must end in one of: {suffixes}.",
                    flag=output.name,
                    suffixes=list(output.suffixes),
                )
            )
        if same_file(path, options.file):
            raise UserError(
                tr("“{name}” is the file that the data came from. Choose another name.", name=path)
            )
        if any(same_file(path, other) for other in writers):
            raise UserError(tr("“{name}” is given for two outputs. Give each its own name.", name=path))
        with suppress(Cancelled), replacing(path):  # A trial that leaves nothing behind.
            raise Cancelled
        writers[path] = output.prepare(options)
    return writers


def _size(word: str) -> tuple[int, int]:
    if found := re.fullmatch(r"\s*(\d+)\s*[xX×*,]\s*(\d+)\s*", word):
        return int(found[1]), int(found[2])
    raise ArgumentTypeError(f"give a width and a height in pixels, such as 1600x1200, not “{word}”")


def _k_range(word: str) -> range:
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–~:]|\.\.)\s*(\d{1,9})\s*", word)
    if found and 1 <= int(found[1]) <= int(found[2]):
        return range(int(found[1]), int(found[2]) + 1)
    raise ArgumentTypeError(f"give the least and the greatest k, such as 2-6, not “{word}”")
