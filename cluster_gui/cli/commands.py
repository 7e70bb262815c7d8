"""What each subcommand does."""

import gc
import os
import re
import sys
from argparse import Namespace
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from cluster_gui.algorithms import all_algorithms, find_algorithm
from cluster_gui.analysis.checks import check_data
from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.scores import score_result, silhouettes_of
from cluster_gui.cli.data_options import data_keywords, remedy_flags
from cluster_gui.cli.evidence import print_evidence
from cluster_gui.cli.outputs import prepare_outputs, values_for
from cluster_gui.cli.terminal import print_json, print_lines, print_sheet, progress_bar
from cluster_gui.core.coordinates import format_place
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Choice, Purpose
from cluster_gui.core.sheet import Field, listing
from cluster_gui.core.table import ReadOptions, Table
from cluster_gui.core.text import show, tr
from cluster_gui.core.windows import reachable
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.keywords import configure, for_metric
from cluster_gui.data.projection import AxisKey, axis_choices, axis_word
from cluster_gui.files.reading import describe, read_table
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.result import Result
from cluster_gui.summary.findings import evidence_object
from cluster_gui.summary.script import flag_of, parameter_flags, shell_line
from cluster_gui.summary.settings import notes_on, settings_of
from cluster_gui.summary.sheets import cluster_sheet, index_sheet
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document, View
from cluster_gui.workspace.project import is_project, load_project

PARAMETER = "parameter_"  # Keeps an algorithm's parameters apart from the command's own options.
_LISTED_CLUSTERS = 50
_LISTED_FEATURES = 20
_LONGEST_FLAGS = 1000  # Characters.


def default_of(algorithm: Algorithm, name: str) -> str:
    value = getattr(algorithm, name)
    return "auto" if value is None else algorithm.parameters()[name].format(value)


def open_command(options: Namespace) -> int:
    # Path.exists would raise on a name that no file can have.
    if options.file and not os.path.exists(reachable(options.file)):  # noqa: PTH110
        raise UserError(
            tr("“{name}” is neither a file nor a command. See “cluster-gui --help”.", name=options.file)
        )
    gc.disable()  # The window collects garbage by itself, and its imports leave none.
    from cluster_gui.gui.app import launch

    return launch(options.file and (lambda window: window.opener.open_file(options.file)))


def list_command(options: Namespace) -> None:
    algorithms = [kind() for kind in all_algorithms()]
    if options.json:
        print_json([_declaration(algorithm) for algorithm in algorithms])
        return
    for algorithm in algorithms:
        print(f"{algorithm.id()}: {algorithm.about.name}. {algorithm.about.summary}")
        declared = algorithm.parameters().items()
        rows = [["", flag_of(name), default_of(algorithm, name), each.help] for name, each in declared]
        print_sheet(listing("", [""] * 4, rows))
        print()


def inspect_command(options: Namespace) -> None:
    table = _read(options)
    summary = describe(table)
    if options.json:
        print_json(summary)
        for note in table.notes:
            print(note, file=sys.stderr)
        return
    print(f"{table.title}: {tr('{count} {count:row|rows}', count=len(table))}")
    if table.source:
        used = asdict(table.source.used)
        print(", ".join(f"{name} {value!r}" for name, value in used.items() if value is not None))
    keys = ["name", "kind", "measure", "role", "missing", "mean"]
    rows = [[number, *(each[key] for key in keys)] for number, each in enumerate(summary["columns"], 1)]
    print_sheet(listing("", ["", *keys], rows))
    print_lines(*table.notes)


def run_command(options: Namespace) -> int:
    given = {
        name.removeprefix(PARAMETER): None if value == "auto" else value
        for name, value in vars(options).items()
        if name.startswith(PARAMETER)
    }
    algorithm = find_algorithm(options.algorithm)().with_values(**given)
    writers = prepare_outputs(options)
    read = _read(options)
    document = _document(options, read, algorithm)
    x, y, z = (_axis(document.table, word) for word in (options.x, options.y, options.z))
    view = View(
        x,
        y,
        z=z,
        turn=options.turn,
        directions=options.directions,
        order=options.column_order,
        profiled=options.profiled,
    )
    with progress_bar(algorithm.about.name):
        clustering = cluster_document(document)
    for path, write in writers.items():
        with progress_bar(path.name):
            write(path, clustering, view)
    if options.json:
        with progress_bar(algorithm.about.name):
            weighed = {"evidence": evidence_object(clustering.result)} if options.evidence else {}
        advice = _advice(clustering.result.data, read)
        print_json(_result_object(clustering.result) | weighed | ({"checks": advice} if advice else {}))
    else:
        _print_result(clustering)
        if options.evidence:
            print_evidence(clustering.result)
        _print_advice(clustering.result.data, read)
    if not options.show:
        return 0
    from cluster_gui.gui.app import launch

    return launch(lambda window: window.workspace.open(document, view, clustering))


def suggest_command(options: Namespace) -> None:
    from cluster_gui.analysis.suggestions import results_on_all_rows, suggestions

    read = _read(options)
    data = _document(options, read, Document().algorithm).dataset()
    with progress_bar(tr("Suggest")):
        found = suggestions(data)
        results = results_on_all_rows(found, data) if options.json else []
    if options.json:
        print_json([_result_object(result) | {"reason": result.notes[-1]} for result in results])
        return
    commands = [" ".join([each.algorithm.id(), *parameter_flags(each.algorithm)]) for each in found]
    ranking = [[rank + 1, commands[rank], each.reason] for rank, each in enumerate(found)]
    print_sheet(listing("", [""] * 3, ranking))
    if rows := found[0].sampled_rows:
        print(tr("The settings were chosen on a sample of {rows} rows.", rows=rows))
    _print_advice(data, read)


def _read(options: Namespace) -> Table:
    with progress_bar(options.file.name):
        if is_project(options.file):
            return load_project(options.file).document.table
        return read_table(options.file, **values_for(ReadOptions, options))


def _document(options: Namespace, read: Table, algorithm: Algorithm) -> Document:
    keywords = for_metric(data_keywords(options, read), algorithm.value_for(Purpose.DISTANCE))
    return Document(*configure(read, keywords), algorithm)


def _advice(data: Dataset, read: Table) -> list[dict[str, Any]]:
    """The checks, each with the flags that apply its remedy."""
    return [
        {
            "key": check.key,
            "message": check.sentence,
            "remedy": check.label,
            "flags": remedy_flags(check, data.table, data.preparation, read),
        }
        for check in check_data(data.table, data.preparation, data.distance)
    ]


def _print_advice(data: Dataset, read: Table) -> None:
    for advice in _advice(data, read):
        flags = shell_line(advice["flags"])
        shown = (
            flags
            if len(flags) <= _LONGEST_FLAGS
            else tr("{flag} (--json lists it whole)", flag=advice["flags"][0])
        )
        print_lines(
            "", advice["message"], "  " + tr("{remedy}: {flags}", remedy=advice["remedy"], flags=shown)
        )


def _axis(table: Table, word: str | None) -> AxisKey | None:
    if word is None:
        return None
    choices = axis_choices(table)
    derived = {axis_word(key): key for key in choices if not isinstance(key, str)}
    spelled = re.sub("[ -]", "", word.upper())
    key = derived[spelled] if spelled in derived and word not in choices else table.find(word).name
    if key not in choices:
        raise UserError(tr("“{name}” cannot be plotted. Choose a column of numbers.", name=word))
    return key


def _declaration(algorithm: Algorithm) -> dict[str, Any]:
    parameters = []
    for name, parameter in algorithm.parameters().items():
        kind = type(parameter).__name__.lower()
        default = getattr(algorithm, name)
        parameters.append({"name": name, "kind": kind, "default": default, "help": parameter.help})
        if isinstance(parameter, Choice):
            parameters[-1]["options"] = list(parameter.options)
    about = algorithm.about
    texts = {"name": about.name, "family": about.family.value, "summary": about.summary}
    return {"id": algorithm.id(), **texts, "source": about.source, "parameters": parameters}


def _result_object(result: Result) -> dict[str, Any]:
    labels = np.full(len(result.data.table), None)
    labels[result.rows] = result.labels
    scores = {score.id: score.value for score in score_result(result)}
    scores |= {figure.key: figure.value for figure in result.model.figures()}
    return {
        "algorithm": result.algorithm.id(),
        "parameters": result.parameters,
        "labels": labels.tolist(),
        "centers": None if result.centers is None else result.centers.tolist(),
        "scores": {name: float(value) if np.isfinite(value) else None for name, value in scores.items()},
        "notes": notes_on(result),
    }


def _print_result(named: NamedResult) -> None:
    result = named.result
    print_lines(f"{result.algorithm.about.name}: {show([each.phrase() for each in settings_of(result)])}")
    print_lines(tr("Features: {names}", names=list(result.data.features[:_LISTED_FEATURES])), "")
    sheet = cluster_sheet(named, silhouettes_of(result))
    if (centers := result.centers) is not None:
        spell = format_place if result.data.sphere else show
        field = Field(tr("Center"), lambda line: spell(centers[line]) if line < len(centers) else "")
        sheet = replace(sheet, fields=[*sheet.fields, field])
    unlisted = range(_LISTED_CLUSTERS, result.cluster_count)
    print_sheet(replace(sheet, excerpt=[line for line in sheet.lines if line not in unlisted]))
    if unlisted:
        print(tr("{count} more", count=len(unlisted)))
    print()
    print_sheet(index_sheet(result))  # It says which indices come from a sample.
    print_lines(*result.notes)
