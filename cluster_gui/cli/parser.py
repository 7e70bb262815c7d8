"""The command's arguments. An algorithm's flags derive from its declaration."""

import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from functools import partial
from pathlib import Path
from typing import NoReturn

from cluster_gui.algorithms import algorithm_ids, find_algorithm
from cluster_gui.cli import commands
from cluster_gui.cli.data_options import add_data_options
from cluster_gui.cli.outputs import add_outputs
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Choice, Flag
from cluster_gui.core.table import Layout
from cluster_gui.core.text import LANGUAGES, set_language
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.summary.script import flag_of
from cluster_gui.workspace.document import ORDERS, PROFILED, Turn, View

_DESCRIPTION = """Cluster Workbench: open or draw points, cluster them, and watch each algorithm think.

With no command, or with just a file, it opens the window."""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See “{self.prog} --help”.")


def parse(arguments: list[str]) -> Namespace:
    parser = _Parser(
        prog="cluster-gui",
        description=_DESCRIPTION,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    subparsers = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        added = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.set_defaults(command=getattr(commands, f"{name}_command"))
        if name != "open":
            added.add_argument("--json", action="store_true", help="print JSON")
            added.add_argument("--language", choices=LANGUAGES, default="en", help="of messages and exports")
        return added

    command("open", "open the window on a table or a project").add_argument("file", nargs="?", type=Path)
    command("list", "list the algorithms and their parameters")
    _add_reading(command("inspect", "show how a file is read"))
    suggest = command("suggest", "try several methods and settings, and rank what they find")
    _add_reading(suggest)
    add_data_options(suggest)
    run = command("run", "cluster a table; “run ALGORITHM --help” lists that algorithm's parameters")
    run.add_argument("algorithm", help=", ".join(algorithm_ids()))
    _add_reading(run)
    add_data_options(run)
    weighed = "also print the indices for each k, and how other choices change the result"
    run.add_argument("--evidence", action="store_true", help=weighed)
    _add_view(run)
    add_outputs(run)

    if not arguments or arguments[0] not in (*subparsers.choices, "-h", "--help"):
        arguments = ["open", *arguments]
    if arguments[0] == "run" and arguments[1:]:
        named = (
            arguments[1]
            if not arguments[1].startswith("-")
            else next(filter(algorithm_ids().__contains__, arguments), None)
        )
        if named:
            _add_parameters(run, find_algorithm(named)())
    options = parser.parse_args(_with_negative_values_attached(arguments))
    set_language(getattr(options, "language", "en"))
    return options


def _add_reading(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    group = parser.add_argument_group("reading (each is worked out from the file unless given)")
    group.add_argument("--encoding", help="such as utf-8, gb18030 or cp1252")
    group.add_argument("--separator", help="a character, “tab” or “space”")
    group.add_argument("--decimal", choices=[".", ","], help="the decimal mark")
    group.add_argument("--header", action="store_true", default=None, help="the first row holds names")
    group.add_argument("--no-header", dest="header", action="store_false", help="the first row is data")
    group.add_argument("--skip", type=int, metavar="N", help="lines above the table")
    group.add_argument("--sheet", help="a workbook's sheet, or a variable of a .mat or .npz file")
    group.add_argument("--layout", choices=list(map(str, Layout)), help="what the numbers stand for")
    group.add_argument("--transpose", action="store_true", default=None, help="each column is a sample")
    group.add_argument("--no-transpose", dest="transpose", action="store_false", help="each row is a sample")


def _add_view(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("view")
    group.add_argument("--x", metavar="A", help="the column, or PC1, TSNE1, UMAP1 or MDS1, to plot across")
    group.add_argument("--y", metavar="B", help="the one to plot upward")
    group.add_argument("--z", metavar="C", help="a third one, such as PC3, for a 3-D view")
    turned = "from where a 3-D view is seen, in degrees: around it, and above its floor"
    group.add_argument("--turn", type=_turn, default=Turn(), metavar="A,E", help=turned)
    group.add_argument("--directions", action="store_true", help="the features' arrows among components")
    group.add_argument(
        "--column-order", choices=list(ORDERS), default=View.order, help="in a chart of the profiles"
    )
    group.add_argument(
        "--profiled",
        choices=list(PROFILED),
        default=View.profiled,
        help="the columns in a chart of the profiles",
    )
    group.add_argument("--show", action="store_true", help="open the window on exactly these settings")


def _add_parameters(parser: ArgumentParser, algorithm: Algorithm) -> None:
    group = parser.add_argument_group(f"parameters of {algorithm.id()}")
    for name, parameter in algorithm.parameters().items():
        summary = f"{parameter.help} Default: {commands.default_of(algorithm, name)}.".replace("%", "%%")
        add = partial(group.add_argument, dest=commands.PARAMETER + name, default=SUPPRESS, help=summary)
        if isinstance(parameter, Flag):
            add(flag_of(name), nargs="?", const=True, metavar="true|false")
            add(flag_of(f"no_{name}"), action="store_false", help=SUPPRESS)
        elif isinstance(parameter, Choice):
            add(flag_of(name), metavar="|".join(parameter.options))
        else:
            add(flag_of(name), metavar=type(parameter).__name__.upper())


def _with_negative_values_attached(arguments: list[str]) -> list[str]:
    """argparse would take the value in `--centers -1,0` for a flag."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-[\d.]", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _turn(word: str) -> Turn:
    if found := re.fullmatch(r"\s*(-?\d{1,3}(?:\.\d+)?)\s*[,，]\s*(-?\d{1,2}(?:\.\d+)?)\s*", word):
        return Turn(0.0, 0.0).by(float(found[1]), float(found[2]))
    raise ArgumentTypeError(f"give two angles in degrees, such as 40,20, not “{word}”")
