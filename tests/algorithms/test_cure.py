import itertools

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster
from cluster_gui.core.arrays import NOISE
from cluster_gui.data.dataset import Dataset
from tests.support import benchmark, blobs, groups, shared_file, watch


def scatter(points, count, shrink):
    mean, chosen = points.mean(axis=0), []
    for _ in range(min(count, len(points))):
        chosen.append(cdist(points, points[chosen] if chosen else [mean]).min(axis=1).round(9).argmax())
    return points[chosen] + shrink * (mean - points[chosen])


def transcription(points, k, count, shrink):
    clusters = [[row] for row in range(len(points))]
    while len(clusters) > k:
        marks = [scatter(points[members], count, shrink) for members in clusters]
        pairs = itertools.combinations(range(len(clusters)), 2)
        one, other = min(pairs, key=lambda pair: cdist(marks[pair[0]], marks[pair[1]]).min().round(9))
        clusters[one] = sorted(clusters[one] + clusters.pop(other))
    return [[row + 1 for row in members] for members in clusters]


@pytest.mark.parametrize("seed", range(16))
def test_agrees_with_a_transcription_of_the_paper(seed):
    random = np.random.default_rng(seed)
    points = random.uniform(0, 8, (32, [1, 2, 2, 7][seed % 4]))
    points = np.round(points) if seed % 3 == 0 else points  # Ties and duplicates.
    k, count, shrink = random.integers(2, 7), random.integers(1, 6), random.choice([0, 0.3, 0.5, 1])
    labels = cluster(points, "cure", k=k, representatives=count, shrink=shrink).labels
    assert groups(labels) == transcription(points, k, count, shrink)


@pytest.mark.parametrize(("method", "count", "shrink"), [("single", 999, 0), ("centroid", 1, 1)])
def test_the_extremes_are_single_and_centroid_linkage(method, count, shrink):
    points, _ = blobs(400, spread=5)  # With so large a k, nothing is dropped.
    labels = cluster(points, "cure", k=45, representatives=count, shrink=shrink).labels
    tree = linkage(points, method)
    tree[:, 2] = np.arange(len(tree))
    assert adjusted_rand_score(fcluster(tree, 45, "maxclust"), labels) == 1


@pytest.mark.parametrize("name", ["cure-t1-2000n-2D", "cure-t2-4k"])
def test_separates_the_papers_five_shapes_where_kmeans_fails(name):
    lines = shared_file(f"benchmarks/{name}.arff").read_text("utf-8").partition("@DATA")[2].split()
    table = np.array([line.split(",") for line in lines])
    points, classes, shapes = table[:, :2].astype(float), table[:, 2], ~np.isin(table[:, 2], ["5", "noise"])
    assert adjusted_rand_score(classes[shapes], cluster(points, "cure", k=5).labels[shapes]) > 0.99
    assert adjusted_rand_score(classes[shapes], cluster(points, "kmeans", k=5).labels[shapes]) < 0.7


def test_separates_large_and_small_discs_where_kmeans_fails():
    points, classes = benchmark("large_and_small_discs")
    assert adjusted_rand_score(classes, cluster(points, "cure", k=5).labels) > 0.99
    assert adjusted_rand_score(classes, cluster(points, "kmeans", k=5).labels) < 0.7


def test_outliers_are_dropped_rather_than_made_clusters():
    points, classes = blobs(200, seed=3)
    points = np.vstack([points, [[500, 0], [0, 500], [0, 501], [1, 500]]])
    result, scenes = watch("cure", Dataset.of(points), k=3)
    assert adjusted_rand_score(classes, result.labels[:200]) > 0.95
    assert (scenes[-2].labels[200:] == NOISE).all()
    assert "dropped as an outlier" in str(result.explain(200))


def test_rows_outside_the_sample_go_to_the_nearest_representative():
    result = cluster(points := blobs(3000, spread=4)[0], "cure", k=4, sample=200)
    [symbols], placed = result.marks, ~result.model.merged
    assert placed.sum() >= 2800
    expected = symbols.clusters[cdist(points, symbols.positions).argmin(axis=1)]
    np.testing.assert_array_equal(result.labels[placed], expected[placed])


def test_the_replay_gives_each_merges_figures():
    _, scenes = watch("cure", Dataset.of([[0], [2], [5], [20]]), k=2, representatives=2, shrink=0.5)
    assert str(scenes[1].caption).endswith("to (0.5), (1.5).")
    assert scenes[2].table.values[1, 0] == 3.5
    assert str(scenes[2].caption).startswith("S1 and x3 have the closest representatives, 3.5 apart,")
    assert str(scenes[2].caption).endswith("to (3.667), (1.167).")


def test_rare_values_that_the_sample_misses_still_make_k_clusters():
    result = cluster(np.repeat([0, 5, 9], [20_000, 1, 1]), "cure", k=3, sample=10)
    assert (result.sizes.tolist(), result.notes) == ([20_000, 1, 1], [])
