"""The files that `run` can write, as a table. Qt is imported only for those that have pictures."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cluster_gui.cli.terminal import progress_bar
from cluster_gui.core.errors import Cancelled, UserError
from cluster_gui.core.text import tr
from cluster_gui.files.saving import replacing, same_file
from cluster_gui.files.writing.newick import NEWICK_SUFFIXES
from cluster_gui.summary.script import save_script
from cluster_gui.summary.tables import TABLE_SUFFIXES, save_labels, save_newick
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import View
from cluster_gui.workspace.project import PROJECT_SUFFIX, Project, save_project

if TYPE_CHECKING:
    from cluster_gui.charts.paper import ImageSettings


@dataclass(frozen=True)
class Output:
    name: str  # Its flag, without the dashes.
    suffixes: Sequence[str]
    help: str
    write: Callable[[Path, Clustering, View, Namespace], object]
    check: Callable[[Namespace], object] | None = None  # Refuses bad options before the run starts.


def _start_qt(options: Namespace) -> None:
    from cluster_gui.gui.application import application

    application(on_screen=options.show)


def _image_settings(options: Namespace) -> "ImageSettings":
    from cluster_gui.charts.paper import ImageSettings

    return ImageSettings(
        size=options.size,
        dpi=options.dpi,
        font_points=options.font_size,
        title=options.title,
        legend=options.legend,
        transparent=options.transparent,
        for_print=options.print_style,
    )


def _check_image(options: Namespace) -> None:
    from cluster_gui.charts.catalog import CHARTS

    if options.chart not in CHARTS:
        raise UserError(
            tr("There is no chart “{name}”. The charts are: {names}.", name=options.chart, names=list(CHARTS))
        )
    _image_settings(options)
    _start_qt(options)


def _write_image(path: Path, clustering: Clustering, view: View, options: Namespace) -> None:
    from cluster_gui.charts.catalog import CHARTS
    from cluster_gui.charts.images import save_image
    from cluster_gui.charts.paper import paper_for

    figure = CHARTS[options.chart](clustering, view)
    if figure is None:
        raise UserError(
            tr(
                "This result of {algorithm} has no chart “{name}”. Choose another chart or algorithm.",
                algorithm=clustering.result.algorithm.about.name,
                name=options.chart,
            )
        )
    save_image(path, figure, paper_for(figure, _image_settings(options)))


def _write_report(path: Path, clustering: Clustering, view: View, options: Namespace) -> None:
    from cluster_gui.charts.illustrations import save_report

    save_report(path, clustering, view, title=options.title)


def _write_animation(path: Path, clustering: Clustering, view: View, options: Namespace) -> None:
    from cluster_gui.charts.animation import save_animation

    save_animation(path, clustering, view)


OUTPUTS = [
    Output("image", [".png", ".svg", ".pdf"], "a chart", _write_image, _check_image),
    Output("report", [".html", ".docx"], "a report, in the language of --language", _write_report, _start_qt),
    Output("animation", [".gif"], "the replay with its captions", _write_animation, _start_qt),
    Output(
        "labels",
        TABLE_SUFFIXES,
        "every row and column, with its cluster",
        lambda path, clustering, *_: save_labels(clustering, path),
    ),
    Output(
        "newick",
        NEWICK_SUFFIXES,
        "the tree of a hierarchical method",
        lambda path, clustering, *_: save_newick(clustering.result, path),
    ),
    Output(
        "script",
        [".py"],
        "a Python script that repeats the run",
        lambda path, clustering, *_: save_script(clustering.document, path),
    ),
    Output(
        "project",
        [PROJECT_SUFFIX],
        "the data, settings and result, for the window",
        lambda path, clustering, view, _: save_project(Project(clustering.document, view, clustering), path),
    ),
]


def add_outputs(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("files to write")
    for output in OUTPUTS:
        shape = "OUT." + "|".join(suffix[1:] for suffix in output.suffixes)
        group.add_argument(f"--{output.name}", type=Path, metavar=shape, help=output.help)
    group = parser.add_argument_group("the image (size, resolution and font suit the chart unless given)")
    group.add_argument(
        "--chart",
        default="scatter",
        metavar="ID",
        help="scatter (the default), dendrogram, ...; an unknown one lists them all",
    )
    group.add_argument("--size", type=_size, metavar="WxH", help="in pixels")
    group.add_argument("--dpi", type=int, metavar="N", help="pixels to an inch")
    group.add_argument("--font-size", type=float, metavar="POINTS", help="markers and lines scale with it")
    group.add_argument("--title", default="", help="a heading for the chart and the report")
    group.add_argument("--no-legend", dest="legend", action="store_false", help="leave the legend out")
    group.add_argument("--transparent", action="store_true", help="no white background")
    group.add_argument(
        "--print-style", action="store_true", help="a marker shape for each cluster, for grayscale"
    )


def check_outputs(options: Namespace) -> None:
    """Whatever can be known to fail does so before the run, which may be long."""
    earlier: list[Path] = []
    for output, path in _asked(options):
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
        if any(same_file(path, other) for other in earlier):
            raise UserError(tr("“{name}” is given for two outputs. Give each its own name.", name=path))
        earlier.append(path)
        with suppress(Cancelled), replacing(path):  # A trial that leaves nothing behind.
            raise Cancelled
        if output.check:
            output.check(options)


def write_outputs(options: Namespace, clustering: Clustering, view: View) -> None:
    for output, path in _asked(options):
        with progress_bar(path.name):
            output.write(path, clustering, view, options)


def _asked(options: Namespace) -> list[tuple[Output, Path]]:
    return [(output, path) for output in OUTPUTS if (path := getattr(options, output.name))]


def _size(word: str) -> tuple[int, int]:
    if found := re.fullmatch(r"\s*(\d+)\s*[xX×*,]\s*(\d+)\s*", word):
        return int(found[1]), int(found[2])
    raise ArgumentTypeError(f"give a width and a height in pixels, such as 1600x1200, not “{word}”")
