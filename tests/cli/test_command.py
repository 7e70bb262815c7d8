import json
import subprocess
import sys

import numpy as np
import pytest

from cluster_gui import cluster, read_table
from cluster_gui.algorithms import algorithm_ids
from cluster_gui.analysis import suggestions
from cluster_gui.cli import commands, main
from cluster_gui.data.dataset import Dataset
from tests.likenesses import write_stations
from tests.support import blobs, shared_file


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "点 points.csv"
    path.write_text("city,a,b\nA,-1,0\nB,-2,0\nC,,5\nD,10,100\nE,11,100\n", "utf-8")
    return path


def answer(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_run_gives_a_label_for_every_row_and_centers_in_original_units(capsys, table):
    printed = answer(capsys, "run", "kmeans", table, "--centers", "-1,0;9,90", "--scale", "zscore")
    assert list(printed) == ["algorithm", "parameters", "labels", "centers", "scores", "notes"]
    assert printed["labels"] == [0, 0, None, 1, 1]
    np.testing.assert_allclose(printed["centers"], [[-1.5, 0], [10.5, 100]], atol=1e-12)
    assert printed["parameters"]["k"] == 2


def test_columns_are_taken_in_the_order_given(capsys, table):
    assert answer(capsys, "run", "kmeans", table, "--columns", "b,2", "--k", 1)["centers"] == [[50, 4.5]]


def test_an_undefined_score_is_null(capsys, table):
    assert answer(capsys, "run", "kmeans", table, "--k", 1)["scores"]["silhouette"] is None


def test_the_temperature_bands_of_china(capsys):
    printed = answer(
        capsys, "run", "one_pass", shared_file("tables/c2.txt"), "--columns", "4,5", "--threshold", 9
    )
    assert np.bincount(printed["labels"]).tolist() == [295, 609, 314, 36, 817, 10, 64, 19, 94, 35]


def test_the_temperature_bands_of_stations_of_our_own(capsys, tmp_path):
    path = write_stations(tmp_path / "站.txt")
    printed = answer(capsys, "run", "one_pass", path, "--columns", "2,3", "--threshold", 9)
    assert np.bincount(printed["labels"]).tolist() == [30, 20, 10]


def test_list_and_inspect(capsys, table):
    assert sorted(entry["id"] for entry in answer(capsys, "list")) == sorted(algorithm_ids())
    assert answer(capsys, "inspect", table)["columns"][1] == {
        "name": "a",
        "kind": "number",
        "measure": "number",
        "role": "feature",
        "missing": 1,
        "mean": 4.5,
    }


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("list", "--min-samples"),
        ("inspect {}", "feature"),
        ("suggest {}", "1  "),
        ("run dbscan {} --min-samples 2 --eps 2 --language zh_CN", "簇 2"),
    ],
)
def test_plain_output(capsys, table, arguments, expected):
    assert main([word.format(table) for word in arguments.split()]) == 0
    assert expected in capsys.readouterr().out


@pytest.mark.parametrize("algorithm_id", algorithm_ids())
def test_no_parameter_clashes_with_an_option(capsys, algorithm_id):
    with pytest.raises(SystemExit) as ended:
        main(["run", algorithm_id, "--help"])
    assert ended.value.code == 0
    assert f"parameters of {algorithm_id}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run kmean {}", "kmeans"),
        ("run kmeans {} --k 0", "whole number"),
        ("run kmeans {} --eps 1", "--eps"),
        ("run kmeans {} --weights city=2", "no feature"),
        ("run kmeans {} --where a", "no condition"),
        ("run kmeans {} --leave-out 0", "rows"),
        ("run kmeans {} --columns a,z", "no column “z”"),
        ("run kmeans {} --centers 1,2,3", "2 coordinates"),
        ("run kmeans {} --x city", "cannot be plotted"),
        ("run agglomerative {} --k 2 --height 1", "not both"),
        ("run kmeans missing.csv", "missing.csv"),
        ("inspekt", "neither a file nor a command"),
    ],
)
def test_mistakes_get_one_message_and_status_2(capsys, table, arguments, cause):
    assert main([word.format(table) for word in arguments.split()]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


def test_the_package_and_the_command_load_no_heavy_library_unasked():
    program = (
        "import sys, cluster_gui.cli\n"
        "print(*{'PySide6', 'pandas', 'docx', 'jinja2', 'numba'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""


def test_inspect_reports_a_stray_word_beside_its_json(capsys, table):
    table.write_text("a,b\n1,2\n3,oops\n5,6\n", "utf-8")
    assert main(["inspect", str(table), "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["rows"] == 3
    assert "“oops” in row 2" in printed.err


@pytest.mark.parametrize("option", ["--json", "--help"])
def test_a_closed_pipe_ends_the_command_quietly(table, option, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    command = [sys.executable, "-m", "cluster_gui", "inspect", table, option]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_an_impossible_name_is_a_mistake(capsys):
    assert main(["x" * 300]) == 2
    assert "neither a file nor a command" in capsys.readouterr().err


def test_the_command_and_the_result_give_the_same_notes(capsys, table):
    table.write_text("a,b\n1,2\n3,oops\n5,6\n5,6\n1,2\n", "utf-8")
    notes = cluster(read_table(table), "kmeans", k=3).notes
    for subject in ("“oops” in row 2", "1 row is left out", "only 2 distinct points"):
        assert subject in " ".join(notes)
    assert answer(capsys, "run", "kmeans", table, "--k", 3)["notes"] == notes
    assert main(["run", "kmeans", str(table), "--k", "3"]) == 0
    assert capsys.readouterr().out.splitlines()[-len(notes) :] == notes


def test_the_command_says_which_indices_come_from_a_sample(capsys, tmp_path):
    np.save(tmp_path / "large.npy", blobs(30_000)[0])
    arguments = ["run", "kmeans", str(tmp_path / "large.npy"), "--k", "3"]
    note = answer(capsys, *arguments)["notes"][0]
    assert note.startswith("Silhouette is estimated on a sample")
    assert main(arguments) == 0
    assert capsys.readouterr().out.count(note) == 1


def test_rows_outside_a_sample_are_not_said_to_lack_values(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(Dataset, "sample", lambda data, cells: data.take(np.arange(min(40, len(data)))))
    monkeypatch.setattr(suggestions, "_MOST_SECONDS", 0)
    monkeypatch.setattr(suggestions, "_NEVER_SAMPLED", 0)
    np.save(tmp_path / "points.npy", blobs(100)[0])
    best = answer(capsys, "suggest", tmp_path / "points.npy")[0]
    assert best["labels"].count(None) == 60
    assert best["notes"] == ["Only a sample of 40 rows was clustered.", best["reason"]]


def test_running_out_of_memory_gets_one_message_and_status_2(capsys, table, monkeypatch):
    monkeypatch.setattr(commands, "cluster_document", lambda document: np.empty(2**59))
    assert main(["run", "kmeans", str(table)]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert "not enough memory" in printed.err
