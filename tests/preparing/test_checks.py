import json

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster, read_table
from cluster_gui.algorithms import find_algorithm
from cluster_gui.analysis.checks import check_data
from cluster_gui.cli import main
from cluster_gui.core.table import Role
from cluster_gui.data.keywords import configure
from cluster_gui.data.preparation import prepare
from cluster_gui.data.settings import Preparation
from cluster_gui.files.writing.delimited import write_csv
from cluster_gui.methods.driver import run
from cluster_gui.workspace.examples import example_groups
from tests.support import shared_file

ROWS = 300
RANDOM = np.random.default_rng(0)
CLEAN = {
    "age": RANDOM.normal(45, 9, ROWS),
    "pulse": RANDOM.normal(70, 8, ROWS),
    "mass": RANDOM.normal(160, 10, ROWS),
}
PARTS = RANDOM.dirichlet([9, 3, 1, 1], ROWS) * 100


def with_values(name, rows, value):
    values = CLEAN[name].copy()
    values[rows] = value
    return CLEAN | {name: values}


FAULTS = {
    "skew": (CLEAN | {"spend": RANDOM.lognormal(5, 1.2, ROWS)}, "spend is heavily skewed"),
    "code:channel": (
        CLEAN | {"channel": RANDOM.integers(1, 3, ROWS)},
        "channel has only the values 1 and 2.",
    ),
    "outliers": (
        with_values("age", [7, 90], [121, 128]),
        "2 rows lie far from all others (age 128, age 121).",
    ),
    "dominance": (CLEAN | {"income": RANDOM.normal(5e4, 9e3, ROWS)}, "income holds 99%"),
    "constant": (CLEAN | {"fee": np.full(ROWS, 3.0)}, "fee is the same"),
    "duplicates": (CLEAN | {"kg": (CLEAN["mass"] * 0.4536).round(1)}, "kg nearly repeats mass"),
    "composition": (dict(zip("abcd", PARTS.T, strict=True)), "Each row sums to about 100"),
    "blanks": (
        CLEAN | {"lab": np.where(np.arange(ROWS) % 3, np.nan, CLEAN["age"][::-1])},
        "Most blanks are in lab",
    ),
    "missing-code": (with_values("age", [3, 4, 200], 999), "age holds 999"),
}


@pytest.mark.parametrize("key", FAULTS)
def test_each_fault_raises_its_check_alone_until_it_is_remedied(key, tmp_path, capsys):
    columns, sentence = FAULTS[key]
    scale = "none" if key == "dominance" else "auto"
    table, preparation = configure(columns, {"scale": scale})
    [check] = check_data(table, preparation)
    assert check.key == key
    assert sentence in str(check.sentence)
    remedied = check.remedy(table, preparation)
    assert key not in [each.key for each in check_data(*remedied)]

    write_csv(table, tmp_path / "data.csv")
    command = ["run", "kmeans", str(tmp_path / "data.csv"), "--k", "2", "--scale", scale]
    assert main(command) == 0
    assert sentence in capsys.readouterr().out
    main([*command, "--json"])
    [advice] = json.loads(capsys.readouterr().out)["checks"]
    main([*command, "--json", *advice["flags"]])
    labels = [label for label in json.loads(capsys.readouterr().out)["labels"] if label is not None]
    assert labels == run(find_algorithm("kmeans")(k=2), prepare(*remedied)).labels.tolist()


def test_clean_data_raises_nothing():
    for group in list(example_groups().values())[:-1]:
        for example in group:
            document = example.load()
            assert not check_data(document.table, document.preparation), example.name
    for values in (
        RANDOM.normal(size=(60, 2000)),
        RANDOM.normal(size=(50_000, 3)),
        RANDOM.integers(1, 5, (90, 6)),
    ):
        assert not check_data(*configure(values, {}))


def test_a_copy_is_found_among_many_columns():
    values = RANDOM.normal(size=(40, 1500))
    [check] = check_data(*configure(np.column_stack([values, 3 - values[:, 5]]), {"scale": "zscore"}))
    assert "V1501 nearly repeats V6" in str(check.sentence)


def followed(table):
    preparation = Preparation("auto")
    while checks := check_data(table, preparation):
        table, preparation = checks[0].remedy(table, preparation)
    return prepare(table, preparation)


def test_the_checks_lead_to_segments_of_spending():
    table = read_table(shared_file("jobs/wholesale.csv"))
    for k in None, 3, 4:
        result = run(find_algorithm("kmeans")(k=k), followed(table))
        assert result.sizes.min() > 20
        assert adjusted_rand_score(table.find("Channel").values[result.rows], result.labels) < 0.7


def test_log_ratios_recover_the_glass_types():
    path = shared_file("jobs/cumcm2022c.xlsx")
    objects, samples = read_table(path, sheet="表单1"), read_table(path, sheet="表单2")
    kinds = {objects.columns[0].cell(row): objects.find("类型").cell(row) for row in range(len(objects))}
    known = [kinds[samples.columns[0].cell(row)[:2]] for row in range(len(samples))]
    assert samples.columns[0].role is Role.NAME
    result = cluster(samples, "kmeans", k=2, missing="zero", per_row="clr")
    assert adjusted_rand_score(known, result.labels) >= 0.9
    result = run(find_algorithm("kmeans")(k=2), followed(samples))
    assert adjusted_rand_score(known, result.labels) >= 0.9


@pytest.mark.parametrize("scale", ["none", "auto"])
def test_places_read_as_plain_points_are_checked_as_such(tmp_path, scale):
    def keys(header):
        rows = np.random.default_rng(0).normal([30, 110], [0.1, 15], (60, 2))
        np.savetxt(tmp_path / "t.csv", rows, "%.3f", ",", header=header, comments="")
        table = read_table(tmp_path / "t.csv", layout="points")
        return [check.key.partition(":")[0] for check in check_data(table, Preparation(scale=scale))]

    assert keys("latitude,longitude") == keys("height,speed")
