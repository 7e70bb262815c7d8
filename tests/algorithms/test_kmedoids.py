"""k-medoids, against a plain transcription of BUILD and the eager swaps."""

from itertools import cycle

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster
from cluster_gui.algorithms.kmedoids import EXACT_ROWS
from cluster_gui.data.dataset import Dataset
from tests.support import blobs, shared_file, watch


def by_the_rules(table, k):
    def total(medoids):
        return table[medoids].min(axis=0).sum()

    def first_least(choices):
        return min(choices, key=lambda medoids: round(total(medoids), 8))

    medoids = []
    for _ in range(k):
        medoids = first_least([[*medoids, row] for row in range(len(table))])
    failures = 0
    for row in cycle(range(len(table))):
        swapped = first_least([[*medoids[:place], row, *medoids[place + 1 :]] for place in range(k)])
        medoids, failures = (
            (swapped, 0) if total(swapped) < total(medoids) - 1e-8 else (medoids, failures + 1)
        )
        if failures == len(table):
            return medoids
    return None


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("k", [1, 2, 5, 14])
@pytest.mark.parametrize("columns", [2, 12])
def test_it_follows_the_rules(metric, k, columns):
    points = np.random.default_rng(k).uniform(1, 9, (70, columns))
    if metric == "manhattan":
        points = points.round()  # Exact ties and duplicates.
    table = cdist(points, points, metric.replace("manhattan", "cityblock"))
    medoids, result = by_the_rules(table, k), cluster(points, "kmedoids", k=k, metric=metric)
    np.testing.assert_array_equal(result.centers, points[medoids])
    np.testing.assert_array_equal(result.labels, table[medoids].argmin(axis=0))
    assert result.model.total_distance == pytest.approx(table[medoids].min(axis=0).sum())


def test_a_far_outlier_does_not_blur_the_other_medoids():
    points, _ = blobs(200)
    with_outlier = cluster(np.vstack([points, [1e12, 0]]), "kmedoids", k=4)
    assert sorted(with_outlier.centers.tolist())[:3] == sorted(
        cluster(points, "kmedoids", k=3).centers.tolist()
    )


def test_ruspini_falls_into_its_four_groups():
    points = np.loadtxt(shared_file("oracles/ruspini.tab"), skiprows=1, usecols=(1, 2))
    assert sorted(cluster(points, "kmedoids", k=4).model.center_rows + 1) == [10, 32, 52, 70]


def test_the_replay_is_the_worked_solution():
    _, (first, second, swap, stop, _) = watch("kmedoids", Dataset.of([[0], [1], [2], [10], [11], [12]]), k=2)
    assert str(first.caption).startswith("x3 has the least total distance to all rows, 30,")
    assert str(second.caption) == "Adding x5 as medoid Z2 lowers the total distance most, to 5."
    assert str(swap.caption).endswith(
        "x2 in place of x3 as medoid Z1, the total distance falls by 1, from 5 to 4."
    )
    assert swap.table.values[:2].tolist() == [[0, 23], [-1, 23]]
    assert swap.table.lit == [(1, 0)]
    assert np.nanmin(stop.table.values) == 1


def test_large_data_is_sampled_and_says_so():
    points, classes = blobs(EXACT_ROWS + 1, count=4, seed=4)
    result, scenes = watch("kmedoids", Dataset.of(points), k=4)
    assert "CLARA" in result.notes[0]
    assert adjusted_rand_score(classes, result.labels) > 0.95
    np.testing.assert_array_equal(result.labels, cdist(points, result.centers).argmin(axis=1))
    np.testing.assert_array_equal(scenes[-1].labels, result.labels)


def test_rare_points_that_the_samples_miss_still_get_medoids():
    points = np.zeros(100_000)
    points[[5, 50_000]] = 1, 2
    assert sorted(cluster(points, "kmedoids", k=3).sizes) == [1, 1, 99_998]
