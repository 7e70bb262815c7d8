"""Names follow their rows, and settings their units."""

import numpy as np
import pytest

from cluster_gui.algorithms import find_algorithm
from cluster_gui.core.table import Role
from cluster_gui.data.lexicons import encode_classes
from cluster_gui.files.memory import as_table
from cluster_gui.files.reading.opening import read_text
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.edits import add_rows, remove_rows

GROUPS = np.repeat([0.0, 10, 30], [12, 8, 5]) + np.linspace(0, 1, 25)


def named(points, k=3, algorithm="kmeans"):
    """Each cluster is named after its first row."""
    first = cluster_document(Document(as_table(points), algorithm=find_algorithm(algorithm)(k=k)))
    return first.renamed(
        first.naming({cluster: f"row {first.row_labels.tolist().index(cluster)}" for cluster in range(k)})
    )


def names(clustering):
    return [clustering.name(cluster) for cluster in range(clustering.result.cluster_count)]


def after(clustering, table=None, **values):
    document = clustering.document.with_table(table or clustering.document.table)
    return cluster_document(document.with_values(**values), clustering)


def test_names_survive_an_erased_row_when_most_columns_are_constant():
    before = named(np.column_stack([np.ones((25, 16)), GROUPS, GROUPS]))
    edited = after(before, remove_rows(before.document.table, np.arange(6)))
    assert names(edited) == ["row 12", "row 0", "row 20"]


def test_a_name_waits_for_a_cluster_that_is_mostly_its_rows():
    before = named(GROUPS)
    merged = after(before, k=1)
    assert names(merged) == ["Cluster 1"]
    split = after(merged, k=9)
    assert "row 0" not in names(split)
    assert names(after(split, k=3)) == names(before)


def test_a_name_stays_while_its_cluster_is_drawn_larger():
    before = named(GROUPS)
    grown = after(before, add_rows(before.document.table, {"V1": np.full(40, 30.5)}))
    assert names(grown) == ["row 20", "row 0", "row 12"]


def test_a_new_row_does_not_inherit_an_erased_ones_identity():
    table = add_rows(remove_rows(as_table(GROUPS), np.array([3, 24])), {"V1": np.zeros(1)})
    assert table.locate(np.array([2, 3, 4, 24, 25])).tolist() == [2, -1, 3, -1, 23]


def test_erasing_two_rows_renumbers_no_cluster():
    points = np.repeat([[0, 0], [9, 0], [0, 9], [9, 9]], [400, 600, 350, 550], axis=0)
    points = points + np.random.default_rng(0).normal(size=points.shape)
    for erased in ([], [0, 1], [700, 1500]):
        table = remove_rows(as_table(points), np.array(erased, int))
        labels = cluster_document(Document(table).with_values(k=4)).row_labels
        assert labels[[100, 500, 1100, 1700]].tolist() == [2, 0, 3, 1]


@pytest.mark.parametrize("cells", [["1", "2", "noise"], ["1", "2", "3"], ["a", "b", "c"]])
@pytest.mark.parametrize("added", ["noise", "2", "01"])
def test_a_point_of_any_class_joins_any_class_column(cells, added):
    table = read_text("x,class\n" + "\n".join(f"{row}.5,{cell}" for row, cell in enumerate(cells * 3)))
    [column] = add_rows(table, {"x": np.zeros(1)}, added).having(Role.CLASS)
    codes, classes = encode_classes(column)
    assert [classes[code] for code in codes] == [*cells * 3, added]


def test_a_value_in_the_datas_units_goes_back_to_auto_when_they_change():
    table = as_table(np.column_stack([GROUPS, GROUPS]))
    document = Document(table, algorithm=find_algorithm("dbscan")(eps=120, min_samples=4))
    for changed in (
        document.with_preparation(scale="zscore"),
        document.with_values(metric="cosine"),
        document.with_table(table.with_features(table.columns[:1])),
    ):
        assert (changed.algorithm.eps, changed.algorithm.min_samples) == (None, 4)
    for same in (
        document.with_preparation(row_order=1),
        document.with_values(metric="manhattan"),
        document.with_table(remove_rows(table, np.array([0]))),
    ):
        assert same.algorithm.eps == 120
