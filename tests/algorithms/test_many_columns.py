"""On more columns than rows, each algorithm works with its defaults or says what to do instead."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster, suggest
from cluster_gui.algorithms import all_algorithms
from cluster_gui.kernels.all_pairs import LONG_ROW

CLASSES = np.arange(45) // 15


def three_groups(columns):
    random = np.random.default_rng(0)
    return random.normal(size=(3, columns))[CLASSES] * 2 + random.normal(size=(len(CLASSES), columns))


@pytest.mark.parametrize("kind", all_algorithms(), ids=lambda kind: kind.id())
def test_the_defaults_find_the_groups_or_give_advice(kind):
    columns = 60 if kind.id() == "gaussian_mixture" else LONG_ROW  # Its covariances grow with their square.
    result = cluster(three_groups(columns), kind.id(), classes=CLASSES if kind.about.needs_classes else None)
    if kind.id() == "grid":
        assert "principal components" in str(result.notes[-1])
    else:
        assert adjusted_rand_score(CLASSES, result.labels) == 1


def test_suggest_finds_the_groups():
    assert adjusted_rand_score(CLASSES, suggest(three_groups(LONG_ROW))[0].labels) == 1


def test_few_long_rows_are_measured_exactly():
    points = np.random.default_rng(1).integers(2, size=(40, LONG_ROW)) + 1e6
    points[7] = points[3]
    eps = (LONG_ROW / 2 - 25.5) ** 0.5
    expected = DBSCAN(eps, min_samples=2).fit_predict(points - 1e6)
    assert len(set(expected)) > 1
    assert adjusted_rand_score(expected, cluster(points, "dbscan", eps=eps, min_samples=2).labels) == 1
    tree = cluster(points, "agglomerative", linkage="single", k=2).model.tree
    assert tree[:, 2] == pytest.approx(linkage(points, "single")[:, 2], rel=1e-12)
