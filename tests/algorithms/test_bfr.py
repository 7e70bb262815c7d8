import tracemalloc

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster
from cluster_gui.core.arrays import NOISE, UNREAD
from cluster_gui.core.marks import Ellipses, Symbols
from cluster_gui.data.dataset import Dataset
from tests.algorithms.center_cases import means_of
from tests.support import benchmark, blobs, watch


@pytest.mark.parametrize("columns", [1, 2, 20])
@pytest.mark.parametrize(("chunk_size", "radius"), [(None, None), (13, 0.2), (300, 1), (10**6, 50)])
@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_the_summaries_are_those_of_the_labeled_points(columns, chunk_size, radius, offset):
    points = blobs(1500, columns, count=5, spread=3)[0] + offset
    result = cluster(points, "bfr", k=5, chunk_size=chunk_size, radius=radius)
    points -= offset
    np.testing.assert_allclose(result.centers - offset, means_of(points, result.labels), atol=1e-5)
    variances = [points[result.labels == label].var(axis=0) for label in range(5)]
    np.testing.assert_allclose(result.model.variances, variances, rtol=1e-5)


def test_all_three_sets_act_and_are_drawn():
    random = np.random.default_rng(0)
    points = np.vstack([blobs(2000, seed=3)[0], random.uniform(-10, 50, (60, 2))])
    result, scenes = watch("bfr", Dataset.of(random.permutation(points)), k=3)
    before_the_end = scenes[[str(scene.title) for scene in scenes].index("Place what is left") - 1]
    symbols = {str(mark.meaning) for mark in result.marks if isinstance(mark, Symbols)}
    assert symbols == {"Compressed set", "Retained set"}
    assert any(isinstance(mark, Ellipses) and len(mark.positions) == 3 for mark in result.marks)
    assert (scenes[0].labels == UNREAD).any()
    np.testing.assert_array_less(before_the_end.labels == NOISE, result.model.waited + 1)
    assert 0 < (before_the_end.labels == NOISE).sum() < 200
    np.testing.assert_array_equal(scenes[-1].labels, result.labels)


def test_the_tables_hold_the_textbooks_figures():
    points, _ = blobs(30, seed=3)
    _, (sampled, read, *_) = watch("bfr", Dataset.of(points), k=3, chunk_size=12)
    members = [points[sampled.labels == label] for label in range(3)]
    expected = [[len(each), *each.sum(axis=0), *np.square(each).sum(axis=0)] for each in members]
    np.testing.assert_allclose(sampled.table.values, expected)
    for name, distances in zip(read.table.row_names, read.table.values, strict=True):
        [label], row = np.flatnonzero(~np.isnan(distances)), int(name[1:]) - 1
        standard = (points[row] - members[label].mean(axis=0)) / members[label].std(axis=0)
        assert distances[label] == pytest.approx(np.linalg.norm(standard))
        assert read.labels[row] == (label if distances[label] <= 2 * 2**0.5 else NOISE)


def test_sorted_rows_do_as_well_as_shuffled():
    points, classes = blobs(20_000, 3, count=8, seed=1)
    order = classes.argsort()
    assert (
        adjusted_rand_score(classes[order], cluster(points[order], "bfr", k=8, chunk_size=500).labels) > 0.99
    )


def test_a_cluster_that_the_sample_missed_is_still_found():
    points, classes = blobs(5000, seed=3)
    points[2501:2504], classes[2501:2504] = [[500, 0], [501, 0], [500, 1]], 3
    result, scenes = watch("bfr", Dataset.of(points), k=4, chunk_size=100)
    assert (scenes[0].labels[2501:2504] == UNREAD).all()
    assert adjusted_rand_score(classes, result.labels) == 1


@pytest.mark.parametrize("radius", [None, 0.01])
def test_a_read_only_memory_map_is_never_loaded(tmp_path, radius):
    points, classes = blobs(100_000, 20)
    np.save(tmp_path / "points.npy", points)
    cluster(points[:5000], "bfr", k=3, radius=radius)  # Compiling takes memory too.
    tracemalloc.start()
    try:
        result = cluster(
            np.load(tmp_path / "points.npy", mmap_mode="r"), "bfr", k=3, chunk_size=1000, radius=radius
        )
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < points.nbytes / 3
    assert adjusted_rand_score(classes, result.labels) == 1


@pytest.mark.parametrize("name", ["s1", "fifteen_blobs"])
def test_fifteen_clusters_come_out_about_as_well_as_by_k_means(name):
    points, classes = benchmark(name)
    assert adjusted_rand_score(classes, cluster(points, "bfr", k=15).labels) > 0.97
