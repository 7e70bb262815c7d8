"""A preparation in documents, edits, projects, scripts, reports and exports."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from cluster_gui import UserError, read_table
from cluster_gui.algorithms import find_algorithm
from cluster_gui.core.table import Measure, Role
from cluster_gui.core.text import show
from cluster_gui.data.keywords import configure
from cluster_gui.files.memory import as_table
from cluster_gui.files.writing.delimited import write_csv
from cluster_gui.summary.preparing import preparation_sentences
from cluster_gui.summary.standalone_script import save_standalone_script
from cluster_gui.summary.tables import save_labels
from cluster_gui.workspace import edits
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document, View
from cluster_gui.workspace.project import Project, load_project, save_project
from tests.preparing.test_categories import SIZES, SURVEY
from tests.summary.test_script import expected, ways

COLUMNS = SURVEY | {"a=b": np.arange(45) % 7 + 1.0, "code": np.arange(45) % 4, "n": np.arange(45) ** 2 % 11}
KEYWORDS = {
    "columns": ["age", "city", "size", "a=b", "code"],
    "categories": ["code"],
    "ordinal": SIZES,
    "where": ["n != 3", "owner = no"],
    "leave_out": [1, 2, 10],
    "transform": {"a=b": "log"},
    "scale": "auto",
    "weights": {"city": 0.5, "a=b": 3},
    "components": 0.95,
}


def document_of(points=COLUMNS, name="kmeans", keywords=KEYWORDS, **parameters):
    return Document(*configure(points, keywords), find_algorithm(name)(**parameters))


@ways
@pytest.mark.parametrize("source", ["file", "memory"])
def test_scripts_and_commands_repeat_it(tmp_path, repeat, source):
    write_csv(as_table(COLUMNS), tmp_path / "in.csv")
    document = document_of(read_table(tmp_path / "in.csv") if source == "file" else COLUMNS, k=2)
    document = cluster_document(document).only_cluster(0)
    assert repeat(document, tmp_path) == expected(document)


@pytest.mark.parametrize(
    "more",
    [
        {},
        {
            "components": None,
            "per_row": "clr",
            "columns": ["a=b", "n", "code", "owner"],
            "categories": None,
            "weights": {"n": 2},
        },
        {
            "components": None,
            "transform": "rank",
            "per_row": "zscore",
            "scale": "robust",
            "missing": "median",
        },
    ],
)
def test_pandas_alone_repeats_it(tmp_path, more):
    gapped = COLUMNS | {"city": [None if row == 4 else each for row, each in enumerate(COLUMNS["city"])]}
    result = cluster_document(
        document_of(gapped, "agglomerative", KEYWORDS | more, linkage="ward", k=2)
    ).result
    save_standalone_script(result, tmp_path / "alone.py")
    np.testing.assert_allclose(
        pdist(runpy.run_path(str(tmp_path / "alone.py"))["X"]), pdist(result.data.points), atol=1e-9
    )


def test_a_project_keeps_it(tmp_path):
    clustering = cluster_document(cluster_document(document_of(name="kprototypes", k=2)).only_cluster(0))
    save_project(Project(clustering.document, View(), clustering), tmp_path / "a.cgproj")
    loaded = load_project(tmp_path / "a.cgproj")
    assert loaded.document.preparation == clustering.document.preparation
    assert loaded.document.units == clustering.document.units
    assert loaded.clustering.result.centers.tolist() == clustering.result.centers.tolist()


def test_a_report_states_it():
    stated = show(tuple(preparation_sentences(document_of().dataset())))
    for part in (
        "n != 3",
        "logarithms were taken of a=b",
        "city, code",
        "S < M < L",
        "city = 0.5",
        "principal",
    ):
        assert part in stated


def test_sub_clusters_keep_their_rows_and_parents_through_edits(tmp_path):
    first = cluster_document(document_of(keywords={"columns": ["age"]}, k=3))
    first = first.renamed(first.naming({int(first.result.labels[0]): "Young"}))
    inner = first.only_cluster(int(first.result.labels[0]))
    second = cluster_document(
        inner.with_table(edits.remove_rows(inner.table, np.array([0, 1]))).with_values(k=2)
    )
    assert second.result.rows.tolist() == list(range(1, 43, 3))
    save_labels(second, tmp_path / "labels.csv")
    saved = read_table(tmp_path / "labels.csv")
    assert len(saved) == 43
    assert saved.find("parent_cluster").role is Role.IGNORED
    assert (saved.find("parent_cluster").values == "Young").tolist() == (
        ~saved.find("cluster").missing
    ).tolist()
    deeper = second.only_cluster(1).preparation
    assert deeper.up() == inner.preparation
    assert deeper.up(2) == first.document.preparation


@pytest.mark.parametrize(
    "change",
    [
        {"transform": "rank"},
        {"per_row": "share"},
        {"weights": {"n": 2}},
        {"components": 1},
        {"where": ["n > 1"]},
    ],
)
def test_a_radius_is_forgotten_when_the_units_change(change):
    document = document_of(name="dbscan", keywords={"columns": ["n", "code"], "scale": "zscore"}, eps=1)
    assert document.with_preparation(**change).algorithm.eps is None
    recast = document.table.with_measure([document.table.find("code")], Measure.CATEGORY)
    assert document.with_table(recast).algorithm.eps is None
    assert document.with_preparation(weights={"age": 2}, row_order=1).algorithm.eps == 1


def test_renaming_a_column_changes_nothing_else():
    document = document_of(name="dbscan", eps=1.5)
    renamed = document
    for old, new in ("a=b", " visits "), ("n", "m"):
        renamed = renamed.with_column_renamed(renamed.table.find(old), new)
    assert renamed.dataset().features == ("age", "city", "size", "visits", "code")
    assert renamed.algorithm == document.algorithm
    np.testing.assert_array_equal(renamed.dataset().points, document.dataset().points)
    with pytest.raises(UserError, match="already"):
        edits.rename_column(document.table, document.table.find("n"), "age")


def test_typing_into_cells():
    before = as_table({"x": [1.5, 2], "city": ["a", "b"]})
    table = edits.add_blank_row(before)
    assert [column.cell(2) for column in table.columns] == ["", ""]
    for row, name, typed in (2, "x", "－3"), (2, "city", " 07 "), (0, "x", ""):
        table = edits.set_cell(table, row, table.find(name), typed)
    np.testing.assert_array_equal(table.find("x").values, [np.nan, 2, -3])
    assert table.find("city").values.tolist() == ["a", "b", "07"]
    assert before.find("x").values.tolist() == [1.5, 2]
    assert "1 row edited, 1 row added" in str(table.edit_note)
    with pytest.raises(UserError, match="“3x” is none"):
        edits.set_cell(table, 1, table.find("x"), "3x")


def test_the_most_variable_columns_are_judged_before_scaling():
    base = np.array([1.0, 2, 4, 8])
    table, preparation = configure(
        {"a": base + 1000, "b": base * 5 + 900, "c": base / 9, "d": list("uvuv")}, {"scale": "zscore"}
    )

    def kept(preparation):
        return [
            column.name for column in edits.keep_most_variable(table, preparation, 1).having(Role.FEATURE)
        ]

    assert kept(preparation) == ["b", "d"]
    assert kept(replace(preparation, transform="log")) == ["c", "d"]
