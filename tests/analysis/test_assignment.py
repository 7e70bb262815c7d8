import numpy as np
import pytest

from cluster_gui import Table, UserError, cluster
from cluster_gui.analysis.assignment import assign_table
from cluster_gui.core.table import Column, Role
from tests.support import blobs


def table(**columns):
    return Table(
        tuple(Column(name, Role.FEATURE, np.array(values, float)) for name, values in columns.items())
    )


def test_columns_are_found_by_name_and_scaled_as_the_clustered_rows_were():
    points = blobs(60, spread=5)[0] * [1, 1000]
    result = cluster(table(a=points[:, 0], b=points[:, 1]), "kmeans", k=3, scale="zscore")
    new = np.random.default_rng(1).uniform(10, 25, (40, 2)) * [1, 1000]
    found = assign_table(result, table(other=range(40), b=new[:, 1], a=new[:, 0]))
    gaps = (new[:, None] - result.centers) / points.std(axis=0)
    assert found.row_labels.tolist() == (gaps**2).sum(axis=2).argmin(axis=1).tolist()


@pytest.mark.parametrize(("missing", "labels"), [("drop", [-2, 2]), ("mean", [1, 2]), ("median", [0, 2])])
def test_gaps_are_filled_from_the_clustered_rows(missing, labels):
    result = cluster(
        table(a=[0, 0, 0, 20, 80]), "kmeans", centers=[0, 20, 80], scale="minmax", missing=missing
    )
    found = assign_table(result, table(a=[np.nan, 90]))
    assert found.row_labels.tolist() == labels


@pytest.mark.parametrize(
    ("new", "message"),
    [({"b": [1]}, "named “a”"), ({"a": [np.nan]}, "No row"), ({"a": [np.inf]}, "too large")],
)
def test_what_cannot_be_placed_is_refused(new, message):
    with pytest.raises(UserError, match=message):
        assign_table(cluster(table(a=[0, 1, 9]), "kmeans", k=2), table(**new))
