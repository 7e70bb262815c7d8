"""What each subcommand does."""

import os
import re
import sys
from argparse import Namespace
from dataclasses import fields
from typing import Any

import numpy as np

from cluster_gui.algorithms import all_algorithms, find_algorithm
from cluster_gui.analysis.scores import score_result
from cluster_gui.cli.outputs import check_outputs, write_outputs
from cluster_gui.cli.terminal import print_json, print_table, progress_bar
from cluster_gui.core.arrays import UNREAD
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Choice
from cluster_gui.core.table import ReadOptions, Table
from cluster_gui.core.text import show, tr
from cluster_gui.data.preparation import spreads_differ
from cluster_gui.data.projection import AxisKey, axis_choices
from cluster_gui.data.settings import Preparation
from cluster_gui.files.memory import as_table
from cluster_gui.files.reading import describe, read_table
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.workspace.clustering import Clustering, cluster_document, colored
from cluster_gui.workspace.document import Document, View
from cluster_gui.workspace.project import is_project, load_project

PARAMETER = "parameter_"  # Keeps an algorithm's parameters apart from the command's own options.
_LISTED_CLUSTERS = 50


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def default_of(algorithm: Algorithm, name: str) -> str:
    value = getattr(algorithm, name)
    return "auto" if value is None else algorithm.parameters()[name].format(value)


def open_command(options: Namespace) -> int:
    # Path.exists would raise on a name that no file can have.
    if options.file and not os.path.exists(options.file):  # noqa: PTH110
        raise UserError(
            tr("“{name}” is neither a file nor a command. See “cluster-gui --help”.", name=options.file)
        )
    from cluster_gui.gui.app import launch

    return launch(options.file and (lambda window: window.opener.open_file(options.file)))


def list_command(options: Namespace) -> None:
    algorithms = [kind() for kind in all_algorithms()]
    if options.json:
        print_json([_declaration(algorithm) for algorithm in algorithms])
        return
    for algorithm in algorithms:
        print(f"{algorithm.id()}: {algorithm.about.name}. {algorithm.about.summary}")
        print_table(
            [
                ["", flag_of(name), default_of(algorithm, name), parameter.help]
                for name, parameter in algorithm.parameters().items()
            ]
        )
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
        used = {field.name: getattr(table.source.used, field.name) for field in fields(ReadOptions)}
        print(", ".join(f"{name} {value!r}" for name, value in used.items() if value is not None))
    keys = ["name", "kind", "role", "missing", "mean"]
    cells = [
        [number, *("" if each[key] is None else each[key] for key in keys)]
        for number, each in enumerate(summary["columns"], 1)
    ]
    print_table([["", *keys], *cells])
    for note in table.notes:
        print(note)


def run_command(options: Namespace) -> int:
    given = {
        name.removeprefix(PARAMETER): value
        for name, value in vars(options).items()
        if name.startswith(PARAMETER)
    }
    algorithm = find_algorithm(options.algorithm)().with_values(
        **{name: None if value == "auto" else value for name, value in given.items()}
    )
    check_outputs(options)
    document = _document(options, algorithm)
    view = View(_axis(document.table, options.x), _axis(document.table, options.y))
    with progress_bar(algorithm.about.name):
        clustering = cluster_document(document)
    write_outputs(options, clustering, view)
    if options.json:
        print_json(_result_object(clustering))
    else:
        _print_result(clustering)
    if not options.show:
        return 0
    from cluster_gui.gui.app import launch

    return launch(lambda window: window.workspace.open(document, view, clustering))


def suggest_command(options: Namespace) -> None:
    from cluster_gui.analysis.suggestions import suggestions

    document = _document(options, Document().algorithm)
    data = document.dataset()
    with progress_bar(tr("Suggest")):
        found = suggestions(data)
        results = [suggestion.on_all_rows(data) for suggestion in found] if options.json else []
    if options.json:
        objects = [_result_object(colored(document, result)) for result in results]
        print_json(
            [
                each | {"reason": str(suggestion.reason)}
                for each, suggestion in zip(objects, found, strict=True)
            ]
        )
        return
    print_table([[rank, _as_arguments(each.algorithm), each.reason] for rank, each in enumerate(found, 1)])
    if rows := found[0].sampled_rows:
        print(tr("The settings were chosen on a sample of {rows} rows.", rows=rows))
    if options.scale == "none" and spreads_differ(document.table):
        print(tr("The features' spreads differ more than tenfold. Consider --scale zscore."))


def _as_arguments(algorithm: Algorithm) -> str:
    """What to give `run` for these settings."""
    defaults = type(algorithm)().values()
    changed = [name for name, value in algorithm.values().items() if value != defaults[name]]
    return " ".join([algorithm.id(), *(f"{flag_of(name)} {default_of(algorithm, name)}" for name in changed)])


def _read(options: Namespace) -> Table:
    with progress_bar(options.file.name):
        if is_project(options.file):
            return load_project(options.file).document.table
        return read_table(
            options.file, **{field.name: getattr(options, field.name) for field in fields(ReadOptions)}
        )


def _document(options: Namespace, algorithm: Algorithm) -> Document:
    table, columns = _read(options), None
    if options.columns is not None:
        is_one_name = any(column.name == options.columns for column in table.columns)
        columns = (
            [options.columns] if is_one_name else [key.strip() for key in re.split("[,，]", options.columns)]
        )
    preparation = Preparation(options.scale, options.missing, options.row_order)
    return Document(as_table(table, columns, options.class_column), preparation, algorithm)


def _axis(table: Table, word: str | None) -> AxisKey | None:
    if word is None:
        return None
    component = re.fullmatch(r"(?i)pc ?(\d)", word)
    key = int(component[1]) if component and word not in axis_choices(table) else table.find(word).name
    if key not in axis_choices(table):
        raise UserError(tr("“{name}” cannot be plotted. Choose a column of numbers.", name=word))
    return key


def _declaration(algorithm: Algorithm) -> dict[str, Any]:
    parameters = [
        {
            "name": name,
            "kind": type(parameter).__name__.lower(),
            "default": getattr(algorithm, name),
            "help": str(parameter.help),
        }
        | ({"options": list(parameter.options)} if isinstance(parameter, Choice) else {})
        for name, parameter in algorithm.parameters().items()
    ]
    about = algorithm.about
    texts = {
        "name": about.name,
        "family": about.family.value,
        "summary": about.summary,
        "source": about.source,
    }
    return {"id": algorithm.id(), **{key: str(text) for key, text in texts.items()}, "parameters": parameters}


def _remarks(clustering: Clustering) -> list[str]:
    result = clustering.result
    remarks = result.messages
    remarks += [score.sample_note for score in score_result(result) if score.sample_note]
    return [str(remark) for remark in remarks]


def _result_object(clustering: Clustering) -> dict[str, Any]:
    result = clustering.result
    labels = clustering.row_labels.astype(object)
    labels[clustering.row_labels == UNREAD] = None
    scores = {score.id: score.value for score in score_result(result)} | {
        each.key: each.value for each in result.model.figures()
    }
    return {
        "algorithm": result.algorithm.id(),
        "parameters": result.parameters,
        "labels": labels.tolist(),
        "centers": None if result.centers is None else result.centers.tolist(),
        "scores": {name: float(value) if np.isfinite(value) else None for name, value in scores.items()},
        "notes": _remarks(clustering),
    }


def _print_result(clustering: Clustering) -> None:
    result, centers = clustering.result, clustering.result.centers
    settings = [
        f"{name}={show(value)}"
        for name, value in result.parameters.items()
        if value is not None and result.settled.applies(name) and not isinstance(value, tuple)
    ]
    print(f"{result.algorithm.about.name}: {', '.join(settings)}")
    print(tr("Features: {names}", names=list(result.data.features[:20])))
    sizes = enumerate(result.sizes[:_LISTED_CLUSTERS])
    lines: list[list[object]] = [
        [clustering.name(cluster), size, "" if centers is None else centers[cluster]]
        for cluster, size in sizes
    ]
    if result.cluster_count > _LISTED_CLUSTERS:
        lines.append([tr("{count} more", count=result.cluster_count - _LISTED_CLUSTERS), "", ""])
    if result.noise_count:
        lines.append([tr("Noise"), result.noise_count, ""])
    print()
    print_table(lines)
    print()
    print_table([[score.name, score.value, score.reason or ""] for score in score_result(result)])
    for remark in _remarks(clustering):
        print(remark)
