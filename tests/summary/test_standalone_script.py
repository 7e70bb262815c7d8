"""Each script for scikit-learn or SciPy is run, and its partition compared with ours."""

import ast
import runpy

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from cluster_gui import UserError, cluster, read_table
from cluster_gui.algorithms import all_algorithms, find_algorithm
from cluster_gui.core.resources import RESOURCES
from cluster_gui.data.preparation import prepare
from cluster_gui.data.settings import Preparation
from cluster_gui.files.memory import as_table
from cluster_gui.methods.driver import run
from cluster_gui.summary.standalone_script import has_equivalent, save_standalone_script
from tests.support import blobs, groups

TOUCHING = blobs(70, 3, spread=7)[0]


def repeated(result, folder):
    """The script's variables, once it is known to give the same rows, points and partition."""
    save_standalone_script(result, folder / "聚类.py")
    nodes = list(ast.walk(ast.parse((folder / "聚类.py").read_text("utf-8"))))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [node.names[0].name for node in nodes if isinstance(node, ast.Import)]
    assert {name.partition(".")[0] for name in modules} <= {"pathlib", "numpy", "pandas", "scipy", "sklearn"}
    ran = runpy.run_path(str(folder / "聚类.py"))
    assert ran["table"].index.tolist() == result.rows.tolist()
    assert sorted(groups(ran["table"]["label"])) == sorted(groups(result.labels))
    return ran


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
@pytest.mark.parametrize("name", [kind.id() for kind in all_algorithms() if has_equivalent(kind())])
def test_every_equivalent_gives_our_partition_on_its_defaults(name, tmp_path):
    result = cluster(blobs(90)[0], name, scale="zscore")
    assert result.cluster_count > 1
    repeated(result, tmp_path)


@pytest.mark.filterwarnings("ignore:Best performing initialization did not converge")
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("kmeans", {"centers": TOUCHING[:5], "scale": "robust"}),
        ("kmeans", {"k": 5, "init": "first", "row_order": 3}),
        ("agglomerative", {"k": 9, "linkage": "centroid"}),
        ("agglomerative", {"height": 9, "linkage": "median"}),
        ("agglomerative", {"k": 70}),
        *(
            ("agglomerative", {"k": 5, "linkage": "average", "metric": metric, "p": 3})
            for metric in (
                "manhattan",
                "chebyshev",
                "minkowski",
                "cosine",
                "correlation",
                "mahalanobis",
                "sqeuclidean",
                "canberra",
                "braycurtis",
            )
        ),
        ("dbscan", {"eps": 7, "metric": "minkowski", "p": 3, "row_order": 1}),
        ("dbscan", {"eps": 0.7, "metric": "mahalanobis"}),
        ("hdbscan", {"min_cluster_size": 5, "min_samples": 2, "metric": "manhattan"}),
        *(
            ("gaussian_mixture", {"centers": TOUCHING[:4], "covariance": shape, "start_variance": variance})
            for shape, variance in [("full", None), ("tied", None), ("diag", 30), ("spherical", None)]
        ),
    ],
)
def test_settings_carry_over_where_clusters_touch(name, settings, tmp_path):
    result = cluster(TOUCHING, name, **settings)
    assert result.cluster_count > 1
    repeated(result, tmp_path)


@pytest.mark.parametrize(
    "preparation",
    [{"scale": "zscore"}, {"scale": "minmax", "missing": "mean"}, {"scale": "robust", "missing": "median"}],
)
def test_the_preparation_gives_our_points(preparation, tmp_path):
    frame = pd.DataFrame(TOUCHING, columns=['a "b"', "=收入", "c\nimport os"]).assign(same=0.1, rare=0.0)
    frame.iloc[3, 0] = frame.iloc[8, 1] = np.nan
    frame.iloc[:4, 4] = 2.0
    result = cluster(frame, "agglomerative", k=4, columns=list(frame), **preparation)
    np.testing.assert_allclose(repeated(result, tmp_path)["X"], result.data.points, atol=1e-9)


def survey():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(
        random.integers(0, 9, (40, 3)) ** 2 + [1, 0, 0], columns=["age", "part", "meat"], dtype=float
    )
    frame["city"] = random.choice(["NA", "=1+1", "武汉", "007"], 40)
    frame["size"] = random.choice(["S", "M", "L"], 40)
    frame["channel"] = random.choice([1, 2], 40)
    frame.loc[[2, 5], "meat"] = frame.loc[7, "city"] = None
    return frame


@pytest.mark.parametrize(
    "preparation",
    [
        {"transform": "log", "scale": "auto", "where": ["age > 1", "city != 007", "size >= M", "meat != 4"]},
        {
            "transform": {"age": "sqrt", "meat": "rank"},
            "missing": "median",
            "weights": {"city": 3, "age": 0.5},
        },
        {"per_row": "clr", "missing": "zero", "components": 0.9},
        {"per_row": "share", "missing": "mean", "scale": "minmax", "components": 3},
        {"per_row": "zscore", "scale": "robust"},
    ],
)
@pytest.mark.parametrize("mixed", [True, False])
def test_every_stage_gives_our_points(preparation, mixed, tmp_path):
    frame = survey()
    settings = {"categories": ["channel"], "ordinal": {"size": ["S", "M", "L"]}, **preparation}
    columns = list(frame) if mixed else ["age", "part", "meat"]
    if not mixed:
        settings.pop("weights", None)
    result = cluster(frame, "kmeans", k=3, init="first", columns=columns, **settings)
    np.testing.assert_allclose(repeated(result, tmp_path)["X"], result.data.points, atol=1e-9)


@pytest.mark.parametrize("gone", [[3, 4], range(50)])
def test_rows_left_out_by_hand_stay_out(gone, tmp_path):
    table = as_table(TOUCHING)
    data = prepare(table, Preparation("zscore").leaving_out(table.ids_of(np.array(gone))))
    repeated(run(find_algorithm("agglomerative")(k=3), data), tmp_path)


def test_a_plain_file_is_read_where_it_is_and_a_messy_one_is_copied(tmp_path):
    repeated(cluster(read_table(RESOURCES / "samples" / "iris.csv"), "agglomerative", k=3), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["聚类.py"]
    (tmp_path / "messy.csv").write_text("x;y\n0,5;1\n1,5;1\n8,5;9\n9,5;8\n", "utf-8")
    repeated(cluster(read_table(tmp_path / "messy.csv"), "kmeans", k=2), tmp_path)
    assert (tmp_path / "聚类-data.csv").exists()
    assert "random starts" in (tmp_path / "聚类.py").read_text("utf-8")


def test_a_method_that_neither_library_has_is_refused(tmp_path):
    with pytest.raises(UserError, match="Neither scikit-learn nor SciPy has ISODATA"):
        save_standalone_script(cluster(TOUCHING, "isodata"), tmp_path / "s.py")
    with pytest.raises(UserError, match="cannot repeat the Time warping"):
        save_standalone_script(cluster(TOUCHING, "agglomerative", metric="dtw"), tmp_path / "s.py")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "settings"),
    [("agglomerative", {"k": 4}), ("dbscan", {"eps": 7}), ("hdbscan", {"min_samples": 2})],
)
@pytest.mark.parametrize("row_order", [0, 2])
def test_a_matrix_of_distances(name, settings, row_order, tmp_path):
    result = cluster(cdist(TOUCHING, TOUCHING), name, metric="precomputed", row_order=row_order, **settings)
    assert result.cluster_count > 1
    repeated(result, tmp_path)
