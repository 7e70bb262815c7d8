import runpy
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cluster_gui
from cluster_gui import read_table
from cluster_gui.algorithms import algorithm_ids, find_algorithm
from cluster_gui.cli import main
from cluster_gui.core.arrays import UNREAD
from cluster_gui.core.parameters import Choice, Flag
from cluster_gui.core.table import Role
from cluster_gui.data.settings import Preparation
from cluster_gui.files.memory import as_table
from cluster_gui.files.reading import read_text
from cluster_gui.summary.script import command_line, find_data, save_script, write_data
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.edits import remove_rows
from tests.support import blobs

POINTS, CLASSES = blobs(40, columns=3, spread=8)


def result_of(document):
    return cluster_document(document).result


def expected(document):
    labels = cluster_document(document).row_labels
    return labels[labels != UNREAD].tolist()


def by_script(document, folder):
    save_script(result_of(document), folder / "repeat.py")
    return runpy.run_path(str(folder / "repeat.py"))["labels"].tolist()


def by_command(document, folder):
    data = find_data(document.table) or write_data(document.table, folder / "data.csv")
    words = shlex.split(command_line(result_of(document), data, windows=False))
    assert main(words[1:]) == 0
    labels = read_table(words[-1], header=True).find("cluster").numbers
    return (labels[~np.isnan(labels)] - 1).tolist()


ways = pytest.mark.parametrize("repeat", [by_script, by_command])


@pytest.fixture
def awkward(tmp_path):
    """Read with overrides, with a gap, odd names, edited roles, shuffled rows and given centers."""
    path = tmp_path / "it's $数据 (1).txt"
    lines = ["\t".join([*map(str, point), str(known)]) for point, known in zip(POINTS, CLASSES, strict=True)]
    lines.insert(5, "1\tNA\t2\t0")
    path.write_text("\n".join(["title", '-a "b"\tc,d\t2\t组', *lines]).replace(".", ","), "gb18030")
    table = read_table(path, encoding="gb18030", separator="\t", decimal=",", header=True, skip=1)
    table = table.with_role([table.columns[3]], Role.CLASS)
    table = table.with_features([table.columns[1], table.columns[0]])
    algorithm = find_algorithm("kmeans")(centers=[[-1, 2.5], [30, 10], [10, 30]])
    return Document(table, Preparation("robust", row_order=4), algorithm)


@ways
def test_a_file_is_read_and_prepared_the_same_way(awkward, tmp_path, repeat):
    assert find_data(awkward.table)
    assert repeat(awkward, tmp_path) == expected(awkward)


@ways
@pytest.mark.parametrize("fate", ["deleted", "changed", "edited"])
def test_a_file_that_no_longer_holds_the_data_is_not_used(awkward, tmp_path, repeat, fate):
    path = awkward.table.source.path
    if fate == "deleted":
        path.unlink()
    elif fate == "changed":
        path.write_bytes(path.read_bytes().replace(b"1", b"7"))
    else:
        awkward = awkward.with_table(remove_rows(awkward.table, np.array([0, 1])))
    assert find_data(awkward.table) is None
    assert repeat(awkward, tmp_path) == expected(awkward)


def test_a_script_gives_the_labels_in_the_order_of_the_table(tmp_path):
    table = as_table([[0], [1], [2], [3], [50], [51], [52]])
    document = Document(table, Preparation(row_order=5), find_algorithm("kmeans")(centers=[[0], [50]]))
    assert by_script(document, tmp_path) == [0, 0, 0, 0, 1, 1, 1]


@ways
@pytest.mark.parametrize("name", algorithm_ids())
def test_every_algorithm_repeats_with_other_choices(tmp_path, name, repeat):
    algorithm = find_algorithm(name)()
    for key, parameter in algorithm.parameters().items():
        if isinstance(parameter, Flag):
            algorithm = algorithm.with_values(**{key: not getattr(algorithm, key)})
        elif isinstance(parameter, Choice) and key != "metric":
            algorithm = algorithm.with_values(**{key: list(parameter.options)[1]})
    document = Document(as_table(POINTS, classes=np.array(list("cab"))[CLASSES]), algorithm=algorithm)
    assert repeat(document, tmp_path) == expected(document)


@ways
def test_pasted_data_with_an_empty_row_repeats(tmp_path, repeat):
    table = read_text("x y\n0 0\nNA NA\n1 NA\n9 9\n8 9")
    document = Document(table, Preparation(missing="median"), find_algorithm("kmeans")(k=2))
    assert repeat(document, tmp_path) == expected(document) and len(expected(document)) == 5


def test_large_data_goes_beside_the_script_and_overwrites_nothing(tmp_path):
    (tmp_path / "repeat-data.csv").write_text("mine", "utf-8")
    document = Document(as_table(blobs(6000)[0]), algorithm=find_algorithm("kmeans")(k=3))
    assert by_script(document, tmp_path) == expected(document)
    assert (tmp_path / "repeat.py").stat().st_size < 1000
    assert (tmp_path / "repeat-data.csv").read_text("utf-8") == "mine"


def test_the_script_runs_in_a_new_process(awkward, tmp_path, monkeypatch):
    save_script(result_of(awkward), tmp_path / "repeat.py")
    monkeypatch.setenv("PYTHONPATH", str(Path(cluster_gui.__file__).parents[1]))
    printed = subprocess.check_output([sys.executable, "repeat.py"], cwd=tmp_path, text=True)
    assert printed.strip() == str(expected(awkward))


def test_quoting_for_windows(awkward):
    data = find_data(awkward.table)
    line = command_line(result_of(awkward), data, windows=True)
    assert f" '{str(data.path).replace(chr(39), chr(39) * 2)}' " in line  # PowerShell would expand the $.
    assert ' --separator tab --decimal "," --header --skip 1 --columns "02,1" ' in line
    assert ' "--centers=-1,2.5;30,10;10,30" ' in line
    spaced = replace(data, path=data.path.with_name("a b&c.csv"))
    assert f' "{spaced.path}" ' in command_line(result_of(awkward), spaced, windows=True)
